"""Heads: from token states to a log probability for each option.

Each takes the `Inputs` and the encoder's document and query states, and returns a dict with
`scores` [batch, options]. It may add what `explain` draws: `attention` [batch, document] and
`query_attention` [batch, query, document], both as logs, and `support` [batch, options, options].
"""

from typing import Literal

from reproduce.common.value_types import Count, Positive, Share
from reproduce.models.attention import (
    AttentionOverAttention,
    AttentionSum,
    ConsensusAttention,
    DotAttention,
)
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.recurrent import FinalStates, StateAt
from reproduce.models.relational import RelationalReasoning

__all__ = ["at_blank", "attention_over_attention", "attention_sum", "consensus", "relational"]

Outputs = dict[str, Tensor]


def attention_sum(inputs: Inputs, document: Tensor, query: Tensor) -> Outputs:
    """The AS Reader: the query is its Bi-GRU's two final states.

    Args:
        inputs: The batch's features.
        document: The encoder's states [batch, m, width].
        query: The encoder's states [batch, n, width].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> sorted(attention_sum(Inputs(), document, query))
        ['attention', 'scores']
    """
    vector = FinalStates(name="query_vector")(query, inputs["query_mask"])
    return pointer_sum(inputs, DotAttention(name="dot")(document, vector, inputs["document_mask"]))


def at_blank(inputs: Inputs, document: Tensor, query: Tensor, renormalise: bool = False) -> Outputs:
    """GA, DGR and McR² -mr: the query is its state at the blank.

    Args:
        inputs: The batch's features.
        document: The encoder's states [batch, m, width].
        query: The encoder's states [batch, n, width].
        renormalise: As in `AttentionSum`.

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> sorted(at_blank(Inputs(), document, query, renormalise=True))
        ['attention', 'scores']
    """
    vector = StateAt(name="query_vector")(query, inputs["blank"])
    attention = DotAttention(name="dot")(document, vector, inputs["document_mask"])
    return pointer_sum(inputs, attention, renormalise)


def consensus(
    inputs: Inputs,
    document: Tensor,
    query: Tensor,
    merge: Literal["avg", "sum", "max"] = "avg",
    reading: Literal["attentions", "scores", "printed"] = "attentions",
) -> Outputs:
    """The CAS Reader: every query word attends, and the attentions are merged.

    Args:
        inputs: The batch's features.
        document: The encoder's states [batch, m, width].
        query: The encoder's states [batch, n, width].
        merge: As in `ConsensusAttention`.
        reading: As in `ConsensusAttention`.

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> sorted(consensus(Inputs(), document, query, merge="max"))
        ['attention', 'query_attention', 'scores']
    """
    layer = ConsensusAttention(merge, reading, name="consensus")
    attention, each = layer(document, query, inputs["document_mask"], inputs["query_mask"])
    return pointer_sum(inputs, attention) | {"query_attention": each}


def attention_over_attention(inputs: Inputs, document: Tensor, query: Tensor) -> Outputs:
    """The AoA Reader.

    Args:
        inputs: The batch's features.
        document: The encoder's states [batch, m, width].
        query: The encoder's states [batch, n, width].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> sorted(attention_over_attention(Inputs(), document, query))
        ['attention', 'query_attention', 'scores']
    """
    layer = AttentionOverAttention(name="attention_over_attention")
    attention, each = layer(document, query, inputs["document_mask"], inputs["query_mask"])
    return pointer_sum(inputs, attention) | {"query_attention": each}


def relational(
    inputs: Inputs,
    document: Tensor,
    query: Tensor,
    units: Count = 256,
    scale: Positive = 0.05,
    dropout: Share = 0.0,
) -> Outputs:
    """McR²: aggregate each candidate's mentions, compare all pairs, and infer.

    Args:
        inputs: The batch's features.
        document: The encoder's states [batch, m, width].
        query: The encoder's states [batch, n, width].
        units: As in `RelationalReasoning`.
        scale: As in `RelationalReasoning`.
        dropout: As in `RelationalReasoning`.

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> sorted(relational(Inputs(), document, query, units=16))
        ['scores', 'support']
    """
    reasoning = RelationalReasoning(units, scale, dropout, name="relational_reasoning")
    scores, support = reasoning(
        document, query, inputs["blank"], inputs["mentions"], inputs["option_mask"]
    )
    return {"scores": scores, "support": support}


def pointer_sum(inputs: Inputs, attention: Tensor, renormalise: bool = False) -> Outputs:
    """The outputs of a head whose answer is the option with the most attention."""
    scores = AttentionSum(renormalise, name="attention_sum")(attention, inputs["mentions"])
    return {"scores": scores, "attention": attention}
