"""The one question type that every format is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple

BLANK = "XXXXX"
MOST_CHARACTERS = 400_000  # in a document or query: twenty for each token that a reader may take


class Written(NamedTuple):
    """A question's text as it was typed, around its blank."""

    before: str
    after: str
    asks_for_the_last_word: bool = False  # as LAMBADA does


@dataclass(frozen=True, slots=True)
class Question:
    """A document, and a query with one blank.

    Args:
        document: A list of tokens, or text as it is typed.
        query: Likewise. Its blank is `XXXXX`, `___` or another usual spelling.
        answer: The right word. One of several words is one string.
        candidates: What a reader chooses from. Without any, it chooses a word of the document.
        id: Your own name for the question, which a `Prediction` gives back.
        by_words: Whether a candidate is mentioned wherever one of its words stands, as in Who-did-
            What.
        other_answers: Any of these is right too.
        extra: The other columns of its row in a file. No reader sees them, but a slice may.

    Examples:
        >>> Question("Ada rang Bo.", "___ answered.", "Bo", other_answers=["Ada"]).answers
        ('Bo', 'Ada')
    """

    document: Sequence[str]
    query: Sequence[str]
    answer: str | None = None
    candidates: Sequence[str] | None = None
    _: KW_ONLY
    id: str | int | float | None = field(default=None, compare=False)
    by_words: bool = False
    other_answers: Sequence[str] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    # The text, and the document and query that were made from it.
    _source: tuple[Written, Sequence[str], Sequence[str]] | None = field(
        default=None, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        for name in ("candidates", "other_answers"):
            if isinstance(getattr(self, name), str):
                raise TypeError(f"{name} is a list of strings, not one string")
        for name in ("document", "query", "candidates", "other_answers"):
            value = getattr(self, name)
            if value is not None and not isinstance(value, str | tuple):
                object.__setattr__(self, name, tuple(value))

    @property
    def answers(self) -> tuple[str, ...]:
        return () if self.answer is None else (self.answer, *self.other_answers)

    @property
    def written(self) -> Written | None:
        """None if it came as tokens, or if its document or query has been replaced since."""
        if self._source and self._source[1:] == (self.document, self.query):
            return self._source[0]
        return None

    def made_from(self, written: Written | None) -> "Question":
        return replace(self, _source=(written, self.document, self.query) if written else None)
