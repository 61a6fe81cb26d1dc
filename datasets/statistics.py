"""Counts, lengths and oddities of a set of questions."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common.progress import track
from reproduce.datasets.formats import detect, read
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.mentions import answer_is_present
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import BLANK
from reproduce.datasets.token_store import Ints

ODDITIES = (
    "answer_absent",
    "no_answer",
    "empty_query",
    "no_blank",
    "answer_in_query",
    "candidates_collide_lower_cased",
)


def spread(values: Ints | list[int]) -> dict[str, float]:
    numbers = np.asarray(values)
    mean = round(float(numbers.mean()), 2)
    return {"min": int(numbers.min()), "mean": mean, "max": int(numbers.max())}


def inspect_file(path: Path, reading: Reading) -> dict[str, Any]:
    form = detect(path, reading)
    odd = Counter(dict.fromkeys(ODDITIES, 0))
    documents, queries, choices = [], [], []
    for question in track(read(path, replace(reading, oddities=odd)), f"Reading {path.name}"):
        candidates = question.candidates or ()
        documents.append(len(question.document))
        queries.append(len(question.query))
        choices.append(len(candidates))
        blanks = question.query.count(BLANK)
        odd["no_answer"] += question.answer is None
        odd["answer_absent"] += question.answer is not None and not answer_is_present(question)
        odd["empty_query"] += not question.query
        odd["no_blank"] += bool(question.query) and not blanks
        odd["answer_in_query"] += question.answer in question.query
        folded = {candidate.lower() for candidate in candidates}
        odd["candidates_collide_lower_cased"] += len(folded) < len(set(candidates))
    return {
        "format": form,
        "questions": len(documents),
        "document_tokens": spread(documents),
        "query_tokens": spread(queries),
        "candidates": spread(choices) if any(choices) else None,
        **odd,
    }


def printed_ceiling(questions: QuestionSet) -> float:
    """The best accuracy, in percent, that the CAS paper's equation 7 allows as printed (avg).

    Its softmax takes values in [0, 1] that sum to 1. At best the answer, with g mentions, has
    all of that on one of them and scores g - 1 + e, while a rival scores its number of mentions.
    """
    winnable = 0
    for index in range(len(questions)):
        example = questions[index]
        options = questions.options(example)
        counts = questions.mentions(example, options).sum(axis=1)
        own = counts[options == example.answer].sum()
        winnable += bool(own) and own - 1 + np.e > counts.max()
    return 100 * float(winnable) / len(questions)
