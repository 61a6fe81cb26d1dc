"""Questions to a batch: the features that a reader asks for, in a dict."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from reproduce.datasets import features
from reproduce.datasets.features import Batch, BatchQuestions, Helpers
from reproduce.datasets.features.core import CORE
from reproduce.datasets.features.rows import FIRST_UNKNOWN_ROW, FIRST_WORD_ROW, UNKNOWN_SYMBOLS
from reproduce.datasets.options import Example, QuestionSet
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats, Vocabulary

_COMMON_WORDS = 500  # that word dropout spares


class Batcher:
    """The one path from questions to arrays, for training and prediction alike.

    Every word has a key: its embedding row, or for a word without one a number past the last row.
    """

    def __init__(
        self,
        questions: QuestionSet,
        vocabulary: Vocabulary,
        needs: Collection[str] = (),
        pretrained: Mapping[str, Floats] | None = None,
        helpers: Helpers | None = None,
    ) -> None:
        self.questions, self._vocabulary = questions, vocabulary
        self._features = {name: features.named(name) for name in (*CORE, *needs)}
        self._helpers = helpers or Helpers()
        self._size = len(vocabulary)
        new = [word for word in questions.words if word not in vocabulary.rows]
        keys = vocabulary.rows | {word: key for key, word in enumerate(new, self._size)}
        self._keys = np.array([keys[word] for word in questions.words], np.int32)
        self._spellings = [""] * FIRST_WORD_ROW + [*vocabulary.words, *new]
        self._new_vectors = vocabulary.vectors([] if vocabulary.closed else new, pretrained or {})
        self._entities = np.array(
            [row for word, row in vocabulary.rows.items() if re.fullmatch(r"@entity\d+", word)], int
        )

    def for_scoring(self, indices: Ints, most_options: int | None = None) -> Batch:
        """A batch that has no sight of the answers."""
        examples = [self.questions[index] for index in indices]
        options = [self.questions.options(example)[:most_options] for example in examples]
        mentions = list(map(self.questions.mentions, examples, options))
        return self._assemble(indices, examples, [self._keyed(e) for e in examples], mentions)

    def for_training(
        self, indices: Ints, rng: np.random.Generator, word_dropout: float | None = None
    ) -> Batch:
        """A batch with `answer`, the right option's index.

        CNN's `@entityN` ids are shuffled for each example. With `word_dropout`, that share of the
        batch's less common words is treated as never seen before.
        """
        examples = [self.questions[index] for index in indices]
        mentions, answers = [], []
        for example in examples:
            if len(example.candidates):
                options = self.questions.options(example)
                mentions.append(self.questions.mentions(example, options))
                answers.append(int(np.searchsorted(options, example.answer)))
            else:  # the loss needs only two options: the answer, and everything else
                right = self.questions.mentions(example, np.array([example.answer]))
                mentions.append(np.concatenate([right, ~right]))
                answers.append(0)
        dropped = None
        if word_dropout:
            dropped = rng.random(len(self._spellings), np.float32) < word_dropout
            dropped[: FIRST_WORD_ROW + _COMMON_WORDS] = False
        keyed = [self._keyed(example, rng, dropped) for example in examples]
        batch = self._assemble(indices, examples, keyed, mentions, rng)
        return batch | {"answer": np.array(answers, np.int32)}

    def _keyed(
        self, example: Example, rng: np.random.Generator | None = None, dropped: Ints | None = None
    ) -> Ints:
        """The keys of the document's tokens, then the query's."""
        keys = self._keys[np.concatenate([example.document, example.query])]
        if rng is not None and len(self._entities):  # shuffle CNN's entities
            found = np.searchsorted(self._entities, keys).clip(max=len(self._entities) - 1)
            shuffled = rng.permutation(self._entities)[found]
            keys = np.where(self._entities[found] == keys, shuffled, keys)
        if dropped is not None:
            # A dropped word's key moves past those of all words, and gets a fresh vector.
            keys = keys + dropped[keys] * len(self._spellings)
        unknown = keys >= self._size
        if self._vocabulary.closed and unknown.any():  # number them by first appearance
            _, first, which = np.unique(keys[unknown], return_index=True, return_inverse=True)
            appearance = first.argsort().argsort()
            keys[unknown] = FIRST_UNKNOWN_ROW + appearance[which] % UNKNOWN_SYMBOLS
        return keys

    def _assemble(
        self,
        indices: Ints,
        examples: list[Example],
        keyed: list[Ints],
        mentions: list[Ints],
        rng: np.random.Generator | None = None,
    ) -> Batch:
        distinct, places = np.unique(np.concatenate(keyed), return_inverse=True)
        lengths = [len(part) for e in examples for part in (e.document, e.query)]
        texts = np.split(places.astype(np.int32), np.cumsum(lengths)[:-1])
        known, seen = np.searchsorted(distinct, [self._size, len(self._spellings)])
        vectors = self._new_vectors[distinct[known:seen] - self._size]
        if rng is not None and seen < len(distinct):
            fresh = rng.random((len(distinct) - seen, self._vocabulary.width), np.float32)
            bound = self._vocabulary.bound
            vectors = np.concatenate([vectors, fresh * (2 * bound) - bound])
        words = [self._spellings[key] for key in (distinct % len(self._spellings)).tolist()]
        unanswered = [example._replace(answer=-1) for example in examples]
        batch = BatchQuestions(
            self.questions,
            unanswered,
            words,
            distinct[:known],
            vectors,
            texts,
            mentions,
            indices,
            self._size,
            rng,
            self._helpers,
        )
        return {name: feature.of(batch) for name, feature in self._features.items()}
