"""Which words CBT would call named entities, and which common nouns.

The rules imitate the official NE validation file, whose entities are not a modern tagger's.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

ENTITY, NOUN, VERB, PREPOSITION, OTHER = "E", "N", "V", "P", " "

_RARE = 3  # a noun with fewer uses in a million words is an entity: zither, equerry
_ENOUGH_WORDS = 1_000_000  # in other books, to tell a rare word from one that they happen to lack
_SPANS = ("minute", "hour", "day", "night", "evening", "afternoon", "week", "month", "year")
_TIMES = frozenset({*_SPANS, *(f"{span}s" for span in _SPANS), "morning", "midnight", "daylight"})
_ALWAYS = frozenset({"left", "right", "first", "second", "third", "fourth", "fifth"})
_NEVER = frozenset(
    {"Mr.", "Mrs.", "Ms.", "Dr.", "St.", "Mr", "Mrs", "Miss", "Sir", "Madam", "Christmas", "Easter"}
    | {f"{day}day" for day in ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")}
)

Sentence = Sequence[str]


def count_words(sentences: Iterable[Sentence]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in sentence)


def word_kinds(
    sentences: Sequence[Sentence], tags: Sequence[Sentence], elsewhere: Counter[str]
) -> list[str]:
    """A string for each sentence of a book, with a letter for the kind of each token.

    `tags` are Penn Treebank's. `elsewhere` counts the words of other books, if there are any.
    """
    other_words = elsewhere.total()
    rare_count = _RARE * other_words / 1e6 if other_words >= _ENOUGH_WORDS else 0

    def kind(word: str, tag: str, name_goes_on: bool) -> str:
        if not word[0].isalpha() or word in _NEVER:
            return OTHER
        if _is_part_of_name(word, tag):
            return OTHER if name_goes_on else ENTITY  # only a name's last word is ever blanked
        if word in _ALWAYS:
            return ENTITY
        if tag.startswith("NN"):
            is_rare = elsewhere[word.lower()] < rare_count
            return ENTITY if word in _TIMES or is_rare else NOUN
        return {"VB": VERB, "IN": PREPOSITION}.get(tag[:2], OTHER)

    def letters(words: Sentence, tags: Sentence) -> str:
        name_goes_on = [*map(_is_part_of_name, words[1:], tags[1:]), False]
        return "".join(map(kind, words, tags, name_goes_on))

    return [letters(*tagged) for tagged in zip(sentences, tags, strict=True)]


def _is_part_of_name(word: str, tag: str) -> bool:
    return tag.startswith("NNP") and word[0].isupper() and word not in _NEVER
