"""The results pages. Every accuracy on them is worked out again from the records.

The front page is the verdict. Each profile's own page has the evidence, the curves and the runs.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from reproduce.common.errors import InputError
from reproduce.common.writing import is_someone_elses, write_text
from reproduce.readers.info import Record
from reproduce.runs.records import Records
from reproduce.tables import cells, check, claims, plots, render
from reproduce.tables.result import Cell, Key, Result
from reproduce.tables.table_files import redraw, table_paths, tables_in

_MARK = "`python -m reproduce report` draws this page from the records"
_QUOTES_OTHERS = "pretrained"  # reaching GPT-2's figure reproduces neither paper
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
        front += _verdict(folder, tables, tested)
        write_text(folder / "README.md", "\n".join(_evidence(folder, tables, tested)))
    write_text(root / "README.md", "\n".join(front))
    return root / "README.md"


def _beside_papers(tables: Mapping[str, Result]) -> dict[Key, Cell]:
    """Each of the two papers' accuracies once, by the labels of its reader and its set."""
    found: dict[Key, Cell] = {}
    for table in (table for name, table in tables.items() if name != _QUOTES_OTHERS):
        for cell in table.cells:
            if cell.accuracy is not None and cell.paper is not None:
                found.setdefault((table.rows[cell.row], table.columns[cell.column]), cell)
    return found


def _verdict(
    folder: Path, tables: Mapping[str, Result], tested: list[claims.Tested]
) -> Iterator[str]:
    link, every = quote(folder.name), _beside_papers(tables)
    same = {key: cell for key, cell in every.items() if cell.comparable != "no"}
    yield f"## profile={render.escape(folder.name)}\n"
    if same:
        reached = sum(map(check.reaches, same.values()))
        others = sum(cell.comparable != "full" for cell in same.values())
        yield (
            f"**{reached} of {len(same)} figures reach the paper's**, within noise, of those that "
            "we have scored on the papers' own evaluation files. Each cell has our accuracy, and "
            "in brackets the paper's, quoted. Bold ones reach it. "
            f"{others} have other training questions or settings than the paper's.\n"
        )
        yield _side_by_side(same) + "\n"
    else:
        yield "No figure here is on a paper's own evaluation file, so none can reach its figure.\n"
    if every:
        plots.against_papers(same or every, folder / "against-papers.png")
        yield f"![Our accuracies beside the papers']({link}/against-papers.png)\n"
    yield f"The papers' claims, on our data ([the evidence]({link}/README.md#the-papers-claims)):\n"
    yield "".join(f"- {one.claim}: **{one.verdict}**\n" for one in tested)
    pages = ", ".join(f"[{render.escape(name)}]({link}/{quote(name)}.md)" for name in tables)
    yield (
        f"Intervals, other sets, and each difference from the papers: {pages}. "
        f"[Learning curves and runs]({link}/README.md#learning-curves).\n"
    )


def _side_by_side(same: Mapping[Key, Cell]) -> str:
    sets = list(dict.fromkeys(name for _, name in same))
    lines = [["Reader", "What ran", *map(render.escape, sets)], ["---"] * (len(sets) + 2)]
    rows: dict[tuple[str, str], dict[str, Cell]] = {}
    for (reader, name), cell in same.items():
        rows.setdefault((reader, cell.ran or ""), {})[name] = cell
    for labels, own in rows.items():
        lines.append([*map(render.escape, labels), *(_pair(own.get(name)) for name in sets)])
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)


def _pair(cell: Cell | None) -> str:
    if cell is None:
        return " "
    ours = f"**{cell.accuracy:.1f}**" if check.reaches(cell) else f"{cell.accuracy:.1f}"
    return f"{ours} ({cell.paper:g})"


def _evidence(
    folder: Path, tables: Mapping[str, Result], tested: list[claims.Tested]
) -> Iterator[str]:
    records = Records(folder)
    yield f"# profile={render.escape(folder.name)}\n\n{_MARK}.\n\n{check.TOLERANCE}\n"
    yield f"## The papers' claims\n\n{claims.RULE}\n"
    rows = [[one.claim, one.verdict, "\n".join(one.evidence)] for one in tested]
    yield render.markdown_grid(["Claim", "On our data", "Evidence"], rows) + "\n"
    yield "## Learning curves\n"
    for name, table in tables.items():
        if render.has_picture(table):
            plots.figure(table, folder / f"{name}.png")
        labelled = _labelled_runs(table, records)
        has_curves = table.kind in ("accuracy", "costs")
        if has_curves and plots.curves(labelled, folder / f"{name}-curves.png"):
            command = f"`python -m reproduce {name} profile={table.profile}`"
            yield f"{command}\n\n![Learning curves]({quote(name)}-curves.png)\n"
    yield from _runs(tables, records)


def _labelled_runs(table: Result, records: Records) -> list[tuple[str, Record]]:
    """Each run once, under the first row that has it."""
    labelled: dict[str, tuple[str, Record]] = {}
    for cell in table.cells:
        for run in cell.runs or ():
            record = records.read(run)
            labelled.setdefault(run, (f"{table.rows[cell.row]}, {record.dataset}", record))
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
        yield render.markdown_grid(header, rows) + "\n"
