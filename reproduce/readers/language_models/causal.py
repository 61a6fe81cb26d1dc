"""A causal model scores each option, and the rest of the query after it (Radford et al. 2019)."""

import math
from collections.abc import Sequence
from copy import deepcopy
from inspect import signature
from typing import Any

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

from reproduce.common.errors import InputError
from reproduce.datasets.question import BLANK, Question
from reproduce.readers.language_models.pieces import (
    WORD,
    LanguageModel,
    Scored,
    around_blank,
    around_typed_blank,
    is_lone_sentence,
)

_LONGEST_PIECE = 16  # characters; no text averages more
_LONGEST_WORD = 12  # pieces
_AT_ONCE = 10  # options; each has its own copy of the document's keys and values
_ATTENTION = (DynamicLayer, DynamicSlidingWindowLayer)


def score(model: LanguageModel, question: Question, options: Sequence[str]) -> Scored:
    """log p(option, rest | all before). What the filled-in texts share is read once."""
    asks_for_the_last_word = question.written and question.written.asks_for_the_last_word
    if is_lone_sentence(question) or (asks_for_the_last_word and not question.candidates):
        return _greedy_word(model, question)
    whole_before, fillings, after = _around(question, options)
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


def _around(question: Question, options: Sequence[str]) -> tuple[str, list[str], str]:
    if question.written:
        return around_typed_blank(question.written, options)
    is_one_sentence = question.document == question.query
    tokens = question.query if is_one_sentence else [*question.document, *question.query]
    return around_blank(tokens, options)


def _greedy_word(model: LanguageModel, question: Question) -> Scored:
    """The word that it would write next, taking the likeliest piece each time."""
    before, (filling,), _ = _around(question, [BLANK])
    text = before + filling.partition(BLANK)[0].rstrip()
    (whole,) = model.pieces([text], ends=True)
    prompt = whole[-max(1, model.context - _LONGEST_WORD) :] or [model.tokeniser.bos_token_id]
    pieces: list[int] = []
    probabilities: list[float] = []
    earlier: dict[str, Any] = {}
    for _ in range(_LONGEST_WORD):
        unread = pieces[-1:] if earlier else prompt + pieces
        outputs = model.network(model.tensor([unread]), **earlier)
        probability, piece = outputs.logits[0, -1].float().softmax(dim=-1).max(dim=-1)
        if _is_whole_word(model, pieces, int(piece)):
            break
        pieces.append(int(piece))
        probabilities.append(float(probability))
        earlier = _kept(model, outputs)
    word = model.tokeniser.decode(pieces).strip()
    return Scored([], len(prompt) < len(whole), {word: math.prod(probabilities)}, model.folds_case)


def _is_whole_word(model: LanguageModel, pieces: list[int], following: int) -> bool:
    """A piece may be a space alone, or only some of a character's bytes."""
    word = model.tokeniser.decode(pieces).lstrip(" ")
    if not word or word.endswith("\ufffd"):
        return False
    return not WORD.fullmatch(model.tokeniser.decode([*pieces, following]).lstrip(" "))


def _shared_length(texts: list[list[int]]) -> int:
    """How many pieces they all begin with, leaving each at least one."""
    for length, pieces in enumerate(zip(*texts, strict=False)):
        if len(set(pieces)) > 1:
            return length
    return min(map(len, texts)) - 1


def _read(model: LanguageModel, pieces: list[int]) -> dict[str, Any]:
    if not pieces:
        return {}
    return _kept(model, model.network.base_model(model.tensor([pieces]), use_cache=True))


def _kept(model: LanguageModel, outputs: Any) -> dict[str, Any]:
    """The keys and values of what it has read, as the argument that this model takes them by.

    Nothing for a model with convolution or state-space layers, whose states cannot be shared so.
    """
    taken = {"cache", "past_key_values"} & set(signature(model.network.forward).parameters)
    for kept in outputs.values() if taken else ():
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
