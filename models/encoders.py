"""Encoders: from a batch's inputs to a state for each document and query token.

Each takes the `Inputs` and `embed`, which gives the embedded document and query, and returns
[batch, tokens, 2 * hidden] for both.
"""

from collections.abc import Callable
from typing import Literal

import keras
from keras import ops

from reproduce.common.value_types import Count, Share, Whole
from reproduce.models.embedding import Embed, Text
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.lstm import BiLSTM
from reproduce.models.matching import GatedAttention, MatchingGRU, SelfMatching
from reproduce.models.recurrent import BiGRU, FinalStates
from reproduce.models.sequences import as_positions
from reproduce.models.tools import dropped

__all__ = ["fusion", "gated_hops", "independent"]


def independent(
    inputs: Inputs,
    embed: Embed,
    hidden: Count,
    dropout: Share = 0.0,
    cell: Literal["gru", "lstm"] = "gru",
    qe_comm: bool = False,
) -> tuple[Tensor, Tensor]:
    """One Bi-GRU or Bi-LSTM each for document and query, with dropout on their outputs.

    Args:
        inputs: The batch's features.
        embed: Called with no arguments, it gives the embedded document and query.
        hidden: The size of each direction of each recurrent layer.
        dropout: The rate of that dropout.
        cell: "gru" or "lstm".
        qe_comm: Whether to mark the document's tokens that the query has too.

    Examples:
        >>> encoder = partial(independent, hidden=8, cell="lstm")
        >>> reader = build_reader(encoder, at_blank, words=100, size=8)
        >>> reader.get_layer("query_lstm").output.shape
        (None, None, 16)
    """
    texts = dict(zip(("document", "query"), embed(), strict=True))
    if qe_comm:
        marked = ops.concatenate([texts["document"].tokens, _qe_comm(inputs)], axis=-1)
        texts["document"] = Text(marked, inputs["document_mask"])
    layer: Callable[..., Tensor] = BiLSTM if cell == "lstm" else BiGRU
    document, query = (
        dropped(text.read_by(layer(hidden, name=f"{name}_{cell}")), dropout, name)
        for name, text in texts.items()
    )
    return document, query


def fusion(
    inputs: Inputs,
    embed: Embed,
    hidden: Count,
    qe_comm: bool = True,
    shared: bool = False,
    gate: bool = False,
    mask_diagonal: bool = False,
) -> tuple[Tensor, Tensor]:
    """McR²'s fusion encoder (sections 3 and 5), in the paper's letters.

    Args:
        inputs: The batch's features.
        embed: Called with no arguments, it gives the embedded document and query.
        hidden: The size of each direction of each recurrent layer.
        qe_comm: Whether to mark the document's tokens that the query has too.
        shared: Whether one contextual Bi-GRU reads both document and query.
        gate: As in `SelfMatching`.
        mask_diagonal: As in `SelfMatching`.

    Examples:
        >>> encoder = partial(fusion, hidden=8)
        >>> reader = build_reader(encoder, at_blank, words=100, size=8)
        >>> reader.get_layer("self_matching").output.shape
        (None, None, 32)
    """
    document, query = embed()
    contextual = BiGRU(hidden, name="document_gru")
    p = document.read_by(contextual)  # 3.1
    u = query.read_by(contextual if shared else BiGRU(hidden, name="query_gru"))
    features = {"features": _qe_comm(inputs)} if qe_comm else {}
    v = MatchingGRU(hidden, name="matching_gru")(p, u, document.mask, query.mask, **features)  # 3.2
    matched = SelfMatching(gate, mask_diagonal, name="self_matching")(v, document.mask)  # 3.3
    h = BiGRU(hidden, name="self_matching_gru")(matched, document.mask)
    return h, GatedAttention(name="query_reading")(u, h, document.mask)  # 3.4


def gated_hops(
    inputs: Inputs,
    embed: Embed,
    hidden: Count,
    hops: Whole = 2,
    dependent: bool = False,
    dropout: Share = 0.0,
    qe_comm: bool = True,
) -> tuple[Tensor, Tensor]:
    """The GA Reader's layers: `hops` gates between `hops` + 1 pairs of Bi-GRUs. `qe_comm` joins the
    last gate's output, so with no hops there is none.

    `dependent` gives our reconstruction of DGR: the document gates the query too, and each
    query Bi-GRU reads the gated query, starting from the last one's final states.

    Args:
        inputs: The batch's features.
        embed: Called with no arguments, it gives the embedded document and query.
        hidden: The size of each direction of each recurrent layer.
        hops: The number of gates.
        dependent: Whether the document gates the query too.
        dropout: The rate of dropout on each gate's output.
        qe_comm: Whether to mark the document's tokens that the query has too.

    Examples:
        >>> encoder = partial(gated_hops, hidden=8, hops=1)
        >>> reader = build_reader(encoder, at_blank, words=100, size=8)
        >>> [layer.name for layer in reader.layers if "gate" in layer.name]
        ['document_gate_1']
    """
    document, query = embed()

    def gate(name: str, d: Tensor, q: Tensor) -> Tensor:
        return GatedAttention(name=name)(d, q, query.mask)

    return in_hops(inputs, document, query, gate, hidden, hops, dependent, dropout, qe_comm)


def in_hops(
    inputs: Inputs,
    document: Text,
    query: Text,
    gate: Callable[[str, Tensor, Tensor], Tensor],
    hidden: int,
    hops: int,
    dependent: bool,
    dropout: float,
    qe_comm: bool,
) -> tuple[Tensor, Tensor]:
    """`gated_hops` with any gate: a layer's name and both texts' states give the document's."""
    d = document.read_by(BiGRU(hidden, name="document_gru"))
    q = query.read_by(BiGRU(hidden, name="query_gru"))
    for hop in range(1, hops + 1):
        gated = dropped(gate(f"document_gate_{hop}", d, q), dropout, f"document_{hop}")
        query_gru = BiGRU(hidden, name=f"query_gru_{hop}")
        if dependent:
            asked = GatedAttention(name=f"query_gate_{hop}")(q, d, document.mask)
            start = FinalStates(name=f"query_start_{hop}")(q, query.mask)
            q = query_gru(dropped(asked, dropout, f"query_{hop}"), query.mask, state=start)
        else:
            q = query.read_by(query_gru)
        if qe_comm and hop == hops:
            gated = ops.concatenate([gated, _qe_comm(inputs)], axis=-1)
        d = BiGRU(hidden, name=f"document_gru_{hop}")(gated, document.mask)
    return d, q


def _qe_comm(inputs: Inputs) -> Tensor:
    """For each token, a learned pair of numbers that says whether the query has it too."""
    return keras.layers.Embedding(2, 2, name="qe_comm")(as_positions(inputs["in_query"]))
