"""Everything that one run does: train if need be, score, and leave a record."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from reproduce.common import backend, json_files, writing
from reproduce.common.digests import digest
from reproduce.common.errors import InputError
from reproduce.common.locks import exclusive
from reproduce.common.progress import Progress, say
from reproduce.datasets.text.languages import language_of
from reproduce.readers.info import (
    ABOUT,
    Identity,
    Named,
    Record,
    RunInfo,
    Started,
    Summary,
    Trained,
    VectorsUsed,
    shared,
)
from reproduce.readers.interface import SavedReader
from reproduce.runs.identity import our_code, own_code
from reproduce.runs.identity.settings import checksum, identity_hash
from reproduce.runs.launching import failure
from reproduce.runs.planning.data import segmenter_of
from reproduce.runs.planning.job import Job
from reproduce.runs.stored.folder import AGAIN, FAILURE, OWN_RECORD, STARTED, read
from reproduce.runs.stored.records import holds, pack_scores
from reproduce.runs.stored.run import Run, open_run
from reproduce.training import checkpoint
from reproduce.training.trainer import Task


def execute(
    job: Job, stopping: Callable[[], bool], bar: bool, callbacks: Sequence[Any] = ()
) -> None:
    def check_stop() -> None:
        if stopping():
            raise KeyboardInterrupt

    with exclusive(job.folder, stopping):
        _require_planned_code(job)
        say(f"Run {job.id} is {job.label}.")
        (job.folder / FAILURE).unlink(missing_ok=True)
        try:
            _complete(job, check_stop, bar, callbacks)
        except Exception as error:
            note_failure(job, failure.describe(error))
            raise


def note_failure(job: Job, reason: str) -> None:
    with suppress(OSError):  # a full disk may be the reason
        writing.write_text(job.folder / FAILURE, reason)


def _complete(
    job: Job, check_stop: Callable[[], None], bar: bool, callbacks: Sequence[Any]
) -> None:
    repeats = job.settings.force and (job.folder / ABOUT).exists()
    folder = job.folder / AGAIN if repeats else job.folder
    folder.mkdir(exist_ok=True)
    writing.discard_scratch(folder)
    if not (folder / ABOUT).exists():
        named = _start(job, folder)
        trained = _train(job, folder, check_stop, bar, callbacks)
        json_files.write(folder / ABOUT, "run", _info(job, folder, named, trained))
    checkpoint.discard(folder)
    record = _score(job, folder, check_stop, bar)
    json_files.write(folder / OWN_RECORD, "record", record)
    (folder / STARTED).unlink(missing_ok=True)
    if repeats:
        _take_over(folder, job.folder)
    _publish(job, record)


def opened(job: Job, folder: Path | None = None) -> Run:
    """The job's own run. The modules that the user's settings name register their layers."""
    for module in own_code.own_modules(job.identity.config):
        if job.trainer.learns:
            backend.import_quietly()
        import_module(module)
    location = job.pretrained.location if job.pretrained else None
    if folder:
        return open_run(folder, location, job.settings.cache_dir)
    return open_run(job.folder, location, job.settings.cache_dir, own=True, name=job.settings.name)


def _require_planned_code(job: Job) -> None:
    """A run may start hours after its command did, in a process that reads the files anew."""
    planned = job.identity
    if own_code.digests(planned.config) | our_code.edits() != planned.code:
        raise InputError("its code has changed since the command began. Repeat the command.")


def _start(job: Job, folder: Path) -> Named:
    identity, path = job.identity, folder / STARTED
    if path.exists() and identity_hash(read(path, "start", Named, job.id)) != identity_hash(
        identity
    ):
        raise InputError(f"{folder} was started by other code. Delete it to start again.")
    named = Named(**shared(identity, Identity), name=job.id, checksum=checksum(job.id, identity))
    model, dataset = job.settings.model.name, job.settings.dataset.name
    started = Started(**vars(named), model=model, dataset=dataset, resume=job.command_to_resume)
    json_files.write(path, "start", started)
    return named


def _train(
    job: Job, folder: Path, check_stop: Callable[[], None], bar: bool, callbacks: Sequence[Any]
) -> Trained:
    if not job.trainer.learns:
        return job.trainer.without_training()
    init_from = job.settings.init_from
    start = opened(job, Path(init_from)).reader if init_from else None
    assert start is None or isinstance(start, SavedReader)
    task = Task(
        settings=job.settings,
        train=job.inputs["train"].open(),
        valid=job.inputs["valid"].open() if "valid" in job.inputs else None,
        pretrained=job.pretrained,
        start=start,
        folder=folder,
        label=job.short_label,
        check_stop=check_stop,
        bar=bar,
        callbacks=callbacks,
    )
    return job.trainer.fit(task)


def _info(job: Job, folder: Path, named: Named, trained: Trained) -> RunInfo:
    settings = job.settings
    first_set, *_ = [*job.inputs.values(), *job.scored]
    return RunInfo(
        **shared(named, Named),
        **shared(trained, Trained),
        model=settings.model.name,
        dataset=settings.dataset.name,
        origin=job.origin(),
        reader=job.limits,
        language=settings.dataset.language or language_of(" ".join(first_set.open().commonest)),
        tokeniser=segmenter_of(settings.dataset),
        vectors=_vectors_used(job),
        files={name: digest(folder / name) for name in job.trainer.stored_files},
    )


def _vectors_used(job: Job) -> VectorsUsed | None:
    if not job.pretrained or job.pretrained.name != "vectors":
        return None
    place = job.settings.model.embedding.vectors
    if place.spacy and not place.path:
        return VectorsUsed(str(job.pretrained.digest), spacy=place.spacy)
    return VectorsUsed(str(job.pretrained.digest), path=job.pretrained.location)


def _score(job: Job, folder: Path, check_stop: Callable[[], None], bar: bool) -> Record:
    """Score the sets that the run's record lacks, with the model as it was saved."""
    run, known = opened(job, folder), job.own_record(folder)
    sets = dict(known.sets) if known else {}
    for prepared in job.scored:
        split, store = prepared.split, prepared.open()
        job.records.write_set(store)
        if holds(sets, prepared, job.for_ensemble) and not job.settings.force:
            continue
        with Progress(f"{job.short_label}: scoring {split}", len(store), bar=bar) as meter:

            def tick() -> None:
                check_stop()
                meter.advance()

            scores = run.scorer(store, split).score(tick=tick)
        if scores.cut:
            say(f"{job.label}: {scores.cut:,} questions of {split} were cut to fit its context")
        sets[prepared.digest] = pack_scores(scores, prepared, job.for_ensemble)
        # A later set may take hours, and be stopped.
        json_files.write(
            folder / OWN_RECORD, "record", Record(**shared(run.info, Summary), sets=sets)
        )
    return Record(**shared(run.info, Summary), sets=sets)


def _take_over(repeat: Path, folder: Path) -> None:
    """Its files are copied, run.json last, so that after a kill the same command can finish."""
    for path in sorted(repeat.iterdir(), key=lambda path: path.name == ABOUT):
        if path.is_dir():
            shutil.rmtree(folder / path.name, ignore_errors=True)
            shutil.copytree(path, folder / path.name)
        else:
            with writing.replacing(folder / path.name) as scratch:
                shutil.copyfile(path, scratch)
    (repeat / ABOUT).unlink()
    shutil.rmtree(repeat)


def _publish(job: Job, record: Record) -> None:
    """Put the record among the results, unless they have a whole one from other weights."""
    old, forced = job.records.find(job.id), job.settings.force
    if old and old.weights == record.weights:
        record = replace(record if forced else old, sets=old.sets | record.sets)
    elif old and not forced and not job.lacks_scores:
        say(f"{job.label}: the results keep the record made elsewhere; force=true replaces it")
        return
    job.records.write(job.id, record)
