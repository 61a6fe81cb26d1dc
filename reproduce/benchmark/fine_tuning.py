"""Timing a fine-tuned encoder, on batches in the parts that training takes them in."""

from dataclasses import dataclass

import numpy as np

from reproduce.benchmark import contest
from reproduce.benchmark.workload import full_batches, training_split
from reproduce.common import backend
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.common.progress import say
from reproduce.config.schema import Settings
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import in_parts
from reproduce.datasets.features import Batch
from reproduce.datasets.features.word_pieces import ENCODER_INPUTS
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.readers import language_model
from reproduce.readers.helpers import helpers_for, lacking_keras_hub
from reproduce.runs.planning.data import Data
from reproduce.runs.stored import provenance
from reproduce.training.trainer import trainer_for

Parts = list[Batch]
_FEATURES = [f"joint_{name}" for name in (*ENCODER_INPUTS, "document_places", "query_places")]


@dataclass(frozen=True)
class FineTuning:
    settings: Settings  # with the place where the encoder was found
    split: str
    batches: list[Parts]
    warm_up: dict[str, list[Parts]]
    words: int = 0  # it has no embedding of ours

    def batches_for(self, task: str) -> list[Parts]:
        return self.batches


def measure(settings: Settings, rounds: int) -> Json:
    """Mean seconds a question, ours beside plain PyTorch's."""
    for lacking in (*lacking_keras_hub(), *language_model.lacking_extra()):
        raise lacking
    load, size = _load(settings, Data(), rounds), settings.training.batch_size
    say(f"Timing {settings.model.name}")
    timed = contest.hold(
        {"ours": ("ours", load), "torch": ("transformers_peer", load)}, contest.TASKS
    )
    rows = []
    for task in contest.TASKS:
        seconds = {name: np.divide(found.seconds[task], size) for name, found in timed.items()}
        rows.append(
            {
                "task": task,
                **{name: round(float(each.mean()), 3) for name, each in seconds.items()},
                "speedup": round(float(seconds["torch"].sum() / seconds["ours"].sum()), 2),
            }
        )
    return {
        "data": f"{settings.dataset.name} {load.split}",
        "device": timed["ours"].device,
        "precision": timed["ours"].precision,
        "versions": provenance.versions(),
        "rows": rows,
    }


def _load(settings: Settings, data: Data, rounds: int) -> FineTuning:
    encoder, training = settings.model.encoder, settings.training
    if not (encoder["fine_tune"] and encoder["together"]):
        raise InputError("Only an encoder that is fine-tuned, and reads together, is timed.")
    pretrained = trainer_for(settings).pretrained(data.sources)
    assert pretrained
    encoder["preset"] = pretrained.location
    split, store = training_split(settings, data)
    backend.import_quietly()
    helpers = helpers_for(None, pretrained.location, None, None)
    questions = QuestionSet(store, settings.dataset.lowercase)
    batcher = Batcher(questions, Vocabulary([], False, False, 1, 0), _FEATURES, helpers=helpers)
    rng = np.random.default_rng(0)

    def in_their_parts(places: list[float]) -> list[Parts]:
        return [
            [
                batcher.for_training(part, rng)
                for part in in_parts(store, some, training.micro_batch)
            ]
            for some in full_batches(store, training.batch_size, places)
        ]

    timed = in_their_parts([(at + 0.5) / rounds for at in range(rounds)])
    warm_up = in_their_parts([1 - 0.25 / rounds, 0.25 / rounds])
    return FineTuning(settings, split, timed, {"train": warm_up, "infer": warm_up[1:]})
