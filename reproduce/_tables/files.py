"""A table's files, written so that a lesser result never replaces a fuller one unasked."""

from pathlib import Path

from reproduce import _stored
from reproduce._schema import Settings
from reproduce._stored import Json
from reproduce._tables import render
from reproduce._tables.cells import index
from reproduce.datasets._errors import InputError
from reproduce.datasets._files import write_text
from reproduce.datasets._locks import exclusive
from reproduce.datasets._progress import say


def read_table(path: Path) -> Json:
    table = _stored.read(path, "table")
    keys = {"row", "column", "status", "accuracy", "n", "interval", "seeds", "paper", "comparable"}
    whole = {"experiment", "profile", "kind", "title", "rows", "columns", "notes", "cells"} <= set(table)
    if not whole or not all(keys <= set(cell) for cell in table["cells"]):
        raise InputError(f"{path} is damaged: it lacks some of a table's keys.")
    return table


def tables_in(folder: Path) -> dict[str, Json]:
    return {path.stem: read_table(path) for path in sorted(folder.glob("[!.]*.json"))}


def write_table(folder: Path, table: Json) -> None:
    name = table["experiment"]
    _stored.write(folder / f"{name}.json", "table", table)
    for suffix, draw in render.FORMATS.items():
        write_text(folder / f"{name}{suffix}", draw(table))  # type: ignore[operator]


def publish(table: Json, settings: Settings) -> Path:
    """Write the table under `results_dir`, or if that would lose anything, under `runs_dir`."""
    folder, name = Path(settings.results_dir, settings.profile_name), table["experiment"]
    path = folder / f"{name}.json"
    with exclusive(Path(settings.runs_dir, "tables")):
        if path.exists() and not settings.overwrite and (lost := _lost(read_table(path), table)):
            folder = Path(settings.runs_dir, "tables", settings.profile_name)
            say(f"Keeping {path}, as this table would change or lose {lost}. overwrite=true replaces it.")
        write_table(folder, table)
    say(f"Wrote {folder / name}.json, .md, .csv and .tex")
    return folder


def _lost(old: Json, new: Json) -> str | None:
    """The first measured cell that the new table lacks, or fills from other runs or data."""
    fresh = index(new)
    for key, cell in index(old).items():
        now = fresh.get(key, {})
        same = all(now.get(name) == cell.get(name) for name in ("status", "set", "value"))
        if cell["status"] == "measured" and not (same and {*cell.get("runs", ())} <= {*now.get("runs", ())}):
            return " on ".join(key)
    return None
