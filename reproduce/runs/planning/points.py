"""The overrides of `train`, at each point of a sweep, to its jobs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reproduce.build.note import built_files
from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import has_key, written
from reproduce.config.schema import Settings
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.forecast import Awaited
from reproduce.runs.planning.ignored_settings import refuse_ignored
from reproduce.runs.planning.init_from import like_its_start
from reproduce.runs.planning.job import Job, make_job
from reproduce.runs.stored import names
from reproduce.runs.stored.prepared import Prepared


def own_files(
    paths: Mapping[str, Path], given: Sequence[str], how: Mapping[str, Any] | None = None
) -> list[str]:
    """The overrides that a user's `train`, `valid` and `test` files stand for.

    `how` holds their `encoding`, `format` and `columns`, where those are not the usual ones.
    """
    if "train" not in paths:
        if paths or how:
            raise InputError("--valid, --test and the options for reading files go with --train.")
        return []
    if has_key(given, "dataset"):
        raise InputError("Give either --train or dataset=..., not both.")
    overrides = ["dataset=files"]
    if "test" in paths:
        overrides.append("test=true")
    if not has_key(given, "profile"):
        overrides.append("profile=own")

    built = built_files(paths["train"])
    files = {**built, **paths}
    if "train" in built:
        files["train"] = built["train"]
    if "valid" not in files:
        files["valid"] = files["train"]
        overrides += ["dataset.splits.train.part=[0,0.9]", "dataset.splits.valid.part=[0.9,1]"]
    for name, path in files.items():
        overrides.append(written(f"dataset.splits.{name}.path", path.absolute()))
        if path in built.values():
            continue
        for key, value in flatten(how or {}, f"dataset.splits.{name}."):
            is_new_key = ".columns." in key
            overrides.append(written(f"+{key}" if is_new_key else key, value))
    return overrides


def planned(
    composer: Composer, points: Sequence[Sequence[str]], data: Data
) -> tuple[list[Job], list[Awaited]]:
    """A job for each point of a sweep. Several may share a run, and score it on other questions.

    In a dry run, one whose data is missing is awaited.
    """
    completed = [like_its_start(composer, overrides) for overrides in points]
    every = [composer.settings(overrides) for overrides in completed]
    if every[0].seeds or every[0].rows or every[0].datasets:
        raise InputError("seeds, rows and datasets are for tables. Here, sweep: -m seed=1,2,3")
    refuse_ignored([override for point in points for override in point], completed, composer)
    data.sources.fetch = not every[0].dry_run
    jobs, awaited = [], []
    for settings, overrides in zip(every, completed, strict=True):
        try:
            job = make_job(settings, overrides, composer, data, ["valid"])
        except MissingData as error:
            if not settings.dry_run:
                raise
            awaited.append(Awaited(settings, overrides, "valid", str(error)))
            continue
        if settings.test:
            job.scored += _test_sets(settings, overrides, composer, data)
        jobs.append(job)
    return jobs, awaited


def give_names(jobs: Sequence[Job]) -> None:
    folders: dict[str, Path] = {}
    for job in jobs:
        if job.settings.name and folders.setdefault(job.settings.name, job.folder) != job.folder:
            raise InputError(
                f"name={job.settings.name} would stand for several runs. Let it take a swept "
                "value, as in 'name=seed${seed}'."
            )
    names.give(folders, jobs[0].settings.overwrite)


def _test_sets(
    settings: Settings, overrides: Sequence[str], composer: Composer, data: Data
) -> list[Prepared]:
    """A published set that cannot be had is passed over. A file of the user's never is."""
    sets = []
    for name, split in settings.dataset.splits.items():
        if name in ("train", "valid"):
            continue
        try:
            sets += make_job(settings, overrides, composer, data, [name]).scored
        except MissingData as error:
            if split.path:
                raise
            say(f"Not scoring {name}: {error}")
    return sets
