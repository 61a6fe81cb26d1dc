"""Training from Python, and what the `train` command shares with it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from reproduce.build.note import built_files
from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.common.signals import STOP_SIGNALS, on_signal
from reproduce.common.writing import write_text
from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import from_mapping, has_key, key_of, written
from reproduce.config.schema import Settings
from reproduce.datasets.formats import jsonl
from reproduce.datasets.question import Question
from reproduce.runs import plan
from reproduce.runs.data import Data
from reproduce.runs.execute import execute, opened
from reproduce.runs.folder import Run
from reproduce.runs.forecast import Awaited
from reproduce.runs.further import like_its_start
from reproduce.runs.job import Job, make_job
from reproduce.runs.prepared import Prepared
from reproduce.runs.unused import refuse_unused

Questions = Iterable[Question] | str | PathLike[str]


def train(
    questions: Questions | None = None,
    valid: Questions | None = None,
    test: Questions | None = None,
    *,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    init_from: Run | str | PathLike[str] | None = None,
    config_dir: str | PathLike[str] | None = None,
    callbacks: Sequence[Any] = (),
) -> Run:
    """Train a reader in this process, as the `train` command does, and return its run.

    A run that is finished already is returned at once, and an interrupted one resumes.

    Args:
        questions: The training questions, or their file. Without any, `settings` names a `dataset`.
        valid: The questions that choose the checkpoint. By default, the last tenth of `questions`.
        test: Questions to score once training has ended.
        model: A model's name, such as "mcr2".
        settings: Any other overrides, such as `{"training.epochs": 2}`.
        init_from: A finished run, whose weights this one starts from.
        config_dir: A folder of your own models, datasets and profiles.
        callbacks: Keras callbacks, such as `CSVLogger`. Each validation ends one of their epochs.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> run.predict(["Ada rang Bo and Bo left. Then ___ slept."])[0].answer
        'Bo'
    """
    composer = Composer(Path(config_dir) if config_dir else None)
    start = init_from.folder if isinstance(init_from, Run) else init_from
    named = {key: value for key, value in {"model": model, "init_from": start}.items() if value}
    given = from_mapping({**named, **(settings or {})})
    if any(key_of(override).startswith("hydra") for override in given):
        raise InputError("train works in this process, so Hydra's own settings have no effect.")
    runs = Path(composer.settings([o for o in given if key_of(o) == "runs_dir"]).runs_dir)
    sets = {"train": questions, "valid": valid, "test": test}
    paths = {name: _on_disk(one, runs) for name, one in sets.items() if one is not None}
    data = Data()
    jobs, _ = planned(composer, [[*own_files(paths, given), *given]], data)
    if not jobs or jobs[0].settings.dry_run:
        raise InputError("dry_run is for the command line.")
    (job,) = jobs
    if callbacks and (job.is_trained or not job.trainer.learns):
        say(f"{job.label}: nothing is left to train, so no callback is called. force=true repeats.")
    caught: list[int] = []
    for pending in plan.ready(jobs, data, need_weights=True):
        with on_signal(STOP_SIGNALS, caught.append):
            execute(pending, lambda: bool(caught), bar=True, callbacks=callbacks)
    return opened(job)


def _on_disk(questions: Questions, runs: Path) -> Path:
    """Questions from memory are saved beside the runs, so that the recorded command can be run."""
    if isinstance(questions, str | PathLike):
        return Path(questions)
    text = "".join(map(jsonl.render, questions))
    if not text:
        raise InputError("There is no question in the input.")
    path = runs / "questions" / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.jsonl"
    if not path.exists():
        write_text(path, text)
    return path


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
    """A job for each point of a sweep. In a dry run, one whose data is missing is awaited."""
    completed = [like_its_start(composer, overrides) for overrides in points]
    every = [composer.settings(overrides) for overrides in completed]
    if every[0].seeds or every[0].rows or every[0].datasets:
        raise InputError("seeds, rows and datasets are for tables. Here, sweep: -m seed=1,2,3")
    refuse_unused([override for point in points for override in point], completed, composer)
    data.sources.fetch = not every[0].dry_run
    jobs, awaited = [], []
    for settings, overrides in zip(every, completed, strict=True):
        try:
            job = make_job(settings, overrides, data, ["valid"], composer.config_dir)
        except MissingData as error:
            if not settings.dry_run:
                raise
            awaited.append(Awaited(settings, overrides, "valid", str(error)))
            continue
        if settings.test:
            job.scored |= _test_sets(settings, overrides, data)
        jobs.append(job)
    return plan.distinct(jobs), awaited


def _test_sets(settings: Settings, overrides: Sequence[str], data: Data) -> dict[str, Prepared]:
    """A published set that cannot be had is passed over. A file of the user's never is."""
    sets: dict[str, Prepared] = {}
    for name, split in settings.dataset.splits.items():
        if name == "train":
            continue
        try:
            sets |= make_job(settings, overrides, data, [name]).scored
        except MissingData as error:
            if split.path:
                raise
            say(f"Not scoring {name}: {error}")
    return sets
