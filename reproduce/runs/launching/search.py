"""`hydra/sweeper=optuna`: a sweep that chooses each point by the validation accuracy so far."""

import json
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from omegaconf import DictConfig

from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.overrides import has_key, key_of
from reproduce.runs.launching.launch import launching, run_one
from reproduce.runs.launching.pool import Pool
from reproduce.runs.planning import plan
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.job import Job
from reproduce.runs.planning.points import planned

# From a point's overrides to the run's, which also name the user's files.
Completing = Callable[[Sequence[str]], list[str]]


def search(
    composer: Composer, fixed: Sequence[str], overrides: Sequence[str], complete: Completing
) -> tuple[list[Job], dict[str, str]]:
    """Returns the jobs that were tried, and the reason for each that failed.

    `fixed` are those of the `overrides` that are the same at every point.
    """
    if has_key(overrides, "hydra.sweeper.direction"):
        raise InputError("The objective is validation accuracy, which is always maximised.")
    data = Data()
    jobs, awaited = planned(composer, [complete(fixed)], data)
    if awaited or jobs[0].settings.dry_run:
        raise InputError("Optuna chooses its runs as it goes, so dry_run cannot list them.")
    if jobs[0].settings.name:
        raise InputError("name is for one run, and Optuna makes several.")
    shared = [*complete(fixed), "hydra.sweeper.direction=maximize"]
    trials = composer.config(shared).hydra.sweeper.n_trials
    with (
        launching(jobs, composer, shared, most_at_once=trials) as setup,
        tempfile.TemporaryDirectory(dir=setup.pool.folder) as notes,
    ):
        task = partial(_trial, composer.config_dir, setup.pool, Path(notes))
        sweeper = Plugins.instance().instantiate_sweeper(
            hydra_context=setup.context, task_function=task, config=setup.config
        )
        sweeper.sweep([o for o in complete(overrides) if not key_of(o).startswith("hydra")])
        tried = [json.loads(path.read_bytes()) for path in sorted(Path(notes).iterdir())]
    jobs = [planned(composer, [trial["overrides"]], data)[0][0] for trial in tried]
    failures = {
        job.id: one["failure"] for job, one in zip(jobs, tried, strict=True) if one["failure"]
    }
    return jobs, failures


def _trial(config_dir: Path | None, pool: Pool, notes: Path, config: DictConfig) -> float:
    """It may run in another process, so it leaves a note. A run that fails scores zero."""
    if pool.stopping():
        raise KeyboardInterrupt
    hydra, data = HydraConfig.get(), Data()
    overrides = list(hydra.overrides.task)
    (job,), _ = planned(Composer(config_dir), [overrides], data)
    failure = None
    for pending in plan.ready([job], data, need_weights=True):
        failure = run_one(pending, pool)
    note = {"overrides": overrides, "failure": failure}
    (notes / f"{hydra.job.num:06}.json").write_text(json.dumps(note))
    record = None if failure else job.own_record()
    return record.sets[job.scored[0].digest].accuracy if record else 0.0
