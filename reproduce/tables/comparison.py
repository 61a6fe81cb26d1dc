"""Accuracies and paired differences on a user's questions, by the tables' own statistics."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.question import Question
from reproduce.datasets.stretches import stretches
from reproduce.datasets.token_store import Ints, Store
from reproduce.datasets.vocabulary import Floats
from reproduce.readers import unanswerable
from reproduce.runs.stored.folder import Seen
from reproduce.runs.stored.run import Run
from reproduce.tables import bootstrap, slices
from reproduce.tables.slices import By

_LEAST_GROUPS = 10  # resampling fewer passages says nothing


@dataclass(frozen=True)
class _System:
    name: str
    scores: Floats  # by question
    seen: Seen
    counts: Json  # of the questions that need a remark, where there are any


def evaluate(run: Run, questions: Iterable[Question], by: Sequence[By] = ()) -> Json:
    """A reader's `accuracy`, `n` and `interval`, as `evaluate --json` gives them.

    Args:
        run: From `train` or `load_run`.
        questions: With their answers.
        by: Ways to part them, for the figures of each group under `slices`. Each is a slice's name,
            a column of their file, or a function from a `Question` to its group.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> asked = [Question("Ada rang Bo and Bo", "___ left", name) for name in ("Ada", "Bo")]
        >>> found = evaluate(run, asked, by=[lambda question: len(question.answer)])
        >>> [(group["slice"], group["accuracy"]) for group in found["slices"]]
        [('3', 0.0), ('2', 100.0)]
    """
    return evaluated(run, run.stored(questions), "the input", by)


def compare(runs: Sequence[Run], questions: Iterable[Question], by: Sequence[By] = ()) -> Json:
    """Several readers' accuracies under `systems`, and each pair's under `differences`, as
    `compare --json` gives them.

    Args:
        runs: Two or more, from `train` or `load_run`.
        questions: With their answers.
        by: As in `evaluate`. `slices` then has each pair's difference in each group.

    Examples:
        >>> smoke = {"profile": "smoke"}
        >>> runs = [train(model=name, settings=smoke) for name in ("frequency", "random")]
        >>> found = compare(runs, [Question("Bo rang Bo", "___ left", "Bo", id="q1")])
        >>> found["differences"][0]["difference"], found["systems"][0]["alone_right_on"]
        (50.0, [{'number': 1, 'id': 'q1'}])
    """
    every = list(questions)
    return compared([(run, run.stored(every)) for run in runs], "the input", by)


def evaluated(run: Run, store: Store, where: str, by: Sequence[By]) -> Json:
    parts = list(_parts(by, [run], store, where))
    system, groups = _scored(run, store, where), _groups(store)
    found = _summary(system, groups)
    if by:
        found["slices"] = [name | _accuracy(system.scores[at], groups[at]) for name, at in parts]
    return found


def compared(every: Sequence[tuple[Run, Store]], where: str, by: Sequence[By]) -> Json:
    """Each run comes with the questions as its own tokeniser cuts them."""
    if len(every) < 2:
        raise InputError("compare takes two runs or more, and then the questions.")
    first_store = every[0][1]
    parts = list(_parts(by, [run for run, _ in every], first_store, where))
    systems, groups = [_scored(run, store, where) for run, store in every], _groups(first_store)
    right_in = np.sum([system.scores == 1 for system in systems], axis=0)
    summaries = []
    for system in systems:
        alone = np.flatnonzero((system.scores == 1) & (right_in == 1)).tolist()
        named = [{"number": at + 1, "id": first_store.ids[at]} for at in alone]
        about = {"system": system.name, **_summary(system, groups)}
        summaries.append(about | {"alone_right": len(alone), "alone_right_on": named})
    pairs = list(combinations(systems, 2))
    found = {"systems": summaries, "differences": [_difference(*pair, groups) for pair in pairs]}
    if by:
        found["slices"] = [
            name | _in_a_slice(*pair, at, groups) for pair in pairs for name, at in parts
        ]
    return found


def _parts(
    by: Sequence[By], runs: Sequence[Run], store: Store, where: str
) -> Iterator[tuple[Json, Ints]]:
    if isinstance(by, str) or callable(by):
        raise InputError("by is a list, such as ['frequency'].")
    if by and len(store):
        questions = runs[0].scorer(store, where).questions
        for one in by:
            name = one if isinstance(one, str) else getattr(one, "__name__", "function")
            for label, some in slices.parted(one, questions, runs).items():
                if len(some):
                    yield {"by": name, "slice": label}, some


def _in_a_slice(first: _System, second: _System, some: Ints, groups: Ints) -> Json:
    gaps = (first.scores - second.scores)[some]
    return {
        "first": first.name,
        "second": second.name,
        "n": len(some),
        "first_accuracy": _percent(first.scores[some]),
        "second_accuracy": _percent(second.scores[some]),
        "difference": _percent(gaps),
        "interval": _interval(gaps, groups[some]),
    }


def _scored(run: Run, store: Store, where: str) -> _System:
    scores = run.scores(store, where)
    seen = run.has_seen(store)
    counts = {
        "unanswerable": len(unanswerable.indices(scores)),
        "cut": scores.cut,
        "seen": int(seen.found.sum()),
    }
    nonzero = {name: count for name, count in counts.items() if count}
    return _System(run.name, scores.by_question.astype(float), seen, nonzero)


def _groups(store: Store) -> Ints:
    found = stretches(store)
    return store.passages if found is None else found


def _summary(system: _System, groups: Ints) -> Json:
    summary = _accuracy(system.scores, groups) | system.counts
    others = ~system.seen.found
    if not system.seen.is_complete:
        summary["unseen"] = None
    elif others.any() and not others.all():
        summary["unseen"] = _accuracy(system.scores[others], groups[others])
    return summary


def _difference(first: _System, second: _System, groups: Ints) -> Json:
    gaps = first.scores - second.scores
    first_right, second_right = first.scores == 1, second.scores == 1
    found: Json = {
        "first": first.name,
        "second": second.name,
        "difference": _percent(gaps),
        "interval": _interval(gaps, groups),
        "only_first_right": int((first_right & ~second_right).sum()),
        "only_second_right": int((second_right & ~first_right).sum()),
    }
    others = ~(first.seen.found | second.seen.found)
    if not (first.seen.is_complete and second.seen.is_complete):
        found["unseen"] = None
    elif others.any() and not others.all():
        found["unseen"] = {
            "difference": _percent(gaps[others]),
            "n": int(others.sum()),
            "interval": _interval(gaps[others], groups[others]),
        }
    return found


def _accuracy(scores: Floats, groups: Ints) -> Json:
    return {"accuracy": _percent(scores), "n": len(scores), "interval": _interval(scores, groups)}


def _percent(values: Floats) -> float:
    return round(100 * float(values.mean()), 3)


def _interval(values: Floats, groups: Ints) -> list[float] | None:
    enough = len(np.unique(groups)) >= _LEAST_GROUPS
    return bootstrap.interval(values, groups) if enough else None
