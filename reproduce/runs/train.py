"""Training from Python."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.common.signals import STOP_SIGNALS, on_signal
from reproduce.common.writing import write_text
from reproduce.config.composer import Composer
from reproduce.config.overrides import from_mapping, key_of
from reproduce.datasets.formats import jsonl
from reproduce.datasets.question import Question
from reproduce.runs.launching.execute import execute, opened
from reproduce.runs.planning import plan
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.points import give_names, own_files, planned
from reproduce.runs.stored.run import Run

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
        callbacks: Keras callbacks, such as `CSVLogger` or `EarlyStopping`. Each validation ends one
            of their epochs.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> run.predict(["Ada rang Bo and Bo left. Then ___ slept."])[0].answer
        'Bo'
    """
    composer = Composer(Path(config_dir) if config_dir else None)
    start = init_from.folder if isinstance(init_from, Run) else init_from
    named = {key: value for key, value in {"model": model, "init_from": start}.items() if value}
    given = from_mapping({**named, **(settings or {}), **_standing_for(callbacks)})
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
    give_names(jobs)
    caught: list[int] = []
    for pending in plan.ready(jobs, data, need_weights=True):
        with on_signal(STOP_SIGNALS, caught.append):
            execute(pending, lambda: bool(caught), bar=True, callbacks=callbacks)
    return opened(job)


def _standing_for(callbacks: Sequence[Any]) -> Mapping[str, Any]:
    if not callbacks:
        return {}  # and Keras need not start
    from reproduce.training.callbacks import settings_of

    return settings_of(callbacks)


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
