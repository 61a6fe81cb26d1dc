"""The time and memory that runs should take, from a few real steps of each distinct reader."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from multiprocessing import get_context
from typing import Self

import numpy as np

from reproduce.common import backend, cache, gpu
from reproduce.common.digests import hashed, source_digests
from reproduce.common.orphans import end_with
from reproduce.common.progress import say
from reproduce.config.schema import DataSize, Settings
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.token_store import Store
from reproduce.readers.helpers import preset_of
from reproduce.runs.identity import own_code
from reproduce.runs.planning.job import Job
from reproduce.training.schedule import Schedule
from reproduce.training.sources import Sources
from reproduce.training.step_time import StepTime, Trial, measured
from reproduce.training.trainer import trainer_for

_WORTH_TIMING = 500  # steps, of all the runs together
_SECONDS_FOR_TIMING = 90  # after which a command starts to time no further reader
_QUERY_SHARE = 0.07  # of a question's tokens, as in CBT
_CANDIDATES = 10
_ZIPF_EXPONENT = 1.24  # gives 32 documents about 2,100 distinct words, as in CBT


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    device: str


@dataclass(frozen=True)
class Work:
    """A run that is to be trained."""

    settings: Settings
    size: DataSize
    store: Store | None = None  # of its training questions, if they are at hand

    @classmethod
    def of(cls, job: Job) -> Self:
        store = job.inputs["train"].open()
        lengths = store.rows["document"] + store.rows["query"]
        size = DataSize(len(store), round(lengths.mean()), int(lengths.max()), len(store.words))
        return cls(job.settings, size, store)

    @classmethod
    def expected(cls, settings: Settings) -> Self:
        """Before the data is there, from its published statistics."""
        split = settings.dataset.splits["train"]
        questions = split.questions or split.expected.questions
        return cls(settings, replace(split.expected, questions=questions))

    @property
    def schedule(self) -> Schedule:
        training, questions = self.settings.training, self.size.questions
        return Schedule(training, min(questions, training.questions or questions))

    @property
    def key(self) -> str:
        """The same for runs whose steps take equally long, on this machine and with this code."""
        settings, training = self.settings, self.settings.training
        config = trainer_for(settings).identifying_settings()
        reader = config["model"], config["dataset"], config["optimizer"], asdict(self.size)
        step = (
            training.batch_size,
            training.micro_batch,
            training.precision,
            training.lazy_embedding,
        )
        variables = [os.environ.get(name) for name in ("KERAS_BACKEND", backend.SPEEDUPS_VARIABLE)]
        machine = backend.processor(), backend.cores(), training.threads, training.xla
        code = source_digests("models"), own_code.digests(config)
        return hashed(reader, step, machine, gpu.visible(), variables, code)


def forecast(works: Sequence[Work]) -> list[Cost | None]:
    """None for a run that is not timed. Timings are kept, so a repeated command times further."""
    if sum(work.schedule.steps for work in works) < _WORTH_TIMING:
        return [None] * len(works)
    keys = [work.key for work in works]
    deadline = time.monotonic() + _SECONDS_FOR_TIMING
    steps: dict[str, StepTime | None] = {}
    for key, work in zip(keys, works, strict=True):
        if key not in steps:
            steps[key] = _step_time(work, key, may_measure=time.monotonic() < deadline)
    return [_cost(work, steps[key]) for key, work in zip(keys, works, strict=True)]


def _cost(work: Work, step: StepTime | None) -> Cost | None:
    """Of every planned step. Batches are made meanwhile, and quickly after the first epoch."""
    if not step:
        return None
    schedule = work.schedule
    waiting = min(schedule.per_epoch, schedule.steps) * max(0, step.seconds_to_make - step.seconds)
    return Cost(schedule.steps * step.seconds + waiting, step.peak_bytes, step.device)


def _step_time(work: Work, key: str, may_measure: bool) -> StepTime | None:
    if known := cache.recalled(key):
        return StepTime(**known)
    if not may_measure:
        return None
    say(f"Timing {work.settings.model.name} on {work.settings.dataset.name}")
    try:
        found = _in_its_own_process(_trial(work))
    except Exception as error:  # the run itself would meet it too
        say(f"It cannot be timed: {error}")
        return None
    cache.keep(key, asdict(found))
    return found


def _in_its_own_process(trial: Trial) -> StepTime:
    with ProcessPoolExecutor(1, get_context("spawn"), end_with, (os.getpid(),)) as process:
        return process.submit(measured, trial).result()


def _trial(work: Work) -> Trial:
    size, count = work.size, work.settings.training.batch_size

    def batch_of(tokens: int) -> list[Question]:
        if work.store is None:
            return list(_made_up(size.words, tokens, count))
        usable = np.flatnonzero(work.store.rows["usable"])
        lengths = (work.store.rows["document"] + work.store.rows["query"])[usable]
        nearest = usable[np.argsort(abs(lengths - tokens))[:count]]
        return [*map(work.store.question, nearest.tolist())]

    usual, longest = batch_of(size.tokens), batch_of(size.longest)
    encoder = None
    if preset_of(work.settings.model.encoder):  # it must be at hand: a dry run downloads nothing
        encoder = trainer_for(replace(work.settings, offline=True)).pretrained(Sources())
    return Trial(work.settings, encoder, size.words, usual, longest)


def _made_up(words: int, tokens: int, count: int) -> Iterator[Question]:
    """Their words follow Zipf's law, since a word is projected only once in a batch."""
    rng = np.random.default_rng(0)
    weights = 1 / np.arange(1, words + 1) ** _ZIPF_EXPONENT
    in_query = round(_QUERY_SHARE * tokens)
    for ranks in rng.choice(words, (count, tokens), p=weights / weights.sum()):
        text = [f"word{rank}" for rank in ranks]
        document, query = text[in_query:], [BLANK, *text[:in_query]]
        candidates = list(dict.fromkeys(document))[:_CANDIDATES]
        yield Question(document, query, candidates[0], candidates)
