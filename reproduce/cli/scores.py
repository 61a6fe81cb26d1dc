"""`evaluate` and `compare`, in words and tables."""

import json
from argparse import Namespace

from tabulate import tabulate

from reproduce.cli.opening import name_of, opened
from reproduce.common.json_files import Json
from reproduce.tables import comparison


def evaluate(options: Namespace) -> int:
    ((run, store),) = opened(options, [options.run])
    found = comparison.evaluated(run, store, name_of(options.file), options.by)
    if options.json:
        print(json.dumps(found, ensure_ascii=False))
        return 0
    print(_in_words(found), *_remarks(found), sep="\n")
    if found.get("slices"):
        print(_table(found["slices"]))
    return 0


def compare(options: Namespace) -> int:
    found = comparison.compared(opened(options, options.runs), name_of(options.file), options.by)
    if options.json:
        print(json.dumps(found, ensure_ascii=False))
        return 0
    systems, differences = found["systems"], found["differences"]
    columns = ("system", "accuracy", "n", "interval", "alone_right")
    print(_table([{key: one[key] for key in columns} for one in systems]))
    some_has_seen = any("seen" in one for one in systems)
    for one in systems:
        for remark in _remarks(one):
            print(f"{one['system']}: {remark}")
        if some_has_seen and "seen" not in one and "unseen" in one:
            print(f"{one['system']}: which questions it has trained on is unknown.")
    rows = [{key: one[key] for key in one if key != "unseen"} for one in differences]
    print(f"\n{_table(rows)}")
    for one in differences:
        if others := one.get("unseen"):
            print(
                f"{one['first']} minus {one['second']}, on the {others['n']:,} questions that "
                f"neither has seen: {others['difference']:+.2f}, {_shown(others['interval'])}"
            )
        _print_slices(one["first"], one["second"], found.get("slices", []))
    print("\nA paired difference is decided where its 95% interval leaves out zero.")
    return 0


def _print_slices(first: str, second: str, every: list[Json]) -> None:
    own = [one for one in every if (one["first"], one["second"]) == (first, second)]
    if own:
        rows = [{key: one[key] for key in one if key not in ("first", "second")} for one in own]
        print(f"\n{first} minus {second}, in each group:\n{_table(rows)}")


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
    header = {key: key.replace("_", " ") for key in rows[0]}
    texts = [at for at, value in enumerate(shown[0].values()) if isinstance(value, str)]
    return tabulate(shown, header, floatfmt=".2f", disable_numparse=texts)
