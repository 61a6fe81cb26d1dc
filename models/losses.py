"""A reader's loss is a sum of terms. Each takes the reader's outputs and the batch, whose `answer`
is the right option's index, and returns a number for each question.
"""

from collections.abc import Callable, Sequence

from keras import ops

from reproduce.models.inputs import Tensor
from reproduce.models.recurrent import state_at
from reproduce.models.tools import register

__all__ = ["answer_loss", "likelihood"]

Tensors = dict[str, Tensor]
Loss = Callable[[Tensors, Tensors], Tensor]


@register
def answer_loss(answer: Tensor, scores: Tensor) -> Tensor:
    """-log P(answer) for each question, for Keras's `compile`.

    It stays in log space, since cross-entropy on probabilities has no gradient below 1e-7.

    Args:
        answer: [batch], the right option's index.
        scores: [batch, options], log probabilities.

    Examples:
        >>> scores = np.array([[-0.5, -1.0]], "float32")
        >>> np.array(answer_loss(np.array([1]), scores)).tolist()
        [1.0]
    """
    return -state_at(scores[:, :, None], ops.reshape(answer, (-1,)))[:, 0]


def likelihood(outputs: Tensors, batch: Tensors) -> Tensor:
    """`answer_loss` as a term, and a model's only one by default.

    Args:
        outputs: The head's, with `scores`.
        batch: Its features, with `answer`.

    Examples:
        >>> outputs = {"scores": np.array([[-0.5, -1.0]], "float32")}
        >>> np.array(likelihood(outputs, {"answer": np.array([0])})).tolist()
        [0.5]
    """
    return answer_loss(batch["answer"], outputs["scores"])


def total(
    terms: Sequence[tuple[float, Loss]] = ((1.0, likelihood),), among_candidates: bool = False
) -> Loss:
    """The weighted sum of the terms' means.

    With `among_candidates`, attention to words that are not candidates costs nothing.
    """

    def loss(outputs: Tensors, batch: Tensors) -> Tensor:
        if among_candidates:
            outputs = outputs | {"scores": ops.log_softmax(outputs["scores"], axis=-1)}
        return sum(weight * ops.mean(term(outputs, batch)) for weight, term in terms)

    return loss
