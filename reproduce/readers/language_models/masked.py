"""A masked model fills the blank.

It cannot say how many pieces the blank has: given three masks, it names whichever option has
three. So in English, a candidate of several pieces is replaced all through the text by a name of
one piece, and one mask decides. Otherwise an option gets the mean over its own number of masks.
"""

import re
from collections.abc import Sequence

from reproduce.common.errors import InputError
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.languages import language_of
from reproduce.readers.language_models.pieces import LanguageModel, around_blank

# Names that women and men both bear.
_STAND_INS = (
    *("Robin", "Morgan", "Taylor", "Jordan", "Casey", "Lee", "Kelly", "Sam", "Alex", "Terry"),
    *("Jamie", "Leslie", "Pat", "Chris", "Kim", "Dana", "Riley", "Quinn", "Sidney", "Cameron"),
)


def score(model: LanguageModel, question: Question, options: Sequence[str]) -> list[float]:
    """A document that holds the blank is read alone. Any other is followed by its query."""
    tokens = [*question.document, *(() if question.document.count(BLANK) == 1 else question.query)]
    before, fillings, after = around_blank(tokens, options)
    if question.candidates and language_of(before + after) == "en":
        before, after, *fillings = _in_one_piece(model, before, after, fillings)
    left, right, *words = model.pieces([before, after, *fillings])
    words = [word or [model.tokeniser.unk_token_id] for word in words]
    scores = [0.0] * len(words)
    for count in sorted({*map(len, words)}):
        ids, first = _with_masks(model, left, count, right)
        logits = model.network(model.tensor([ids])).logits[0, first : first + count]
        logs = logits.log_softmax(dim=-1)
        for at, word in enumerate(words):
            if len(word) == count:
                scores[at] = float(logs[range(count), word].mean())
    return scores


def _in_one_piece(model: LanguageModel, before: str, after: str, fillings: list[str]) -> list[str]:
    """The texts and fillings with stand-ins, or as they are if too few names are free."""
    texts, words = [before, after, *fillings], [filling.strip() for filling in fillings]
    long = [w for w, pieces in zip(words, model.pieces(fillings), strict=True) if len(pieces) > 1]
    used = {*re.findall(r"\w+", " ".join(texts).lower())}
    names = zip(_STAND_INS, model.pieces([f" {name}" for name in _STAND_INS]), strict=True)
    known = (n for n, ids in names if len(ids) == 1 and ids[0] != model.tokeniser.unk_token_id)
    stand_ins = dict(zip(long, (name for name in known if name.lower() not in used), strict=False))
    if not long or len(stand_ins) < len(long):
        return texts
    anyone = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    mention = re.compile(rf"(?<!\w)(?:{anyone})(?!\w)")
    return [mention.sub(lambda found: stand_ins.get(found[0], found[0]), text) for text in texts]


def _with_masks(
    model: LanguageModel, left: list[int], count: int, right: list[int]
) -> tuple[list[int], int]:
    """The ids, and the first mask's place. A long text keeps the pieces nearest to its blank."""
    (ends,) = model.pieces([""], ends=True)
    room = model.context - len(ends) - count
    if room < 1:
        raise InputError(f"An option is longer than the model's {model.context:,} pieces.")
    right = right[: max(room // 2, room - len(left))]
    start = [*ends[:1], *left[max(0, len(left) - room + len(right)) :]]
    return [*start, *[model.tokeniser.mask_token_id] * count, *right, *ends[1:]], len(start)
