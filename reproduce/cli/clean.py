"""`clean`: what runs and caches take on disk, and deleting those that are named."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.common.progress import say
from reproduce.runs.stored import cleaning

_PLACES = ("runs_dir", "data_dir")


def run(options: Namespace) -> int:
    pairs = [word.partition("=") for word in options.what]
    places = {key: Path(value).expanduser() for key, _, value in pairs if key in _PLACES}
    names = [word for word in options.what if word.partition("=")[0] not in _PLACES]
    if not names:
        entries = cleaning.disk_use(**places)
        print(
            json.dumps(entries, ensure_ascii=False, indent=1) if options.json else _table(entries)
        )
        return 0

    def confirm(entries: list[Json]) -> bool:
        say(f"To delete:\n{_table(entries)}")
        if options.yes:
            return True
        say("Delete these? [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    deleted = cleaning.clean(names, confirm, **places)
    if options.json:
        print(json.dumps(deleted, ensure_ascii=False, indent=1))
    else:
        print(f"Freed {_megabytes(deleted)} MB." if deleted else "Nothing was deleted.")
    return 0


def _table(entries: list[Json]) -> str:
    rows = [
        [
            " ".join([one["name"], *one["names"]]),
            one["state"] or "cache",
            one["what"],
            _megabytes([one]),
        ]
        for one in entries
    ]
    rows.append(["", "", "in all", _megabytes(entries)])
    alignment = ("left", "left", "left", "right")
    return tabulate(
        rows, ["name", "state", "what", "MB"], disable_numparse=True, colalign=alignment
    )


def _megabytes(entries: list[Json]) -> str:
    return f"{sum(one['bytes'] for one in entries) / 1e6:,.1f}"
