"""Everything that one run does: train if need be, score, and leave a record."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from reproduce.common import backend, files, json_files
from reproduce.common.locks import exclusive
from reproduce.common.progress import Progress, say
from reproduce.datasets.text.languages import language_of
from reproduce.readers.interface import Reader, Task
from reproduce.runs import provenance
from reproduce.runs.data import segmenter_of
from reproduce.runs.folder import Run, read_info
from reproduce.runs.info import (
    ABOUT,
    Identity,
    Record,
    RunInfo,
    Summary,
    Trained,
    VectorsUsed,
    shared,
)
from reproduce.runs.job import Job, own_targets
from reproduce.runs.records import OWN_RECORD, pack_scores
from reproduce.training import checkpoint

_AGAIN = "again"  # inside a finished run: its forced repeat, until that has finished too


def execute(job: Job, stopping: Callable[[], bool], bar: bool) -> None:
    def check_stop() -> None:
        if stopping():
            raise KeyboardInterrupt

    with exclusive(job.folder, stopping):
        repeats = job.settings.force and (job.folder / ABOUT).exists()
        folder = job.folder / _AGAIN if repeats else job.folder
        folder.mkdir(exist_ok=True)
        files.discard_scratch(folder)
        if not (folder / ABOUT).exists():
            json_files.write(folder / ABOUT, "run", _made(job, folder, check_stop, bar))
        checkpoint.discard(folder)
        record = _scored(job, folder, check_stop, bar)
        json_files.write(folder / OWN_RECORD, "record", record)
        if repeats:
            _take_over(folder, job.folder)
        _publish(job, record)


def opened(job: Job, folder: Path | None = None) -> Run:
    """The job's own run. The modules that the user's settings name register their layers."""
    for key, target in own_targets(job.settings):
        if key != "model.kind":
            backend.import_quietly()
        import_module(target.rpartition(".")[0])
    location = job.pretrained.location if job.pretrained else None
    return Run(folder or job.folder, location, job.settings.cache_dir, own=folder is None)


def own_record(job: Job, folder: Path | None = None) -> Record | None:
    """The scores of the weights in the run's folder. The results may hold another machine's."""
    folder = folder or job.folder
    if not (folder / ABOUT).exists():
        return None
    weights, found = read_info(folder).weights, job.records.find(job.id)
    if (folder / OWN_RECORD).exists():
        found = json_files.read(folder / OWN_RECORD, "record", Record)
    return found if found and found.weights == weights else None


def _made(job: Job, folder: Path, check_stop: Callable[[], None], bar: bool) -> RunInfo:
    settings, origin = job.settings, provenance.origin(job.command)
    trained = Trained()
    if job.kind.learns:
        train, valid = job.inputs["train"], job.inputs.get("valid")
        start = opened(job, Path(settings.init_from)).reader if settings.init_from else None
        data = train.open(), valid.open() if valid else None, job.pretrained, start
        task = Task(settings, *data, folder, job.label, check_stop, bar, _shorter(job))
        trained = job.kind.fit(task)
    words = next(iter((job.inputs | job.scored).values())).open().commonest
    return RunInfo(
        **shared(job.stored[1], Identity),
        **shared(trained, Trained),
        model=settings.model.name,
        dataset=settings.dataset.name,
        origin=origin,
        reader=job.limits,
        language=settings.dataset.language or language_of(" ".join(words)),
        tokeniser=segmenter_of(settings.dataset),
        vectors=_vectors_used(job),
        files={name: files.digest(folder / name) for name in job.kind.stored_files},
    )


def _shorter(job: Job) -> Reader | None:
    return opened(job.shorter).reader if job.shorter and job.shorter.is_trained else None


def _vectors_used(job: Job) -> VectorsUsed | None:
    if not job.pretrained or job.pretrained.name != "vectors":
        return None
    place, digest = job.settings.model.embedding.vectors, str(job.pretrained.digest)
    if place.spacy and not place.path:
        return VectorsUsed(digest, spacy=place.spacy)
    return VectorsUsed(digest, path=job.pretrained.location)


def _scored(job: Job, folder: Path, check_stop: Callable[[], None], bar: bool) -> Record:
    """Score the sets that the run's record lacks, with the model as it was saved."""
    run, known = opened(job, folder), own_record(job, folder)
    sets = dict(known.sets) if known else {}
    for split, prepared in job.scored.items():
        store = prepared.open()
        job.records.write_set(store)
        if prepared.digest not in sets or job.settings.force:
            with Progress(f"{job.label}: scoring {split}", len(store), bar=bar) as meter:
                scores = run.scorer(store, split).score(tick=partial(_tick, meter, check_stop))
            sets[prepared.digest] = pack_scores(scores, store, split)
    return Record(**shared(run.info, Summary), sets=sets)


def _tick(meter: Progress, check_stop: Callable[[], None]) -> None:
    check_stop()
    meter.advance()


def _take_over(repeat: Path, folder: Path) -> None:
    """They are copied, so that after a kill at any moment the same command can finish."""
    for path in sorted(repeat.iterdir(), key=lambda path: path.name == ABOUT):
        if path.is_dir():
            shutil.rmtree(folder / path.name, ignore_errors=True)
            shutil.copytree(path, folder / path.name)
        else:
            with files.replacing(folder / path.name) as scratch:
                shutil.copyfile(path, scratch)
    (repeat / ABOUT).unlink()
    shutil.rmtree(repeat)


def _publish(job: Job, record: Record) -> None:
    old = job.records.find(job.id)
    if old and old.weights == record.weights:
        record = replace(record if job.settings.force else old, sets=old.sets | record.sets)
    elif old and not job.settings.force and not job.records.lacks(job.id, job.scored.values()):
        say(f"{job.label}: the results keep the record made elsewhere; force=true replaces it")
        return
    job.records.write(job.id, record)
