"""Pretrained language models on CBT-NE validation, against the usual ways of scoring them.

The comparison with lm-evaluation-harness needs `pip install lm_eval accelerate`.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from reproduce.common import backend
from reproduce.common.json_files import Json
from reproduce.config.composer import Composer
from reproduce.datasets.question import Question
from reproduce.runs.planning.data import Data

_CAUSAL, _MASKED = "distilbert/distilgpt2", "google-bert/bert-base-uncased"
_QUESTIONS = 6

Scoring = Callable[[Question], Sequence[float]]


def against_peers(folder: Path) -> Iterator[Json]:
    backend.keep_freed_memory()
    store = Data().split(Composer().settings(["dataset=cbt_ne"]), "valid").open()
    questions = [store.question(at) for at in range(_QUESTIONS + 1)]
    yield _contest(f"{_CAUSAL}, against the harness", _ours(_CAUSAL), _harness(), questions)
    exact = _ours(_MASKED)
    for precision in ["float32", "bfloat16"] if backend.has_bfloat16() else ["float32"]:
        label = f"{_MASKED} in {precision}, against every position in float32"
        yield _contest(label, _ours(_MASKED, precision), _everywhere(exact), questions)


def _contest(label: str, ours: Scoring, peer: Scoring, questions: list[Question]) -> Json:
    """They take turns on each question. The first one only warms them up."""
    seconds, agreed = np.zeros((len(questions), 2)), []
    for row, question in zip(seconds, questions, strict=True):
        answers = set()
        for side, scoring in enumerate((ours, peer)):
            started = time.perf_counter()
            answers.add(int(np.argmax(scoring(question))))
            row[side] = time.perf_counter() - started
        agreed.append(len(answers) == 1)
    own, theirs = seconds[1:].mean(axis=0).tolist()
    return {
        "work": label,
        "seconds": round(own, 2),
        "peer_seconds": round(theirs, 2),
        "speedup": round(theirs / own, 2),
        "same_answers": f"{sum(agreed[1:])} of {len(agreed) - 1}",
    }


def _ours(name: str, precision: str | None = None) -> Scoring:
    from reproduce.readers.language_models.loading import load

    score = load(name, precision)
    return lambda question: score(question, question.candidates or ()).scores


def _everywhere(ours: Scoring) -> Scoring:
    """As a plain forward pass does, it works out every word's score at every position."""
    from reproduce.readers.language_models import masked

    def plain_logits(model: Any, ids: list[int], masks: slice) -> Any:
        return model.network(model.tensor([ids])).logits[0, masks]

    return patch.object(masked, "_logits_at", plain_logits)(lambda question: ours(question))


def _harness() -> Scoring:
    """One request for each candidate, in one batch, as the harness scores multiple choice."""
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    from reproduce.readers.language_models.pieces import around_blank

    model = HFLM(_CAUSAL, device="cpu", dtype="float32", batch_size=10)

    def scoring(question: Question) -> list[float]:
        tokens = [*question.document, *question.query]
        before, fillings, after = around_blank(tokens, question.candidates or ())
        requests = [
            Instance("loglikelihood", {}, (before, filling + after), at)
            for at, filling in enumerate(fillings)
        ]
        return [score for score, _ in model.loglikelihood(requests, disable_tqdm=True)]

    return scoring
