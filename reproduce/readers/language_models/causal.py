"""A causal model scores each option, and the rest of the query after it (Radford et al. 2019)."""

from collections.abc import Sequence
from copy import deepcopy
from inspect import signature
from typing import Any

import torch
from transformers import DynamicCache

from reproduce.common.errors import InputError
from reproduce.datasets.question import Question
from reproduce.readers.language_models.pieces import LanguageModel, around_blank

_LONGEST_PIECE = 16  # characters; no text averages more
_AT_ONCE = 10  # options; each has its own copy of the document's keys and values


def score(model: LanguageModel, question: Question, options: Sequence[str]) -> list[float]:
    """log p(option, rest | all before). What the filled-in texts share is read once."""
    before, fillings, after = around_blank([*question.document, *question.query], options)
    before = before[-_LONGEST_PIECE * model.context :]
    texts = model.pieces([before + filling + after for filling in fillings], ends=True)
    columns = enumerate(zip(*texts, strict=False))
    shared = next((at for at, ids in columns if len({*ids}) > 1), min(map(len, texts)) - 1)
    start = max(0, max(map(len, texts)) - model.context)  # a long document loses its beginning
    if start >= shared:
        raise InputError(f"A query is longer than the model's {model.context:,} pieces.")
    if texts[0][0] == model.tokeniser.bos_token_id:
        for text in texts:
            text[start] = text[0]
    read = _read(model, texts[0][start : shared - 1])
    # A model that keeps no keys and values reads the document again for each option.
    tails = [text[shared - 1 if read else start :] for text in texts]
    groups = (tails[at : at + _AT_ONCE] for at in range(0, len(tails), _AT_ONCE))
    return [total for group in groups for total in _log_likelihoods(model, group, read)]


def _read(model: LanguageModel, pieces: list[int]) -> dict[str, Any]:
    """Their keys and values, as the argument that this model takes them by."""
    taken = {"cache", "past_key_values"} & {*signature(model.network.forward).parameters}
    if not (taken and pieces):
        return {}
    outputs = model.network.base_model(model.tensor([pieces]), use_cache=True)
    return {min(taken): kept for kept in outputs.values() if isinstance(kept, DynamicCache)}


def _log_likelihoods(
    model: LanguageModel, tails: list[list[int]], read: dict[str, Any]
) -> list[float]:
    """Of each tail, after its first piece."""
    ids, earlier = model.tensor(tails), deepcopy(read)
    for kept in earlier.values():
        kept.batch_repeat_interleave(len(tails))
    logits = model.network(ids[:, :-1], **earlier).logits
    logs = logits.gather(2, ids[:, 1:, None])[..., 0] - torch.logsumexp(logits, dim=2)
    return [float(row[: len(tail) - 1].sum()) for row, tail in zip(logs, tails, strict=True)]
