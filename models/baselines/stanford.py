"""The Stanford Attentive Reader (Chen, Bolton and Manning 2016)."""

import keras

from reproduce.models.attention import DotAttention
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs, pointer_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.markers import marker_scores
from reproduce.models.recurrent import FinalStates
from reproduce.models.tools import Shape, looked_at, register


@register
class BilinearAttention(keras.layers.Layer):
    """α = softmax(uᵀ W D). Returns log α [batch, m], and g = Σ α D [batch, width]."""

    def build(self, document_shape: Shape) -> None:
        initializer = keras.initializers.RandomUniform(-0.01, 0.01)
        self.W = self.add_weight((document_shape[-1],) * 2, initializer, name="W")

    def call(self, document: Tensor, u: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
        return looked_at(document, keras.ops.matmul(u, self.W), token_mask)


def stanford(inputs: Inputs, document: Tensor, query: Tensor, embed: Embed) -> Outputs:
    """The marker head on g. Without markers, Dhingra et al.'s form: g points into the document."""
    u = FinalStates(name="query_vector")(query, inputs["query_mask"])
    attention, g = BilinearAttention(name="bilinear")(document, u, inputs["document_mask"])
    if embed.markers:
        return marker_scores(g, embed.marker_numbers, inputs["mentions"]) | {"attention": attention}
    pointed = DotAttention(name="dot")(document, g, inputs["document_mask"])
    return pointer_sum(inputs, pointed, renormalise=True)
