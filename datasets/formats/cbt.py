"""The Children's Book Test: twenty numbered sentences, then query, answer and candidates."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from reproduce.datasets.formats.numbered import blocks
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.formats.values import split_candidates
from reproduce.datasets.question import Question
from reproduce.datasets.text.tokeniser import blank_in

CONTEXT = 20


def read(path: Path, reading: Reading) -> Iterator[Question]:
    for sentences, number, _, text in blocks(path, reading, None, _is_query, reading.on_fault):
        for question in reading.question(
            path, number, partial(_parse, sentences, text), alike=True
        ):
            reading.oddities["bar_candidate"] += "|" in (question.candidates or ())
            yield question


def _parse(sentences: list[str], last: str) -> Question:
    query, *fields = [field for field in last.split("\t") if field.strip()] or [""]
    # With the answer taken out, the one field left is the candidates.
    if len(fields) not in (1, 2) or "|" not in fields[-1]:
        raise ValueError("expected '<query><tab><answer><tab><tab><candidate>|<candidate>|...'")
    answer = fields[0] if len(fields) == 2 else None
    return Question(" ".join(sentences), query, answer, split_candidates(fields[-1]))


def _is_query(label: str, text: str) -> bool:
    return label == str(CONTEXT + 1) or ("\t" in text and blank_in(text) is not None)


def render(sentences: Sequence[Sequence[str]], question: Question) -> str:
    lines = [" ".join(sentence) for sentence in (*sentences, question.query)]
    lines[-1] += f"\t{question.answer}\t\t{'|'.join(question.candidates or ())}"
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1)) + "\n"
