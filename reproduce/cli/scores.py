"""`evaluate` and `compare`: accuracies on a user's file, by the tables' own statistics."""

import json
from argparse import Namespace
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from tabulate import tabulate

from reproduce.cli.opening import name_of, opened
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.stretches import stretches
from reproduce.datasets.token_store import Ints, Store
from reproduce.datasets.vocabulary import Floats
from reproduce.readers import unanswerable
from reproduce.runs.stored.folder import Seen
from reproduce.runs.stored.run import Run
from reproduce.tables import bootstrap
from reproduce.tables.slices import SLICES

_LEAST_GROUPS = 10  # resampling fewer passages says nothing


@dataclass(frozen=True)
class _System:
    name: str
    scores: Floats  # by question
    seen: Seen
    counts: Json  # of the questions that need a remark, where there are any


def evaluate(options: Namespace) -> int:
    ((run, store),) = opened(options, [options.run])
    questions = run.scorer(store, name_of(options.file)).questions
    parted = {name: SLICES[name](questions, run.reader) for name in options.by}
    system, groups = _scored(run, store, options), _groups(store)
    whole = _summary(system, groups)
    slices = [
        {"by": name, "slice": label, **_accuracy(system.scores[some], groups[some])}
        for name, parts in parted.items()
        for label, some in parts.items()
        if len(some)
    ]
    if options.json:
        print(json.dumps(whole | ({"slices": slices} if options.by else {}), ensure_ascii=False))
        return 0
    print(_in_words(whole), *_remarks(whole), sep="\n")
    if slices:
        print(_table(slices))
    return 0


def compare(options: Namespace) -> int:
    if len(options.runs) < 2:
        raise InputError("compare takes two runs or more, and then the file of questions.")
    every = opened(options, options.runs)
    groups = _groups(every[0][1])
    systems = [_scored(run, store, options) for run, store in every]
    right_in = np.sum([system.scores == 1 for system in systems], axis=0)
    summaries = [
        {
            "system": system.name,
            **_summary(system, groups),
            "alone_right": int(((system.scores == 1) & (right_in == 1)).sum()),
        }
        for system in systems
    ]
    differences = [_difference(*pair, groups) for pair in combinations(systems, 2)]
    if options.json:
        print(json.dumps({"systems": summaries, "differences": differences}, ensure_ascii=False))
        return 0
    columns = ("system", "accuracy", "n", "interval", "alone_right")
    print(_table([{key: one[key] for key in columns} for one in summaries]))
    for one in summaries:
        for remark in _remarks(one):
            print(f"{one['system']}: {remark}")
    if any(system.seen.found.any() for system in systems):
        for system in systems:
            if not system.seen.is_complete and not system.seen.found.any():
                print(f"{system.name}: which questions it has trained on is unknown.")
    rows = [{key: one[key] for key in one if key != "unseen"} for one in differences]
    print(f"\n{_table(rows)}")
    for one in differences:
        if others := one.get("unseen"):
            print(
                f"{one['first']} minus {one['second']}, on the {others['n']:,} questions that "
                f"neither has seen: {others['difference']:+.2f}, {_shown(others['interval'])}"
            )
    print("\nA paired difference is decided where its 95% interval leaves out zero.")
    return 0


def _scored(run: Run, store: Store, options: Namespace) -> _System:
    scores = run.scores(store, name_of(options.file))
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


def _in_words(found: Json) -> str:
    interval = f", 95% interval {_shown(found['interval'])}" if found["interval"] else ""
    return f"{found['accuracy']:.2f}% of {found['n']:,} questions{interval}"


def _remarks(summary: Json) -> list[str]:
    remarks = []
    if summary.get("unseen"):
        others = _in_words(summary["unseen"])
        remarks.append(f"{summary['seen']:,} stand in its training text. On the others: {others}")
    elif "seen" in summary and summary["seen"] < summary["n"]:
        remarks.append(
            f"{summary['seen']:,} stand in its training text. Of the others it is unknown."
        )
    elif "seen" in summary:
        remarks.append(f"All {summary['seen']:,} stand in its training text, so this is no test.")
    if "cut" in summary:
        remarks.append(f"{summary['cut']:,} were cut to fit the model's context.")
    return remarks


def _shown(interval: list[float] | None) -> str:
    return "[{:.1f}, {:.1f}]".format(*interval) if interval else "too few passages"


def _table(rows: list[Json]) -> str:
    shown = [row | {"interval": _shown(row["interval"])} for row in rows]
    return tabulate(shown, {key: key.replace("_", " ") for key in rows[0]}, floatfmt=".2f")
