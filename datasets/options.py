"""What a reader chooses between: a question's candidates, or else the words of its document."""

from typing import NamedTuple

import numpy as np

from reproduce.datasets.mentions import Mentions
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text import script, treebank
from reproduce.datasets.token_store import Ints, Store


class Example(NamedTuple):
    """One question in the ids of a `QuestionSet`."""

    document: Ints
    query: Ints
    candidates: Ints
    answer: int  # -1 where there is none


class Places(NamedTuple):
    """An entry for each token of each mention."""

    option: Ints  # its index among the options
    position: Ints
    starts_mention: Ints


def fold(word: str, lowercase: bool) -> str:
    return word.lower() if lowercase and word != BLANK else word


class QuestionSet:
    """A store with its case folded, and its words numbered in code-point order.

    Options are always taken in that order. The order in which a file lists its candidates
    therefore never reaches a model, and cannot break a tie.
    """

    def __init__(self, store: Store, lowercase: bool, simplify: bool = False) -> None:
        """`simplify` folds traditional Chinese characters too."""
        self.store = store
        folded = [fold(word, lowercase) for word in store.words]
        if simplify:
            folded = [script.simplified(word) for word in folded]
        phrases = {word for word in folded if " " in word}
        self.words = sorted({*folded, *(part for word in phrases for part in word.split())})
        ids = {word: index for index, word in enumerate(self.words)}
        self.blank = ids[BLANK]
        codes = [ids.get(fold(code, lowercase), self.blank) for code in treebank.CODES]
        self._is_word = ~np.isin(np.arange(len(ids)), [self.blank, *codes])
        self._fold = np.array([ids[word] for word in folded], np.int32)
        self.counts = np.bincount(self._fold, store.counts, len(ids)).astype(np.int64)

    def __len__(self) -> int:
        return len(self.store)

    def __getitem__(self, index: int) -> Example:
        document, query, candidates = (self._fold[part] for part in self.store.parts(index))
        answer = self.store.rows["answer"][index]
        return Example(document, query, candidates, self._fold[answer] if answer >= 0 else -1)

    def options(self, example: Example) -> Ints:
        """Sorted word ids. Empty if the question cannot be asked, which counts as wrong."""
        if self.blank not in example.query or not len(example.document):
            return example.candidates[:0]
        if len(example.candidates):
            candidates = np.unique(example.candidates)
            return candidates[candidates != self.blank]
        words = np.unique(example.document)
        return words[self._is_word[words]]

    def answers(self, index: int) -> list[int]:
        """The word ids of all its right answers."""
        first = self.store.rows["answer"][index]
        if first < 0:
            return []
        return [int(self._fold[word]) for word in (first, *self.store.other_answers.get(index, ()))]

    def places(self, example: Example, options: Ints) -> Places:
        """Where the options are mentioned. They are sorted."""
        nearest = np.searchsorted(options, example.document)
        position = np.flatnonzero(np.append(options, -1)[nearest] == example.document)
        exact = Places(nearest[position], position, np.ones(len(position), bool))
        absent = np.flatnonzero(np.bincount(exact.option, minlength=len(options)) == 0)
        if not len(absent) or not len(example.candidates):
            return exact
        document, query, listed = ([self.words[i] for i in part] for part in example[:3])
        search = Mentions(Question(document, query, None, listed, by_words=self.store.by_words))
        loose = [
            (option, token, token == run[0])
            for option in absent
            for run in search.loose(self.words[options[option]])
            for token in run
        ]
        columns = np.array(loose, int).reshape(-1, 3).T
        return Places(*map(np.concatenate, zip(exact, columns, strict=True)))

    def mentions(self, example: Example, options: Ints) -> Ints:
        """[option, position]: true where an option is mentioned."""
        found = np.zeros((len(options), len(example.document)), bool)
        found[self.places(example, options)[:2]] = True
        return found

    def spellings(self, index: int) -> list[str]:
        """The options as the file spells them: of several spellings, the first by code point."""
        document, _, candidates = self.store.parts(index)
        written = set((candidates if len(candidates) else document).tolist())
        by_spelling = sorted(written, key=self.store.words.__getitem__, reverse=True)
        spelling = {self._fold[word]: self.store.words[word] for word in by_spelling}
        return [spelling[option] for option in self.options(self[index])]
