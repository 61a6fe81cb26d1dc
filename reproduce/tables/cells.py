"""A measured cell's figures, derived from records and nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reproduce.datasets.vocabulary import Floats
from reproduce.runs.records import Evaluation, Records
from reproduce.tables import bootstrap
from reproduce.tables.budget import same_budget
from reproduce.tables.result import Cell, Cost, Difference, LengthBin, Result


def evaluations(records: Records, cell: Cell) -> list[Evaluation]:
    return [records.evaluation(run, str(cell.set)) for run in cell.runs or ()]


def credits(records: Records, cell: Cell) -> Floats:
    """[run, question] for the runs that a cell names; an ensemble has a single row."""
    each = evaluations(records, cell)
    return _vote(each)[None] if cell.ensemble else np.array([e.credit for e in each], np.float64)


def _vote(evaluations: Sequence[Evaluation]) -> Floats:
    """The credit earned by the mean of the runs' saved probabilities."""
    options = np.concatenate([evaluation.options for evaluation in evaluations], axis=1)
    weights = np.concatenate([evaluation.probabilities for evaluation in evaluations], axis=1)
    answers = evaluations[0].answers
    chosen = [np.bincount(o + 1, w).argmax() - 1 for o, w in zip(options, weights, strict=True)]
    return ((np.array(chosen) == answers) & (answers >= 0)).astype(np.float64)


def with_figures(records: Records, cell: Cell) -> Cell:
    """Accuracy, interval and seeds for a cell that names its `runs` and `set`."""
    earned, passages = credits(records, cell), records.scored_set(str(cell.set)).passages
    seeds = [records.read(run).seed for run in cell.runs or ()]
    return replace(
        cell,
        accuracy=round(100 * float(earned.mean()), 2),
        n=earned.shape[1],
        interval=bootstrap.interval(earned.mean(axis=0), passages),
        seeds=[seed for seed in seeds if seed is not None],
        by_seed=_by_seed(earned),
    )


def _by_seed(earned: Floats) -> list[float]:
    return [round(100 * float(mean), 2) for mean in earned.mean(axis=1)]


def difference(
    records: Records, first: Cell, second: Cell, min_document: int = 0
) -> Difference | None:
    """First minus second. The test is paired where both cells scored the same questions."""
    sets = [records.scored_set(str(cell.set)) for cell in (first, second)]
    kept = [scored.document_tokens >= min_document for scored in sets]
    passages = [scored.passages[keep] for scored, keep in zip(sets, kept, strict=True)]
    a, b = (credits(records, c)[:, keep] for c, keep in zip((first, second), kept, strict=True))
    if not a.size or not b.size:
        return None
    paired = first.set == second.set
    if paired:
        interval = bootstrap.interval(a.mean(axis=0) - b.mean(axis=0), passages[0])
    else:
        interval = bootstrap.central(
            bootstrap.resampled_means(a.mean(axis=0), passages[0], seed=0)
            - bootstrap.resampled_means(b.mean(axis=0), passages[1], seed=1)
        )
    points = round(100 * float(a.mean() - b.mean()), 2)
    return Difference(points, interval, paired, [_by_seed(a), _by_seed(b)])


def derived(records: Records, table: Result) -> Result:
    """The table with every figure of its measured cells worked out from the records."""
    measured = {key: cell for key, cell in table.index.items() if cell.runs}

    def fresh(cell: Cell) -> Cell:
        other = measured.get((table.versus or "", cell.column))
        compared = other and other is not cell and same_budget(records, cell, other)
        versus = difference(records, cell, other) if other and compared else None
        return replace(with_figures(records, cell), versus=versus)

    table = replace(table, cells=[fresh(cell) if cell.runs else cell for cell in table.cells])
    if table.kind == "lengths" and measured:
        table.lengths = _by_length(records, list(measured.values()))
    if table.kind == "costs":
        trained = (cell for cell in table.cells if cell.seeds)
        table.costs = {cell.row: _cost(records, cell) for cell in trained} or None
    if table.kind == "case" and len(measured) == 2:
        first, second = (credits(records, cell)[0] > 0 for cell in measured.values())
        table.alone_right = [int((first & ~second).sum()), int((second & ~first).sum())]
    return table


def _cost(records: Records, cell: Cell) -> Cost:
    runs = [records.read(run) for run in cell.runs or ()]
    efforts = [run.training for run in runs if run.training]
    minutes = round(float(np.mean([effort.seconds for effort in efforts])) / 60, 1)
    return Cost(efforts[0].parameters, minutes, sorted({str(run.device) for run in runs}))


def _by_length(records: Records, measured: Sequence[Cell]) -> dict[str, list[LengthBin]]:
    """Each row's accuracy in bins of query and of document length. The last bin is open."""
    scored = records.scored_set(str(measured[0].set))
    earned = {cell.row: credits(records, cell).mean(axis=0) for cell in measured}
    found = {}
    for part, lengths, width, last in (
        ("query", scored.query_tokens, 10, 8),
        ("document", scored.document_tokens, 100, 7),
    ):
        bins = np.minimum(lengths // width, last)
        found[part] = [
            LengthBin(
                f"{at * width}+" if at == last else f"{at * width}–{at * width + width - 1}",
                int((bins == at).sum()),
                {row: round(100 * float(one[bins == at].mean()), 2) for row, one in earned.items()},
            )
            for at in np.unique(bins).tolist()
        ]
    return found
