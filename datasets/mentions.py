"""Where a candidate is mentioned when no token equals it: a phrase, or a word in another case."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from reproduce.datasets.question import Question
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import HAN

_ONE_WORD = re.compile(r"[^\W\u3400-\u9fff]+")  # that no tokeniser would cut


class Mentions:
    """Searches one question's document, which is prepared once for all its candidates."""

    def __init__(self, question: Question) -> None:
        self._question = question

    def has(self, word: str) -> bool:
        """Whether a reader that points into the document could choose the word."""
        if word in self._question.document:
            return True
        return bool(self._question.candidates and self.loose(word))

    def loose(self, candidate: str) -> list[range]:
        """The runs of tokens that spell it, however they are cut. Its own case comes first."""
        question = self._question
        if question.by_words and " " in candidate:
            parts = candidate.split()
            return [range(at, at + 1) for at, word in enumerate(question.document) if word in parts]
        if candidate in question.query and " " not in candidate and not HAN.search(candidate):
            return []  # it is a token, of the query
        found = self._possible(candidate, self._as_written.runs(_bare(candidate)))
        return found or self._possible(
            candidate, self._in_any_case.runs(_bare(candidate).casefold())
        )

    def _possible(self, candidate: str, runs: list[range]) -> list[range]:
        """One word is never spelled by several, nor by another candidate."""
        if not _ONE_WORD.fullmatch(candidate) or candidate.casefold() == "cannot":
            return runs
        document, others = self._question.document, self._question.candidates or ()
        return [run for run in runs if len(run) == 1 and document[run[0]] not in others]

    @cached_property
    def _as_written(self) -> "_Spelling":
        return _Spelling([_bare(token) for token in self._question.document])

    @cached_property
    def _in_any_case(self) -> "_Spelling":
        return _Spelling([token.casefold() for token in self._as_written.tokens])


def answer_is_present(question: Question) -> bool:
    return question.answer is not None and Mentions(question).has(question.answer)


class _Spelling:
    """Tokens written together, without spaces."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self._text = "".join(tokens)
        edges = list(enumerate(accumulate(map(len, tokens), initial=0)))
        self._starting_at = {offset: token for token, offset in edges}
        self._ending_at = {offset: token for token, offset in reversed(edges)}

    def runs(self, wanted: str) -> list[range]:
        found = []
        start = self._text.find(wanted) if wanted else -1
        while start >= 0:
            end = start + len(wanted)
            if start in self._starting_at and end in self._ending_at:
                found.append(range(self._starting_at[start], self._ending_at[end]))
            start = self._text.find(wanted, start + 1)
        return found


def _bare(text: str) -> str:
    return "".join(map(treebank.untokenise, text.translate(treebank.PLAIN).split()))
