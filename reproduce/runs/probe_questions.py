"""The questions behind format2_fingerprints.json, which must therefore never change.

They have what a reader's layers can tell apart: repeated mentions, unequal lengths, and speech.
"""

from collections.abc import Iterator

from reproduce.datasets.question import Question

_SENTENCES = (
    "Ada gave Tom a boat , and Tom gave Mary a key .",
    "`` Where is the boat , Ada ? '' asked Mary .",
    "Ben took the key to the river .",
    "Then Tom and Ada ran after Ben , but Mary stayed .",
    "`` It is mine ! '' cried Tom .",
    "Eve found the boat under the bridge , and called Ada .",
)
_QUERIES = {
    "Tom": "XXXXX had the boat .",
    "Ada": "Mary asked XXXXX for the key , and Ben laughed .",
    "Mary": "`` Come here , '' said Tom to XXXXX .",
    "Ben": "Later XXXXX left .",
}
_COPIES = 10  # of each, so that a schedule has several steps


def questions(with_candidates: bool) -> Iterator[Question]:
    for length, (answer, query) in enumerate(_QUERIES.items(), start=3):
        document = " ".join(_SENTENCES[:length]).split()
        names = [name for name in ("Ada", "Ben", "Eve", "Mary", "Tom") if name in document]
        question = Question(document, query.split(), answer, names if with_candidates else None)
        yield from [question] * _COPIES
