"""The one question type that every format is read into."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

BLANK = "XXXXX"
MOST_CHARACTERS = 400_000  # in a document or query: twenty for each token that a reader may take


@dataclass(frozen=True, slots=True)
class Question:
    """A document, and a query with one blank. Each is a list of tokens, or text as it is typed.

    An answer or candidate of several words is one string. With `by_words`, as in Who-did-What, it
    is mentioned wherever one of its words stands. Any of `other_answers` is right too.
    """

    document: Sequence[str]
    query: Sequence[str]
    answer: str | None = None
    candidates: Sequence[str] | None = None
    _: KW_ONLY
    id: str | int | float | None = field(default=None, compare=False)
    by_words: bool = False
    other_answers: Sequence[str] = ()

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
