"""The one question type that every format is read into."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

BLANK = "XXXXX"
MOST_CHARACTERS = 400_000  # in a document or query: twenty for each token that a reader may take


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
