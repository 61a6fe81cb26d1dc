"""How one file is read: what the user says about it, and what becomes of each question."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reproduce.common.errors import MissingData, at_line
from reproduce.datasets.formats.faults import OnFault, refuse
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.languages import TAGGED_WORD, looks_tagged
from reproduce.datasets.text.tokeniser import SPELLINGS, Tokeniser

# Where each row stands, and a function that gives it or raises ValueError.
Rows = Iterator[tuple[int | str, Callable[[], Any]]]
TAGGED = "its words carry tags, as in word/TAG, and so would its answer. Take the tags off"


@dataclass(frozen=True)
class Reading:
    encoding: str = "utf-8"
    format: str | None = None  # None tells it from the file
    columns: Mapping[str, str] = field(default_factory=dict)  # a field to the file's name for it
    tokeniser: Tokeniser = field(default_factory=Tokeniser)
    first_index: int | None = None  # that answers count from
    first_index_if_open: int | None = None  # the same, but only where the file leaves it open
    candidates: Sequence[str] | None = None  # for every question, in place of any of its own
    on_fault: OnFault = refuse  # for a malformed question
    oddities: Counter[str] = field(default_factory=Counter)  # that reading has mended

    @property
    def tolerates_faults(self) -> bool:
        return self.on_fault is not refuse

    def question(
        self,
        path: Path,
        line: int | str,
        parse: Callable[[], Question],
        alike: bool = False,
        needs_blank: bool = True,
    ) -> Iterator[Question]:
        """What `parse` finds at that line, in tokens. Nothing if a ValueError is tolerated."""
        try:
            written = parse()
            if self.candidates:
                written = replace(written, candidates=self.candidates)
            question = self.tokeniser.question(written, alike)
            self._check(question, needs_blank)
        except MissingData:
            raise
        except (ValueError, RecursionError) as error:
            self.on_fault(at_line(path, line, str(error)))
        else:
            yield question

    def _check(self, question: Question, needs_blank: bool) -> None:
        if not question.document:
            raise ValueError("the document is empty")
        if TAGGED_WORD.fullmatch(question.answer or "") and looks_tagged(
            " ".join(question.document)
        ):
            raise ValueError(TAGGED)
        blanks = question.query.count(BLANK)
        if needs_blank and not blanks:
            raise ValueError(f"the query has no blank ({SPELLINGS})")
        if blanks > 1 and not self.tokeniser.verbatim:
            raise ValueError(f"the query has {blanks} blanks. Make a question of each")
        has_its_own = question.candidates and question.answers and not self.candidates
        if has_its_own and not set(question.answers) & set(question.candidates or ()):
            raise ValueError(f"the answer '{question.answer}' is not among the candidates")
