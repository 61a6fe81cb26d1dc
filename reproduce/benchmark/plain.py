"""The readers as one would first write them, from stock layers.

`ops` is `keras.ops`, `torch` or NumPy's stand-in: they spell these few operations alike.
`layers` makes that library's stock layer when a name is first used.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from reproduce.config.schema import Model
from reproduce.datasets.features import Batch

READERS = ("as_reader", "cas_avg", "aoa", "ga", "dgr", "mcr2")
# These read no characters, so GA and DGR are timed on word vectors of McR²'s size.
WORDS_ALONE = ("model.embedding.characters=0", "glove.small.size=${glove.large.size}")
Tensor = Any


class Layers(Protocol):
    def embed(self, name: str, ids: Tensor, rows: int, width: int, frozen: bool) -> Tensor: ...
    def bigru(self, name: str, x: Tensor, real: Tensor, units: int, state: Tensor) -> Tensor: ...
    def dense(self, name: str, x: Tensor, units: int) -> Tensor: ...
    def dropout(self, name: str, x: Tensor, rate: float) -> Tensor: ...


def arrays(batch: Batch) -> Batch:
    """A batch as a plain model takes it: vocabulary ids, and masks to multiply by."""
    places = batch["query_mask"].cumsum(axis=1) - 1
    options = batch["option_mask"].cumsum(axis=1) - 1
    last = places == places.max(axis=1, keepdims=True)
    chosen = {
        "at_blank": (places == batch["blank"][:, None]) & batch["query_mask"],
        "at_last": last & batch["query_mask"],
        "answer": (options == batch["answer"][:, None]) & batch["option_mask"],
        "mentions": batch["mentions"],
    }
    return {
        **{name: batch["word_rows"][batch[name]] for name in ("document", "query")},
        **{
            name: batch[name] for name in ("document_mask", "query_mask", "option_mask", "in_query")
        },
        "place": np.arange(batch["document"].shape[1], dtype="int32"),
        **{name: mask.astype("float32") for name, mask in chosen.items()},
    }


class Reader:
    def __init__(self, ops: Any, layers: Layers, model: Model, words: int) -> None:
        self.ops, self.layers, self.model, self.words = ops, layers, model, words
        self.hidden = model.encoder["hidden"]

    def loss(self, x: Mapping[str, Tensor]) -> Tensor:
        ops = self.ops
        return -ops.mean(ops.log(ops.sum(self.probabilities(x) * x["answer"], 1) + 1e-20))

    def probabilities(self, x: Mapping[str, Tensor]) -> Tensor:
        """[batch, options]."""
        ops, name, real = self.ops, self.model.name, x["document_mask"]
        words = self._embed("query", x)
        d = self._gru("document_gru", self._embed("document", x), real)
        shared = self.model.encoder.get("shared")
        q = self._gru("document_gru" if shared else "query_gru", words, x["query_mask"])
        if name == "mcr2":
            d, q = self._fusion(d, q, x)
            return self._relational(d, q, x)
        if name in ("ga", "dgr"):
            d, q = self._hops(d, q, words, x)
            attention = self._attention(ops.matmul(x["at_blank"][:, None, :], q), d, real)
        elif name == "as_reader":
            attention = self._attention(self._final(q, x)[:, None, :], d, real)
        else:
            scores = self._dot(q, d)
            weights = ops.where(x["query_mask"], 1.0, 0.0)
            if name == "aoa":
                beta = self._softmax(ops.swapaxes(scores, 1, 2), x["query_mask"])
                weights = ops.sum(ops.where(real[:, :, None], beta, 0.0), 1)
            weights = weights / ops.sum(weights, 1)[:, None]
            attention = ops.matmul(weights[:, None, :], self._softmax(scores, real))
        summed = ops.sum(attention * x["mentions"], 2)
        return summed / ops.sum(summed, 1)[:, None] if name in ("ga", "dgr") else summed

    def _hops(self, d: Tensor, q: Tensor, words: Tensor, x: Mapping[str, Tensor]) -> Tensor:
        real, asked, hops = x["document_mask"], x["query_mask"], self.model.encoder["hops"]
        rate = self.model.encoder["dropout"]
        for hop in range(1, hops + 1):
            gated = self._drop(f"document_{hop}", d * self._read(d, q, asked), rate)
            if self.model.name == "dgr":
                query = self._drop(f"query_{hop}", q * self._read(q, d, real), rate)
                q = self._gru(f"query_gru_{hop}", query, asked, self._final(q, x))
            else:
                q = self._gru(f"query_gru_{hop}", words, asked)
            d = self._gru(
                f"document_gru_{hop}", self._marked(gated, x) if hop == hops else gated, real
            )
        return d, q

    def _fusion(self, p: Tensor, u: Tensor, x: Mapping[str, Tensor]) -> Tensor:
        ops, real, asked = self.ops, x["document_mask"], x["query_mask"]
        alpha = self._dot(p, u)
        o = ops.matmul(self._softmax(alpha, asked), u)
        eta = ops.amax(ops.where(asked[:, None, :], alpha, -1e9), 2)[:, None, :]
        g = ops.concatenate([p, o, p * o, p * ops.matmul(self._softmax(eta, real), p)], -1)
        v = self._gru("matching_gru", self._marked(g, x), real)
        scores = self._dot(v, v)
        if self.model.encoder["mask_diagonal"]:
            scores = ops.where(x["place"][:, None] == x["place"][None, :], -1e8, scores)
        c = ops.matmul(self._softmax(scores, real), v)
        h = self._gru("self_matching_gru", ops.concatenate([v, c], -1), real)
        return h, u * self._read(u, h, real)

    def _relational(self, h: Tensor, u: Tensor, x: Mapping[str, Tensor]) -> Tensor:
        ops, dense, units = self.ops, self.layers.dense, self.model.head["units"]
        t = ops.matmul(x["mentions"], h)
        own, other = t[:, :, None, :], t[:, None, :, :]
        cloze = ops.matmul(x["at_blank"][:, None, :], u)[:, None]
        spread = 0.0 * (own + other)
        joined = ops.concatenate([own + spread, other + spread, cloze + spread], -1)
        compared = ops.relu(dense("second", ops.relu(dense("first", joined, units)), units))
        total = ops.sum(ops.where(x["option_mask"][:, None, :, None], compared, 0.0), 2)
        scores = self.model.head["scale"] * dense("infer", total, 1)
        return self._softmax(ops.swapaxes(scores, 1, 2), x["option_mask"])[:, 0]

    def _embed(self, part: str, x: Mapping[str, Tensor]) -> Tensor:
        table = self.model.embedding
        vectors = self.layers.embed("embedding", x[part], self.words, table.size, table.frozen)
        return self._drop(part, vectors, table.dropout)

    def _drop(self, name: str, x: Tensor, rate: float) -> Tensor:
        return self.layers.dropout(f"{name}_dropout", x, rate) if rate else x

    def _gru(self, name: str, x: Tensor, real: Tensor, state: Tensor = None) -> Tensor:
        return self.layers.bigru(name, x, real, self.hidden, state)

    def _marked(self, states: Tensor, x: Mapping[str, Tensor]) -> Tensor:
        feature = self.layers.embed("qe_comm", x["in_query"], 2, 2, False)
        return self.ops.concatenate([states, feature], -1)

    def _final(self, q: Tensor, x: Mapping[str, Tensor]) -> Tensor:
        last = self.ops.matmul(x["at_last"][:, None, :], q)
        return self.ops.concatenate([last[:, 0, : self.hidden], q[:, 0, self.hidden :]], -1)

    def _dot(self, left: Tensor, right: Tensor) -> Tensor:
        return self.ops.einsum("bmw,bnw->bmn", left, right)

    def _softmax(self, scores: Tensor, real: Tensor) -> Tensor:
        return self.ops.softmax(self.ops.where(real[:, None, :], scores, -1e9), -1)

    def _attention(self, states: Tensor, other: Tensor, real: Tensor) -> Tensor:
        return self._softmax(self._dot(states, other), real)

    def _read(self, states: Tensor, other: Tensor, real: Tensor) -> Tensor:
        return self.ops.matmul(self._attention(states, other, real), other)
