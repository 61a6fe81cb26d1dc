"""The Children's Book Test: twenty numbered sentences, then query, answer and candidates."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from reproduce.datasets._errors import at_line
from reproduce.datasets._formats.numbered import blocks
from reproduce.datasets._question import BLANK, Question, phrase, split_tokens

CONTEXT = 20


def read(path: Path, encoding: str, oddities: Counter[str]) -> Iterator[Question]:
    for sentences, number, _, text in blocks(path, encoding, None, _is_query):
        query, *fields = (field for field in text.split("\t") if field.strip())
        # With the answer taken out, the one field left is the candidates.
        if len(fields) not in (1, 2) or "|" not in fields[-1]:
            layout = "<query><tab><answer><tab><tab><candidate>|<candidate>|..."
            raise at_line(path, number, f"expected '{layout}'")
        answer = phrase(fields[0]) if len(fields) == 2 else None
        candidates = _candidates(fields[-1])
        if answer is not None and answer not in candidates:
            raise at_line(path, number, f"the answer '{answer}' is not among the candidates")
        if BLANK not in query:
            raise at_line(path, number, f"the query has no {BLANK}")
        oddities["bar_candidate"] += "|" in candidates
        yield Question(" ".join(sentences).split(), split_tokens(query), answer, candidates)


def _is_query(label: str, text: str) -> bool:
    return label == str(CONTEXT + 1) or (BLANK in text and "\t" in text)


def _candidates(field: str) -> list[str]:
    """Split at `|`, which is also a token: where a candidate is due, a bar is that candidate."""
    return [phrase(found) for found in re.findall(r"\s*(\||[^|]+)\s*(?:\||$)", field.strip())]


def render(sentences: Sequence[Sequence[str]], question: Question) -> str:
    lines = [" ".join(sentence) for sentence in (*sentences, question.query)]
    lines[-1] += f"\t{question.answer}\t\t{'|'.join(question.candidates or ())}"
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1)) + "\n"
