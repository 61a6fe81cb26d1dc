"""AttSum-Feat's features (Hoang et al. 2018): who is named, and who speaks.

They run over a question's `text`, which is its document and then its query.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature, sentences
from reproduce.datasets.features.tags import tagged
from reproduce.datasets.question import BLANK
from reproduce.datasets.text.annotations import CONTENT, ENTITY, PERSON, POS

COUNTED = 100  # names, sentences and quotations; later ones share the last number
SPEAKERS = COUNTED + 8
PREDICTED_NAMES, _PREDICTIONS = 3, 4  # by the further losses, in one text
_PRONOUNS = {word: COUNTED + at for at, word in enumerate("i you he she it we they".split())}  # noqa: SIM905
_TITLES = frozenset({"mr", "mrs", "miss", "ms", "dr", "sir", "lady", "lord", "aunt", "uncle"})
_CLOSES = {"``": "''", "`": "'", '"': '"'}
_NEAR, _ADJACENT = 10, 3  # tokens after a quotation that may name its speaker; beside the blank


class Story(NamedTuple):
    words: Array  # in lower case
    tags: Array
    names: Array  # each token's name's rank by first appearance, from 1; 0 if it is no name
    sentences: Array  # from 0
    blank: int


@lru_cache(maxsize=1)
def _stories(batch: BatchQuestions) -> list[Story]:
    found, written, tags = [], batch.written, tagged(batch)
    for at in range(0, len(written), 2):
        document, query = written[at : at + 2]
        words, own = [word.lower() for word in (*document, *query)], np.vstack(tags[at : at + 2])
        numbers = sentences.numbered(document)
        numbers = np.concatenate([numbers, np.full(len(query), numbers[-1] + 1)])
        names = ranked_names(words, own[:, ENTITY] == PERSON)
        found.append(
            Story(np.array(words), own, names, numbers, len(document) + query.index(BLANK))
        )
    return found


def ranked_names(words: Sequence[str], is_person: Array) -> Array:
    """A name is the first word of a person's mention that is no title, wherever it stands."""
    people, named = set(), False
    for word, person in zip(words, is_person, strict=True):
        is_name = word[0].isalpha() and word.rstrip(".") not in _TITLES and word != BLANK.lower()
        if person and is_name and not named:
            people.add(word)
        named = person and (named or is_name)
    ranks: dict[str, int] = {}
    for word in words:
        if word in people and word not in ranks:
            ranks[word] = len(ranks) + 1
    return np.array([ranks.get(word, 0) for word in words])


def quotations(words: Sequence[str]) -> Iterator[range]:
    """Each with its marks. One inside another is part of it."""
    start = None
    for at, word in enumerate(words):
        if start is not None and word == _CLOSES[words[start]]:
            yield range(start, at + 1)
            start = None
        elif start is None and word in _CLOSES:
            start = at
    if start is not None:
        yield range(start, len(words))


def speech(words: Sequence[str], names: Array) -> tuple[Array, Array]:
    """Each token's quotation, from 1, and its speaker: a name's rank, or a pronoun's number."""
    quotation, speaker = np.zeros((2, len(words)), int)
    spans = list(quotations(words))
    for number, span in enumerate(spans, 1):
        quotation[span] = number
    who = np.where(names > 0, names.clip(max=COUNTED - 1), [_PRONOUNS.get(w, 0) for w in words])
    who[quotation > 0] = 0
    for span in spans:
        finished = words[span.stop - 2] == "."
        nearest = who[: span.start][::-1] if finished else who[span.stop : span.stop + _NEAR]
        speakers = nearest[nearest > 0]
        speaker[span] = speakers[0] if len(speakers) else 0
    return quotation, speaker


@feature("questions", "text", dtype="int32")
def story_names(batch: BatchQuestions) -> list[Array]:
    return [story.names.clip(max=COUNTED - 1) for story in _stories(batch)]


@feature("questions", "text", 5, dtype="int32")
def story_tags(batch: BatchQuestions) -> list[Array]:
    """Part of speech, entity type, sentence, quotation and speaker."""
    found = []
    for story in _stories(batch):
        quotation, speaker = speech(story.words.tolist(), story.names)
        entity = story.tags[:, ENTITY]
        entity = np.where(story.names > 0, PERSON, entity * (entity != PERSON))
        counts = np.minimum([story.sentences, quotation], COUNTED - 1)
        found.append(np.column_stack([story.tags[:, POS], entity, *counts, speaker]))
    return found


@feature("questions", "text", 6, dtype="float32")
def story_cues(batch: BatchQuestions) -> list[Array]:
    return [cues(story) for story in _stories(batch)]


def cues(story: Story) -> Array:
    """A word's share of the text; how far its neighbours are the blank's; and for a name, whether
    it is among the last three, in the last sentence, the previous name again, and the next one.
    """
    _, ids, counts = np.unique(story.words, return_inverse=True, return_counts=True)
    share = counts[ids] / len(ids) * story.tags[:, CONTENT]
    named = np.flatnonzero(story.names)
    repeats = story.names[named[1:]] == story.names[named[:-1]]
    recent, in_last_sentence, as_previous, as_next = np.zeros((4, len(ids)))
    recent[named[-3:]] = 1
    in_last_sentence[named] = story.sentences[named] == story.sentences[-1]
    as_previous[named[1:]] = repeats
    as_next[named[:-1]] = repeats
    likeness = _likeness_to_blank(ids, story.blank)
    return np.column_stack([share, likeness, recent, in_last_sentence, as_previous, as_next])


def _likeness_to_blank(ids: Array, blank: int) -> Array:
    """A half for each neighbour in a row that a token shares with the blank, on its better side."""
    padded = np.pad(ids, _ADJACENT, constant_values=-1)
    likeness = np.zeros(len(ids))
    for side in (-1, 1):
        beside = [padded[_ADJACENT + side * far :][: len(ids)] for far in range(1, _ADJACENT + 1)]
        same = [(row == row[blank]) & (row >= 0) for row in beside]
        likeness = np.maximum(likeness, 0.5 * np.cumprod(same, axis=0).sum(axis=0))
    likeness[blank] = 0
    return likeness


@feature("questions", _PREDICTIONS, dtype="int32")
def order_places(batch: BatchQuestions) -> list[Array]:
    """The first mentions of the first names; -1 where there are too few."""
    return [_first(_predicted(story.names)) for story in _stories(batch)]


@feature("questions", _PREDICTIONS, dtype="int32")
def repeat_places(batch: BatchQuestions) -> list[Array]:
    """The same, of the mentions that repeat a name."""
    found = []
    for story in _stories(batch):
        seen = np.maximum.accumulate(np.r_[0, story.names[:-1]])
        found.append(_first(_predicted(story.names) & (story.names <= seen)))
    return found


def _predicted(names: Array) -> Array:
    return (names > 0) & (names <= PREDICTED_NAMES)


def _first(eligible: Array) -> Array:
    return np.r_[np.flatnonzero(eligible), [-1] * _PREDICTIONS][:_PREDICTIONS]
