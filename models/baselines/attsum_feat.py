"""AttSum-Feat and its two further losses (Hoang, Wiseman and Rush 2018), as in their code."""

from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Count, Share
from reproduce.datasets.features.story import COUNTED, PREDICTED_NAMES, SPEAKERS
from reproduce.datasets.features.tags import TAGS
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs, pointer_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.losses import Tensors
from reproduce.models.recurrent import BiGRU, state_at, state_at_end
from reproduce.models.sequences import Join, Part, as_positions, at_positions, positions, shifted
from reproduce.models.tools import Shape, dot, dropped, log_attention, looked_at, masked, register

_TAGS = (*TAGS, COUNTED, COUNTED, SPEAKERS)  # rows for each of `story_tags`


def _uniform() -> keras.initializers.Initializer:
    return keras.initializers.RandomUniform(-0.1, 0.1)


@register
class Featured(keras.layers.Layer):
    """x = tanh(word or name's marker + five tags' embeddings + W f), [batch, time, width]."""

    def build(self, words_shape: Shape, cues_shape: Shape) -> None:
        def table(name: str, rows: int | None) -> Tensor:
            return self.add_weight((rows, words_shape[-1]), _uniform(), name=name)

        self.markers, self.tags = table("markers", COUNTED), table("tags", sum(_TAGS))
        self.W = table("W", cues_shape[-1])

    def call(self, words: Tensor, names: Tensor, tags: Tensor, cues: Tensor) -> Tensor:
        # In a part of a batch, the features are padded further than the joined texts.
        names, tags, cues = (one[:, : ops.shape(words)[1]] for one in (names, tags, cues))
        x = ops.where(names[:, :, None] > 0, ops.take(self.markers, names, axis=0), words)
        for at in range(len(_TAGS)):
            x += ops.take(self.tags, tags[:, :, at] + sum(_TAGS[:at]), axis=0)
        return ops.tanh(x + ops.matmul(cues, self.W))


@register
class AroundBlank(keras.layers.Layer):
    """Each direction's state has a key half and a query half. u joins the forward query half
    before the blank and the backward one after it. Returns log softmax(K · u) [batch, m].
    """

    def call(
        self,
        document: Tensor,
        query: Tensor,
        blank: Tensor,
        document_mask: Tensor,
        query_mask: Tensor,
    ) -> Tensor:
        key_ahead, ahead, key_back, _ = ops.split(document, 4, axis=-1)
        _, asked_ahead, _, asked_back = ops.split(masked(query, query_mask[:, :, None], 0.0), 4, -1)
        last = state_at_end(ahead, document_mask)
        before = state_at(ops.concatenate([last[:, None], asked_ahead], axis=1), blank)
        u = ops.concatenate([before, state_at(asked_back, blank + 1)], axis=-1)
        return looked_at(ops.concatenate([key_ahead, key_back], axis=-1), u, document_mask)[0]


@register
class NameForecast(keras.layers.Layer):
    """From the forward state F before each of `places` [batch, 4], which name comes there.

    With `repeats`, log softmax(Fᵀ A F_j) over the earlier positions [batch, 4, time]. Otherwise the
    log probability of each rank by first appearance [batch, 4, 3].
    """

    def __init__(self, repeats: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.repeats = repeats

    def build(self, states_shape: Shape) -> None:
        width = (states_shape[-1] or 0) // 2
        self.A = self.add_weight(
            (width, width if self.repeats else PREDICTED_NAMES), _uniform(), name="A"
        )
        if not self.repeats:
            self.b = self.add_weight((PREDICTED_NAMES,), "zeros", name="b")

    def call(self, states: Tensor, places: Tensor) -> Tensor:
        ahead = ops.split(states, 2, axis=-1)[0]
        asked = ops.matmul(at_positions(shifted(ahead, -1), masked(places, places >= 0, 0)), self.A)
        if not self.repeats:
            return ops.log_softmax(asked + self.b, axis=-1)
        earlier = positions(ops.shape(states)[1])[:, None, :] < as_positions(places)[:, :, None]
        return log_attention(dot(asked, ahead), earlier)


def featured(
    inputs: Inputs, embed: Embed, hidden: Count, dropout: Share = 0.0
) -> tuple[Tensor, Tensor]:
    """One Bi-GRU of 2 * `hidden` each way reads the document, and goes on into the query."""
    document, query = embed()
    words, token_mask = Join(name="join")(document.tokens, document.mask, query.tokens, query.mask)
    x = Featured(name="featured")(words, *(inputs[f"story_{n}"] for n in ("names", "tags", "cues")))
    states = BiGRU(2 * hidden, name="gru")(dropped(x, dropout, "text"), token_mask)
    of_document, of_query = Part(name="part")(states, document.mask, query.mask)
    return of_document, of_query


def around_blank(
    inputs: Inputs, document: Tensor, query: Tensor, repeats: bool = False, order: bool = False
) -> Outputs:
    """The pointer sum, and the forecasts that the losses `repeated_name` and `name_order` need."""
    masks = inputs["document_mask"], inputs["query_mask"]
    attention = AroundBlank(name="around_blank")(document, query, inputs["blank"], *masks)
    outputs = pointer_sum(inputs, attention)
    if repeats or order:
        states, _ = Join(name="rejoin")(document, masks[0], query, masks[1])
    for name in ["repeat"] * repeats + ["order"] * order:
        outputs[name] = NameForecast(name == "repeat", name=name)(states, inputs[f"{name}_places"])
    return outputs


def _names_at(batch: Tensors, places: Tensor) -> Tensor:
    """[batch, 4, 1]."""
    return at_positions(batch["story_names"][:, :, None], masked(places, places >= 0, 0))


def _summed_cost(logs: Tensor, right: Tensor, places: Tensor) -> Tensor:
    return -ops.sum(masked(ops.logsumexp(masked(logs, right), axis=-1), places >= 0, 0.0), axis=1)


def repeated_name(outputs: Tensors, batch: Tensors) -> Tensor:
    """L1: -log of the attention to a repeated name's earlier mentions."""
    places = batch["repeat_places"]
    same = ops.equal(batch["story_names"][:, None, :], _names_at(batch, places))
    return _summed_cost(outputs["repeat"], same, places)


def name_order(outputs: Tensors, batch: Tensors) -> Tensor:
    """L2: -log of the probability of a name's rank."""
    places = batch["order_places"]
    right = ops.equal(
        positions(PREDICTED_NAMES)[:, None, :] + 1, as_positions(_names_at(batch, places))
    )
    return _summed_cost(outputs["order"], right, places)
