"""Hands runs to the Hydra launcher that the user chose."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.experimental.callback import Callback
from hydra.types import HydraContext
from omegaconf import DictConfig

from reproduce.common import backend, gpu
from reproduce.common.progress import say
from reproduce.common.signals import STOP_SIGNALS, on_signal
from reproduce.config.composer import Composer
from reproduce.config.overrides import chooses_a_file, has_key, key_of, written
from reproduce.config.session import hydra_on
from reproduce.runs.launching.pool import Pool
from reproduce.runs.launching.worker import run_in_process
from reproduce.runs.planning.job import Job

_REQUEUES = 20  # of a Slurm job at its time limit; Hydra's default never requeues


@dataclass(frozen=True)
class Launching:
    """What one of Hydra's launchers or sweepers is made from, and what its runs share."""

    config: DictConfig
    context: HydraContext
    pool: Pool


def launch(jobs: Sequence[Job], composer: Composer, overrides: Sequence[str]) -> dict[str, str]:
    """Run the jobs. Returns the reason for each run that failed; one failure stops no other."""
    if not jobs:
        return {}
    with launching(jobs, composer, overrides, most_at_once=len(jobs)) as setup:
        task = partial(_task, jobs, setup.pool)
        launcher = Plugins.instance().instantiate_launcher(setup.context, task, setup.config)
        # The launcher composes a config for each job, of which only the job's number is used.
        returns = launcher.launch([_for_launcher(jobs[0], overrides)] * len(jobs), 0)
    failures = [done.return_value for done in returns]
    return {job.id: failure for job, failure in zip(jobs, failures, strict=True) if failure}


def _task(jobs: Sequence[Job], pool: Pool, config: DictConfig) -> str | None:
    return run_one(jobs[HydraConfig.get().job.num], pool)


def run_one(job: Job, pool: Pool) -> str | None:
    failure = run_in_process(job, pool)
    if failure:
        say(f"{job.label}: {failure}")
    return failure


@contextmanager
def launching(
    jobs: Sequence[Job], composer: Composer, overrides: Sequence[str], most_at_once: int
) -> Iterator[Launching]:
    """Within it, Ctrl-C asks every run to save and stop."""
    for_hydra = [override for override in overrides if key_of(override).startswith("hydra")]
    config = composer.config([*_for_launcher(jobs[0], overrides), *for_hydra])
    with hydra_on(composer.folders) as hydra:
        context = HydraContext(hydra.config_loader, Callback())  # type: ignore[arg-type]  # it does nothing
    folder = Path(config.hydra.sweep.dir)
    config.hydra.sweep.dir = str(folder).replace("${", r"\${")
    launcher = config.hydra.launcher
    if launcher.get("max_num_timeout") == 0 and not has_key(
        overrides, "hydra.launcher.max_num_timeout"
    ):
        launcher.max_num_timeout = _REQUEUES
    trains = any(job.trainer.learns for job in jobs)
    pool = pool_for(launcher, folder, trains, most_at_once)
    pool.open()
    with on_signal(STOP_SIGNALS, lambda _: pool.stop()):
        try:
            yield Launching(config, context, pool)
        except RuntimeError as error:  # no cluster, a refused job, or one lost with its node
            cause = " ".join(str(error).split())[:400]
            raise OSError(
                f"The launcher failed: {cause} Runs that it sent may still be going, with logs "
                f"in {folder}. The same command takes them up."
            ) from error
    if pool.stopping():
        raise KeyboardInterrupt


def _for_launcher(job: Job, overrides: Sequence[str]) -> list[str]:
    """A launcher's settings may come from a profile or an experiment, and name `runs_dir`."""
    files = [o for o in overrides if chooses_a_file(o) and not key_of(o).startswith("hydra")]
    return [*files, written("runs_dir", Path(job.settings.runs_dir).absolute())]


def pool_for(launcher: DictConfig, folder: Path, trains: bool, most_at_once: int) -> Pool:
    """By default joblib runs one job for each GPU that can be used, or else for each core."""
    if "submitit_folder" in launcher:
        return Pool(folder, at_once=1, gpus=(), command=None)
    if "n_jobs" not in launcher:
        return Pool(folder, at_once=1, gpus=(), command=os.getpid())
    gpus = gpu.visible() if trains and not gpu.why_unused() else []
    if launcher.n_jobs < 1:
        launcher.n_jobs = len(gpus) or backend.cores()
    launcher.n_jobs = min(launcher.n_jobs, most_at_once)
    launcher.batch_size = 1
    return Pool(folder, launcher.n_jobs, gpus, command=os.getpid())
