"""The results pages. Every accuracy on them is worked out again from the records.

The front page is the verdict. Each profile's own page has the evidence, the curves and the runs.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from reproduce.common.errors import InputError
from reproduce.common.writing import is_someone_elses, write_text
from reproduce.readers.info import Record
from reproduce.runs.stored.records import Records
from reproduce.tables import cells, check, claims, front_page, layout, markdown, plots
from reproduce.tables.result import Result
from reproduce.tables.table_files import redraw, table_paths, tables_in

_MARK = "`python -m reproduce report` draws this page from the records"
_RUNS = """## Runs

A command repeats its run at the commit beside it. Minutes are wall-clock time, on a machine that
may have been shared.
"""


def write_report(root: Path, overwrite: bool = False) -> Path:
    """The front page holds every profile that has a table."""
    folders = [folder for folder in sorted(root.glob("*/")) if table_paths(folder)]
    for page in (folder / "README.md" for folder in (root, *folders)):
        if not overwrite and is_someone_elses(page, _MARK):
            raise InputError(f"{page} is not a page of ours. overwrite=true replaces it.")
    front = [f"# Results\n\n{_MARK} in this folder.\n"]
    for folder in folders:
        records, stored = Records(folder), tables_in(folder)
        for table in stored.values():
            redraw(folder, table)
        order = sorted(stored, key=lambda name: (not name.startswith("table"), name))
        tables = {name: cells.derived(records, stored[name]) for name in order}
        tested = list(claims.tested(tables, records))
        front += [f"{part}\n" for part in front_page.sections(folder, tables, tested)]
        write_text(folder / "README.md", "\n".join(_evidence(folder, tables, tested)))
    write_text(root / "README.md", "\n".join(front))
    return root / "README.md"


def _evidence(
    folder: Path, tables: Mapping[str, Result], tested: list[claims.Tested]
) -> Iterator[str]:
    records = Records(folder)
    yield f"# profile={markdown.escape(folder.name)}\n\n{_MARK}.\n\n{check.TOLERANCE}\n"
    yield f"## Claims\n\n{claims.RULE}\n"
    for heading, added in (("The papers' claims", False), ("Claims that we added", True)):
        own = [one for one in tested if one.added == added]
        rows = [[one.claim, one.verdict, "\n".join(one.evidence)] for one in own]
        yield f"### {heading}\n\n{markdown.grid(['Claim', 'On our data', 'Evidence'], rows)}\n"
    yield "## Learning curves\n\nRuns that were validated only once or twice are left out.\n"
    for name, table in tables.items():
        if layout.has_picture(table):
            plots.figure(table, folder / f"{name}.png")
        labelled = _labelled_runs(table, records)
        (folder / f"{name}-curves.png").unlink(missing_ok=True)
        has_curves = table.kind in ("accuracy", "costs")
        if has_curves and plots.curves(labelled, folder / f"{name}-curves.png"):
            command = f"`python -m reproduce {name} profile={table.profile}`"
            yield f"{command}\n\n![Learning curves]({quote(name)}-curves.png)\n"
    yield from _runs(tables, records)


def _labelled_runs(table: Result, records: Records) -> list[tuple[str, Record]]:
    """Each run that has a curve of three points or more, under the first row that has it."""
    labelled: dict[str, tuple[str, Record]] = {}
    for cell in table.cells:
        for run in cell.runs or ():
            if len(records.read(run).curve or ()) > 2:
                labelled.setdefault(run, (table.rows[cell.row], records.read(run)))
    return list(labelled.values())


def _runs(tables: Mapping[str, Result], records: Records) -> Iterator[str]:
    named = (run for table in tables.values() for c in table.cells for run in c.runs or ())
    rows = []
    for run in dict.fromkeys(named):
        record = records.read(run)
        if record.training:
            machine = ", ".join(filter(None, (record.backend, record.device, record.precision)))
            minutes, origin = f"{record.training.seconds / 60:.1f}", record.origin
            rows.append([run, origin.command, origin.commit or "", machine, minutes])
    if rows:
        yield _RUNS
        header = ["Record", "Command", "Commit", "Machine", "Minutes"]
        yield markdown.grid(header, rows) + "\n"
