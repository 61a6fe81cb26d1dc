"""A masked model fills the blank.

It cannot say how many pieces the blank has: given three masks, it names whichever option has
three. So in English, a name of several pieces that the passage introduces is replaced all through
the text by a name of one piece, and one mask decides. Any other option gets the mean over its own
number of masks.
"""

import re
from collections.abc import Sequence
from typing import Any

from reproduce.common.errors import InputError
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.languages import language_of
from reproduce.readers.language_models.pieces import (
    LanguageModel,
    Scored,
    around_blank,
    around_typed_blank,
    is_lone_sentence,
)

_OWN_ANSWERS = 10
# Names that women and men both bear.
_STAND_INS = (
    *("Robin", "Morgan", "Taylor", "Jordan", "Casey", "Lee", "Kelly", "Sam", "Alex", "Terry"),
    *("Jamie", "Leslie", "Pat", "Chris", "Kim", "Dana", "Riley", "Quinn", "Sidney", "Cameron"),
)


def score(model: LanguageModel, question: Question, options: Sequence[str]) -> Scored:
    if is_lone_sentence(question):
        return _from_its_vocabulary(model, question)
    before, fillings, after = _around(question, options)
    if question.candidates and language_of(before + after) == "en":
        before, after, *fillings = _with_stand_ins(model, before, after, fillings)
    left, right, *words = model.pieces([before, after, *fillings])
    words = [word or [model.tokeniser.unk_token_id] for word in words]
    scores, was_cut = [0.0] * len(words), False
    for count in sorted({len(word) for word in words}):
        ids, first, is_whole = _with_masks(model, left, count, right)
        was_cut |= not is_whole
        logs = _logits_at(model, ids, slice(first, first + count)).log_softmax(dim=-1)
        for at, word in enumerate(words):
            if len(word) == count:
                scores[at] = float(logs[range(count), word].mean())
    return Scored(scores, was_cut)


def _from_its_vocabulary(model: LanguageModel, question: Question) -> Scored:
    """The likeliest pieces at one mask."""
    before, (filling,), after = _around(question, [BLANK])
    touching, following = filling.split(BLANK)
    left, right = model.pieces([before + touching.rstrip(), following + after])
    ids, first, is_whole = _with_masks(model, left, 1, right)
    probabilities = _logits_at(model, ids, slice(first, first + 1))[0].float().softmax(dim=-1)
    answers: dict[str, float] = {}
    for probability, piece in zip(*probabilities.topk(_OWN_ANSWERS), strict=True):
        word = model.tokeniser.decode([int(piece)]).strip().removeprefix("##")
        answers.setdefault(word, float(probability))
    return Scored([], not is_whole, answers, model.folds_case)


def _around(question: Question, options: Sequence[str]) -> tuple[str, list[str], str]:
    if question.written:
        return around_typed_blank(question.written, options)
    return around_blank(_text(question), options)


def _logits_at(model: LanguageModel, ids: list[int], masks: slice) -> Any:
    """The head scores every word of the vocabulary, so it is given the masks' states alone."""

    def keep_the_masks(_module: Any, _inputs: Any, outputs: Any) -> None:
        if "last_hidden_state" in outputs:
            outputs["last_hidden_state"] = outputs["last_hidden_state"][:, masks]

    with model.network.base_model.register_forward_hook(keep_the_masks):
        logits = model.network(model.tensor([ids])).logits[0]
    # Some architectures work their logits out inside the base model.
    return logits[masks] if len(logits) == len(ids) else logits


def _text(question: Question) -> Sequence[str]:
    """A document that holds the query is read alone. Any other is followed by it."""
    document, query = question.document, question.query
    holds_the_query = document.count(BLANK) == 1 and "".join(query) in "".join(document)
    return document if holds_the_query else [*document, *query]


def _with_stand_ins(
    model: LanguageModel, before: str, after: str, fillings: list[str]
) -> list[str]:
    """The texts and fillings with stand-ins, or as they are if too few names are free."""
    texts, words = [before, after, *fillings], [filling.strip() for filling in fillings]
    used = set(re.findall(r"\w+", " ".join(texts)))
    long_names = [
        word
        for word, pieces in zip(words, model.pieces(fillings), strict=True)
        if len(pieces) > 1 and _is_a_name(word, used) and _is_mentioned(word, f"{before} {after}")
    ]
    free = _free_stand_ins(model, {word.lower() for word in used})
    if not long_names or len(free) < len(long_names):
        return texts
    stand_ins = dict(zip(long_names, free, strict=False))
    anyone = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    mention = re.compile(rf"(?<!\w)(?:{anyone})(?!\w)")
    return [mention.sub(lambda found: stand_ins.get(found[0], found[0]), text) for text in texts]


def _is_a_name(word: str, used: set[str]) -> bool:
    """A word that the text also has in lower case owes its capital to its place."""
    return word[0].isupper() and word.lower() not in used


def _is_mentioned(name: str, text: str) -> bool:
    """If not, only its spelling can say what it is."""
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


def _free_stand_ins(model: LanguageModel, used: set[str]) -> list[str]:
    pieces = model.pieces([f" {name}" for name in _STAND_INS])
    return [
        name
        for name, ids in zip(_STAND_INS, pieces, strict=True)
        if len(ids) == 1 and ids[0] != model.tokeniser.unk_token_id and name.lower() not in used
    ]


def _with_masks(
    model: LanguageModel, left: list[int], count: int, right: list[int]
) -> tuple[list[int], int, bool]:
    """The ids, the first mask's place, and whether all the text is there. A long text keeps the
    pieces nearest to its blank.
    """
    (ends,) = model.pieces([""], ends=True)
    room = model.context - len(ends) - count
    if room < 1:
        raise InputError(f"An option is longer than the model's {model.context:,} pieces.")
    is_whole = len(left) + len(right) <= room
    right = right[: max(room // 2, room - len(left))]
    start = [*ends[:1], *left[max(0, len(left) - room + len(right)) :]]
    masks = [model.tokeniser.mask_token_id] * count
    return [*start, *masks, *right, *ends[1:]], len(start), is_whole
