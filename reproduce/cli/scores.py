"""`evaluate` and `compare`: accuracies on a user's file, by the tables' own statistics."""

import json
from argparse import Namespace
from itertools import combinations

import numpy as np
from tabulate import tabulate

from reproduce.cli.opening import name_of, opened
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.runs.folder import name_of_run
from reproduce.runs.slices import SLICES
from reproduce.tables import bootstrap

_LEAST_PASSAGES = 10  # resampling fewer says nothing


def evaluate(options: Namespace) -> int:
    ((run, store),) = opened(options, [options.run])
    where = name_of(options.file)
    questions = run.scorer(store, where).questions
    parted = {name: SLICES[name](questions, run.reader) for name in options.by}
    credit = run.scores(store, where).by_question.astype(float)
    whole = _accuracy(credit, store.passages)
    slices = [
        {"by": name, "slice": label, **_accuracy(credit[some], store.passages[some])}
        for name, parts in parted.items()
        for label, some in parts.items()
        if len(some)
    ]
    if options.json:
        print(json.dumps(whole | ({"slices": slices} if options.by else {}), ensure_ascii=False))
        return 0
    interval = f", 95% interval {_shown(whole['interval'])}" if whole["interval"] else ""
    print(f"{whole['accuracy']:.2f}% of {len(store):,} questions{interval}")
    if slices:
        print(_table(slices))
    return 0


def compare(options: Namespace) -> int:
    if len(options.runs) < 2:
        raise InputError("compare takes two runs or more, and then the file of questions.")
    every, names = opened(options, options.runs), [*map(name_of_run, options.runs)]
    passages = every[0][1].passages
    credits = [
        run.scores(store, name_of(options.file)).by_question.astype(float) for run, store in every
    ]
    right = np.array(credits) == 1
    alone = (right & (right.sum(axis=0) == 1)).sum(axis=1).tolist()
    systems = [
        {"system": name, **_accuracy(credit, passages), "alone_right": count}
        for name, credit, count in zip(names, credits, alone, strict=True)
    ]
    differences = [
        {
            "first": names[a],
            "second": names[b],
            "difference": round(100 * float((credits[a] - credits[b]).mean()), 3),
            "interval": _interval(credits[a] - credits[b], passages),
            "only_first_right": int((right[a] & ~right[b]).sum()),
            "only_second_right": int((right[b] & ~right[a]).sum()),
        }
        for a, b in combinations(range(len(names)), 2)
    ]
    if options.json:
        print(json.dumps({"systems": systems, "differences": differences}, ensure_ascii=False))
    else:
        rule = "A paired difference is decided where its 95% interval leaves out zero."
        print(_table(systems), _table(differences), rule, sep="\n\n")
    return 0


def _accuracy(credit: Floats, passages: Ints) -> Json:
    accuracy = round(100 * float(credit.mean()), 3)
    return {"accuracy": accuracy, "n": len(credit), "interval": _interval(credit, passages)}


def _interval(values: Floats, passages: Ints) -> list[float] | None:
    enough = len(np.unique(passages)) >= _LEAST_PASSAGES
    return bootstrap.interval(values, passages) if enough else None


def _shown(interval: list[float] | None) -> str:
    return "[{:.1f}, {:.1f}]".format(*interval) if interval else "too few passages"


def _table(rows: list[Json]) -> str:
    shown = [row | {"interval": _shown(row["interval"])} for row in rows]
    return tabulate(shown, {key: key.replace("_", " ") for key in rows[0]}, floatfmt=".2f")
