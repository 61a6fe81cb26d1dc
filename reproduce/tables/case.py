"""The case study: a question that the first row gets right and the second gets wrong."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from reproduce.common.progress import say
from reproduce.common.writing import write_text
from reproduce.runs.launching.execute import opened
from reproduce.tables import cells
from reproduce.tables.experiment import Experiment
from reproduce.tables.planning import Plan
from reproduce.tables.result import CaseExample, Result


def with_example(experiment: Experiment, planned: Plan, table: Result) -> Result:
    """Add the supporting scores of the question that the second row misses most confidently.

    Results hold no text, so the question itself goes on a page under `runs_dir`.
    """
    if not table.alone_right or not table.alone_right[0]:
        return table
    first, second = (cell for cell in table.cells if cell.runs)
    job = planned[first.row, first.column].jobs[0]
    own, records = job.own_record(), experiment.records
    rival = cells.evaluations(records, second)[0]
    if not rival.options.size:
        note = "The example needs the options that the second row chose. force=true makes them."
        return replace(table, notes=[*table.notes, note])
    if not own or own.weights != records.read(job.id).weights:
        command = f"{job.command} force=true"
        note = f"The example needs the weights of run {job.id}. To make them, run: {command}"
        return replace(table, notes=[*table.notes, note])
    from reproduce.explain.page import OUTPUTS, page

    ours, theirs = (cells.scores(records, cell)[0] > 0 for cell in (first, second))
    index = int(np.argmax(np.where(ours & ~theirs, rival.probabilities[:, 0], -1)))
    (scored,) = job.scored
    scorer = opened(job).scorer(scored.open(), "the case study", OUTPUTS)
    ((_, outputs, outcome),) = scorer.outputs(np.array([index]))
    count = len(outcome.probabilities)
    path = Path(job.settings.runs_dir, "tables", experiment.profile, f"{experiment.name}.html")
    write_text(path, page({table.rows[first.row]: scorer}, np.array([index]), table.title))
    say(f"The question and its candidates are in {path}")
    support = outputs["support"][:count, :count].astype(float).round(3).tolist()
    answer, mistaken_for = outcome.right_options[0], int(rival.options[index, 0])
    return replace(table, example=CaseExample(index + 1, answer, mistaken_for, support))
