"""A measured cell's figures, derived from records and nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reproduce.common.errors import InputError
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.runs.stored.records import Evaluation, Records
from reproduce.tables import bootstrap, seed_noise
from reproduce.tables.bins import DOCUMENT_TOKENS, QUERY_TOKENS, in_bins
from reproduce.tables.budget import same_budget
from reproduce.tables.result import Cell, Cost, Difference, LengthBin, Result, SeedSpread


def evaluations(records: Records, cell: Cell) -> list[Evaluation]:
    return [records.evaluation(run, str(cell.set)) for run in cell.runs or ()]


def scores(records: Records, cell: Cell) -> Floats:
    """[run, question] for the runs that a cell names. An ensemble has a single row."""
    each = evaluations(records, cell)
    if cell.ensemble:
        if not all(evaluation.options.size for evaluation in each):
            raise InputError(f"The records of {cell.row} lack the options that an ensemble needs.")
        return vote(each)[None]
    return np.array([evaluation.scores for evaluation in each], np.float64)


def vote(members: Sequence[Evaluation]) -> Floats:
    """Each question's score, when the answer is the option with the highest mean probability."""
    options = np.concatenate([member.options for member in members], axis=1)
    probabilities = np.concatenate([member.probabilities for member in members], axis=1)
    chosen = []
    for own_options, own_probabilities in zip(options, probabilities, strict=True):
        totals = np.bincount(own_options + 1, own_probabilities)  # -1 is padding
        chosen.append(totals.argmax() - 1)
    answers = members[0].answers.reshape(len(chosen), -1)  # a question may have several
    is_right = (np.array(chosen)[:, None] == answers) & (answers >= 0)
    return is_right.any(axis=1).astype(np.float64)


def groups(records: Records, cell: Cell) -> Ints:
    scored = records.scored_set(str(cell.set))
    if cell.by_stretches and scored.stretches is not None:
        return scored.stretches
    return scored.passages


def with_figures(records: Records, cell: Cell) -> Cell:
    """Accuracy, interval and seeds for a cell that names its `runs` and `set`."""
    by_run = scores(records, cell)
    seeds = [records.read(run).seed for run in cell.runs or ()]
    return replace(
        cell,
        accuracy=round(100 * float(by_run.mean()), 2),
        n=by_run.shape[1],
        interval=bootstrap.interval(by_run.mean(axis=0), groups(records, cell)),
        seeds=[seed for seed in seeds if seed is not None],
        by_seed=_accuracies(by_run),
    )


def _accuracies(by_run: Floats) -> list[float]:
    return [round(100 * float(mean), 2) for mean in by_run.mean(axis=1)]


def difference(
    records: Records, first: Cell, second: Cell, min_document: int = 0
) -> Difference | None:
    """First minus second. The test is paired where both cells scored the same questions."""

    def long_enough(cell: Cell) -> tuple[Floats, Ints]:
        kept = records.scored_set(str(cell.set)).document_tokens >= min_document
        return scores(records, cell)[:, kept], groups(records, cell)[kept]

    (a, groups_of_a), (b, groups_of_b) = long_enough(first), long_enough(second)
    if not a.size or not b.size:
        return None
    paired = first.set == second.set
    if paired:
        interval = bootstrap.interval(a.mean(axis=0) - b.mean(axis=0), groups_of_a)
    else:
        interval = bootstrap.central(
            bootstrap.resampled_means(a.mean(axis=0), groups_of_a, seed=0)
            - bootstrap.resampled_means(b.mean(axis=0), groups_of_b, seed=1)
        )
    points = round(100 * float(a.mean() - b.mean()), 2)
    return Difference(points, interval, paired, [_accuracies(a), _accuracies(b)])


def derived(records: Records, table: Result) -> Result:
    """The table with every figure of its measured cells worked out from the records."""
    measured = {key: cell for key, cell in table.index.items() if cell.runs}

    def fresh(cell: Cell) -> Cell:
        reference = measured.get((table.versus or "", cell.column))
        versus = None
        if reference and reference is not cell and same_budget(records, cell, reference):
            versus = difference(records, cell, reference)
        return replace(with_figures(records, cell), versus=versus)

    table = replace(table, cells=[fresh(cell) if cell.runs else cell for cell in table.cells])
    table.seed_spreads = _seed_spreads(table) or None
    if table.kind == "lengths" and measured:
        table.lengths = _by_length(records, list(measured.values()))
    if table.kind == "costs":
        trained = (cell for cell in table.cells if cell.seeds)
        table.costs = {cell.row: _cost(records, cell) for cell in trained} or None
    if table.kind == "case" and len(measured) == 2:
        first, second = (scores(records, cell)[0] > 0 for cell in measured.values())
        table.alone_right = [int((first & ~second).sum()), int((second & ~first).sum())]
    return table


def _seed_spreads(table: Result) -> dict[str, SeedSpread]:
    """Rows that share their runs count once."""
    spreads = {}
    for column in table.columns:
        own = (cell for cell in table.cells if cell.column == column and cell.runs)
        by_runs = {tuple(cell.runs or ()): cell.by_seed or [] for cell in own if not cell.ensemble}
        if spread := seed_noise.pooled(by_runs.values()):
            spreads[column] = spread
    return spreads


def _cost(records: Records, cell: Cell) -> Cost:
    runs = [records.read(run) for run in cell.runs or ()]
    efforts = [run.training for run in runs if run.training]
    minutes = round(float(np.mean([effort.seconds for effort in efforts])) / 60, 1)
    return Cost(efforts[0].parameters, minutes, sorted({str(run.device) for run in runs}))


def _by_length(records: Records, measured: Sequence[Cell]) -> dict[str, list[LengthBin]]:
    scored = records.scored_set(str(measured[0].set))
    by_row = {cell.row: scores(records, cell).mean(axis=0) for cell in measured}
    drawn = groups(records, measured[0])
    return {
        "query": _of_bins(by_row, drawn, in_bins(scored.query_tokens, QUERY_TOKENS)),
        "document": _of_bins(by_row, drawn, in_bins(scored.document_tokens, DOCUMENT_TOKENS)),
    }


def _of_bins(by_row: dict[str, Floats], drawn: Ints, bins: dict[str, Ints]) -> list[LengthBin]:
    """Each row's accuracy in each bin that has a question."""
    found = []
    for label, inside in bins.items():
        if not len(inside):
            continue
        accuracies = {row: round(100 * float(one[inside].mean()), 2) for row, one in by_row.items()}
        intervals = {row: _of_a_bin(one[inside], drawn[inside]) for row, one in by_row.items()}
        found.append(LengthBin(label, len(inside), accuracies, intervals))
    return found


def _of_a_bin(scores: Floats, drawn: Ints) -> list[float]:
    """A small bin may lie within one stretch, so its interval is at least that over questions."""
    over_groups = bootstrap.interval(scores, drawn)
    over_questions = bootstrap.interval(scores, np.arange(len(scores)))
    return [min(over_groups[0], over_questions[0]), max(over_groups[1], over_questions[1])]
