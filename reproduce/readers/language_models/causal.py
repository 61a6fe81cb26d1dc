"""A causal model scores each option, and the rest of the query after it (Radford et al. 2019)."""

from collections.abc import Sequence
from copy import deepcopy
from inspect import signature
from typing import Any

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

from reproduce.common.errors import InputError
from reproduce.datasets.question import Question
from reproduce.readers.language_models.pieces import LanguageModel, Scored, around_blank

_LONGEST_PIECE = 16  # characters; no text averages more
_AT_ONCE = 10  # options; each has its own copy of the document's keys and values
_ATTENTION = (DynamicLayer, DynamicSlidingWindowLayer)


def score(model: LanguageModel, question: Question, options: Sequence[str]) -> Scored:
    """log p(option, rest | all before). What the filled-in texts share is read once."""
    is_one_sentence = question.document == question.query
    tokens = question.query if is_one_sentence else [*question.document, *question.query]
    whole_before, fillings, after = around_blank(tokens, options)
    before = whole_before[-_LONGEST_PIECE * model.context :]
    texts = model.pieces([before + filling + after for filling in fillings], ends=True)
    if not before and model.tokeniser.bos_token_id not in (None, texts[0][0]):
        texts = [[model.tokeniser.bos_token_id, *text] for text in texts]  # the blank comes first
    shared = _shared_length(texts)
    start = max(0, max(map(len, texts)) - model.context)  # a long document loses its beginning
    if start >= shared:
        raise InputError(f"A query is longer than the model's {model.context:,} pieces.")
    if texts[0][0] == model.tokeniser.bos_token_id:
        for text in texts:
            text[start] = text[0]
    read = _read(model, texts[0][start : shared - 1])
    if read:
        tails, at_once = [text[shared - 1 :] for text in texts], _AT_ONCE
    else:  # the document is read again for each option
        tails, at_once = [text[start:] for text in texts], 1
    scores = []
    for first in range(0, len(tails), at_once):
        scores += _log_likelihoods(model, tails[first : first + at_once], read)
    return Scored(scores, was_cut=start > 0 or before != whole_before)


def _shared_length(texts: list[list[int]]) -> int:
    """How many pieces they all begin with, leaving each at least one."""
    for length, pieces in enumerate(zip(*texts, strict=False)):
        if len(set(pieces)) > 1:
            return length
    return min(map(len, texts)) - 1


def _read(model: LanguageModel, pieces: list[int]) -> dict[str, Any]:
    """Their keys and values, as the argument that this model takes them by.

    Nothing for a model with convolution or state-space layers, whose states cannot be shared so.
    """
    taken = {"cache", "past_key_values"} & set(signature(model.network.forward).parameters)
    if not (taken and pieces):
        return {}
    outputs = model.network.base_model(model.tensor([pieces]), use_cache=True)
    for kept in outputs.values():
        if isinstance(kept, DynamicCache) and all(type(one) in _ATTENTION for one in kept.layers):
            return {min(taken): kept}
    return {}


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
