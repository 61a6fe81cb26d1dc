"""A table's files, written so that a lesser result never replaces a fuller one unasked."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import msgspec

from reproduce.common import json_files
from reproduce.common.json_files import Json
from reproduce.common.locks import exclusive
from reproduce.common.progress import say
from reproduce.common.writing import is_someone_elses, write_text
from reproduce.config.schema import Settings
from reproduce.tables import layout, migration, render
from reproduce.tables.result import Cell, Result

# What stands near the start of each file that we have written.
_MARKS = {".json": '"table"', ".md": "(profile=", ".csv": "row,column,", ".tex": "(profile="}


def read_table(path: Path) -> Result:
    return json_files.read(path, "table", Result, _upgraded)


def _upgraded(content: Json) -> Json:
    """Its checksum then holds if and only if it did before."""
    table = msgspec.convert(content, Result)
    is_unedited = table.checksum == checksum(table)
    migration.add_changed_settings(table)
    if is_unedited:
        table.checksum = checksum(table)
    return dict(json_files.plain(table))


def latest_path(path: Path) -> Path:
    """Where a table's latest outcome is kept for `check`, while `path` keeps an earlier one."""
    return path.parent / "latest" / path.name


def table_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))


def tables_in(folder: Path) -> dict[str, Result]:
    return {path.stem: read_table(path) for path in table_paths(folder)}


def checksum(table: Result) -> str:
    """Shows an edit by hand, even to a figure that no record stands behind."""
    content = json_files.plain(replace(table, checksum=None))
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def write_table(folder: Path, table: Result) -> None:
    name, table = table.experiment, replace(table, style=render.STYLE)
    _write_json(folder / f"{name}.json", table)
    for suffix, draw in render.FORMATS.items():
        write_text(folder / f"{name}{suffix}", draw(table))
    if layout.has_picture(table):
        from reproduce.tables import plots

        plots.figure(table, folder / f"{name}.png")


def _write_json(path: Path, table: Result) -> None:
    json_files.write(path, "table", replace(table, checksum=checksum(table)))


def redraw(folder: Path, table: Result) -> None:
    """Bring its files to today's style. One that was edited by hand is left for `check` to find."""
    is_unedited = table.checksum == checksum(table)
    path = folder / f"{table.experiment}.json"
    if table.style != render.STYLE and is_unedited and not _someone_elses(path):
        write_table(folder, table)


def publish(table: Result, settings: Settings, swept: Sequence[str] = ()) -> None:
    """Write the table under `results_dir`. One point of a sweep, or a table that would lose
    anything of the one there, goes under `runs_dir` instead.
    """
    folder, name = Path(settings.results_dir, settings.profile_name), table.experiment
    path, aside = folder / f"{name}.json", Path(settings.runs_dir, "tables", settings.profile_name)
    with exclusive(Path(settings.runs_dir, "tables")):
        if swept:
            folder = aside / quote(",".join(swept), safe="=,")
        elif not settings.overwrite and (theirs := _someone_elses(path)):
            folder = aside
            say(f"Keeping {theirs}, which is no file of ours. overwrite=true replaces it.")
        elif path.exists() and not settings.overwrite and (lost := _lost(read_table(path), table)):
            folder = aside
            say(f"Keeping {path}: this table changes or loses {lost}. overwrite=true replaces it.")
        write_table(folder, table)
        if folder == aside:
            _write_json(latest_path(path), table)
        elif not swept:
            latest_path(path).unlink(missing_ok=True)
    say(f"Wrote {folder / name}.json, .md, .csv and .tex")


def _someone_elses(path: Path) -> Path | None:
    files = ((path.with_name(path.stem + end), mark) for end, mark in _MARKS.items())
    return next((file for file, mark in files if is_someone_elses(file, mark)), None)


def _lost(old: Result, new: Result) -> str | None:
    """The first measured cell that the new table lacks, or fills from other runs or data."""
    if old.example and not new.example:
        return "its example"
    fresh = new.index
    for key, cell in old.index.items():
        if cell.status == "measured" and not (key in fresh and _keeps(fresh[key], cell)):
            return " on ".join(key)
    return None


def _keeps(new: Cell, old: Cell) -> bool:
    has_its_runs = set(old.runs or ()) <= set(new.runs or ())
    return has_its_runs and (new.status, new.set, new.value) == (old.status, old.set, old.value)
