"""A cell against the committed one: on made-up scores, and on the seeds that CI's results hold."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from reproduce.runs.stored.records import Records
from reproduce.tables import cells, check, regression
from reproduce.tables.regression import Side
from reproduce.tables.table_files import tables_in
from tests.helpers import ROOT

EXPECTED = Records(ROOT / "results/expected/demo")
TABLES = tables_in(EXPECTED.folder)
CELL = TABLES["table5"].index["as", "pd_test"]
QUESTIONS = np.arange(400)


def side(right, loss=2.0, seeds=(1,), rate=0.01, **changes):
    """One run that gets those questions right."""
    scores, run = np.isin(QUESTIONS, right), EXPECTED.read(CELL.runs[-1])
    config = run.config | {"training": run.config["training"] | {"learning_rate": rate}}
    run = replace(run, config=config, curve=[replace(run.curve[-1], loss=loss)])
    records = SimpleNamespace(
        find=lambda name: run,
        read=lambda name: run,
        evaluation=lambda *_: SimpleNamespace(scores=scores),
        scored_set=lambda _: SimpleNamespace(passages=QUESTIONS),
    )
    accuracy = 100 * scores.mean()
    figures = {"accuracy": accuracy, "by_seed": [accuracy], "seeds": list(seeds), "runs": ["a"]}
    return Side(replace(CELL, **figures | changes), records)


def verdicts(ours, committed):
    return [verdict for verdict, _ in check._against_committed(ours, committed)]


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        (side(range(192)), [check.PASS]),
        # Both lose 4 points, which is within either one's own interval. Only the first loses
        # them one way: the second also gains many questions, as noise would.
        (side(range(184)), [check.FAIL]),
        (side(range(100, 284)), [check.PASS]),
        (side(range(240)), [check.FAIL]),
        (side(range(199), seeds=()), [check.FAIL]),
        (side(range(9), set="other"), [check.UNJUDGED]),
        (side(range(200), loss=2.08), [check.PASS]),
        (side(range(200), loss=2.09), [check.PASS, check.FAIL]),
        (side(range(200), loss=9.0, rate=0.5), [check.PASS]),
    ],
)
def test_against_the_committed_run(ours, expected):
    assert verdicts(ours, side(range(200))) == expected


def test_a_table_kept_without_its_records_is_still_compared():
    committed = Side(CELL, Records(ROOT / "absent"))
    assert verdicts(Side(CELL, EXPECTED), committed) == [check.PASS]
    worse = replace(CELL, accuracy=CELL.accuracy - 6)
    assert verdicts(Side(worse, EXPECTED), committed) == [check.FAIL]


@pytest.mark.parametrize("name", TABLES)
def test_each_committed_seed_passes_against_the_others(name):
    trained = [cell for cell in TABLES[name].cells if cell.seeds]
    assert min(len(cell.runs) for cell in trained) >= 3
    for cell in trained:
        for first in cell.runs:
            others = [run for run in cell.runs if run != first]
            one, rest = (
                Side(cells.with_figures(EXPECTED, replace(cell, runs=runs)), EXPECTED)
                for runs in ([first], others)
            )
            assert regression.in_loss(one, rest)
            assert verdicts(one, rest) == [check.PASS], (cell.row, cell.column, first)
