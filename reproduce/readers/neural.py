"""Readers that are Keras models: an embedding, an encoder and a head.

A run's `vocabulary.json` holds its words, and `model.keras` its best weights.
"""

import json
import math
from collections.abc import Callable, Collection
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from reproduce.common import backend
from reproduce.common.errors import InputError, MissingData
from reproduce.common.json_files import Json
from reproduce.config.schema import Extent, Settings
from reproduce.config.trees import deciding
from reproduce.datasets.batches import Batcher
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.spacy_vectors import installed
from reproduce.datasets.text.languages import language_in
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vectors import read_vectors, vectors_digest
from reproduce.datasets.vocabulary import Floats, Vocabulary
from reproduce.readers import estimate
from reproduce.readers.interface import Outputs, Pretrained, Reader, Task
from reproduce.readers.scoring import BATCH, in_batches
from reproduce.runs.info import Record, Trained

if TYPE_CHECKING:
    from reproduce.runs.data import Data

WORDS, MODEL = "vocabulary.json", "model.keras"


class NeuralReader(Reader):
    learns = True
    stored_files = (WORDS, MODEL)
    scoring_batch: ClassVar[int] = BATCH

    @classmethod
    def check(cls, settings: Settings) -> None:
        model = settings.model
        if "_target_" not in model.encoder or "_target_" not in model.head:
            raise InputError(
                f"The model {model.name} needs an encoder and a head. To extend one of our "
                "readers, add `defaults: [as_reader, _self_]` to its YAML."
            )
        if model.baseline or not any(model.loss.values()):
            raise InputError(f"{model.name} is trained: it needs a loss, and takes no baseline.")

    @classmethod
    def deciding(cls, settings: Settings) -> Json:
        model, dataset = deciding(settings.model), deciding(settings.dataset)
        place = settings.model.embedding.vectors
        if not (place.path or place.spacy or place.source):
            for key in ("rescale", "match_scale", "pretrained_size"):
                model["embedding"].pop(key, None)
        if settings.dataset.lowercase or not (place.path or (place.source and not place.spacy)):
            model["embedding"].pop("fold_case", None)  # it would change nothing
        return {
            "model": model | {"loss": {name: term for name, term in model["loss"].items() if term}},
            "dataset": {key: dataset[key] for key in ("lowercase", "shortlist") if key in dataset},
            "optimizer": deciding(settings.optimizer),
            "training": deciding(settings.training),
        }

    @classmethod
    def pretrained(cls, settings: Settings, data: "Data") -> Pretrained | None:
        found = data.vectors(settings)
        return Pretrained("vectors", str(found[0]), found[1]) if found else None

    @classmethod
    def cost(cls, settings: Settings, data: Extent) -> tuple[float, float]:
        return estimate.seconds(settings, data), estimate.memory(settings, data)

    @classmethod
    def take_process(cls, settings: Settings) -> None:
        backend.take_process(settings.training.threads, settings.training.precision)

    @classmethod
    def fit(cls, task: Task) -> Trained:
        backend.import_quietly()
        from reproduce.training.fit import fit

        return fit(task, cls.helper_for(task), cls.scoring_batch)

    @classmethod
    def helper_for(cls, task: Task) -> Any:
        """What its features need besides the questions."""
        return None

    @classmethod
    def described(cls, record: Record) -> str | None:
        """Such as `300d pretrained, 128 units, 2 passes`."""
        training, done = record.config["training"], record.training
        assert done
        per_pass = -(-done.questions // training["batch_size"])
        most = min(training["epochs"], training.get("max_steps", math.inf) / per_pass)
        most *= 1 + training.get("restarts", 0)
        passes = f"{done.steps / per_pass:.2g}"
        sample = f" of {done.questions:,} questions" if training.get("questions") else ""
        length = f"{passes} pass{'es' * (passes != '1')}{sample}"
        if training.get("patience", math.inf) < most:  # seeds stop at different steps
            length = "early stopping"
        further = ["from another run"] * ("init_from" in record.data)
        return ", ".join([*cls.sizes(record), length, *further])

    @classmethod
    def sizes(cls, record: Record) -> list[str]:
        model = record.config["model"]
        vectors = "pretrained" if "vectors" in record.data else "learned"
        units = [f"{model['encoder']['hidden']} units"] if "hidden" in model["encoder"] else []
        return [f"{model['embedding']['size']}d {vectors}", *units]

    @cached_property
    def model(self) -> Any:
        backend.import_quietly()
        from reproduce.readers.keras_file import load_model

        return load_model(self.folder / MODEL)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        try:
            words = json.loads((self.folder / WORDS).read_bytes())
        except ValueError as error:
            raise InputError(f"{self.folder / WORDS} is damaged ({error}).") from None
        if self.info.training and len(words) != self.info.training.words:
            raise InputError(f"{self.folder / WORDS} is damaged, or is another run's.")
        dataset, width = self.config["dataset"], self.config["model"]["embedding"]["size"]
        seed, scale = self.info.seed or 0, self.info.vector_scale
        return Vocabulary(words, "shortlist" in dataset, dataset["lowercase"], width, seed, scale)

    @property
    def language(self) -> str | None:
        words = self.vocabulary.words  # a shipped reader has none
        return language_in(words[:1000]) if words else self.info.language

    @property
    def known_words(self) -> Collection[str] | None:
        return self.vocabulary.rows if self.vocabulary.words else None

    @property
    def helper(self) -> Any:
        return None

    @cached_property
    def _askers(self) -> dict[tuple[str, ...], Callable[[Batcher, Ints], Outputs]]:
        return {}

    def batcher(self, questions: QuestionSet) -> Batcher:
        vectors = self._new_vectors(questions)
        return Batcher(questions, self.vocabulary, self.model.input, vectors, self.helper)

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        batcher, key = self.batcher(questions), tuple(names)
        if key not in self._askers:
            size = self.info.reader.scoring_batch or self.scoring_batch
            self._askers[key] = asker(self.model, names, size)
        return self._askers[key](batcher, chosen)

    def _new_vectors(self, questions: QuestionSet) -> dict[str, Floats]:
        """The vectors of words that training never met, from the file that training used."""
        vocabulary, used = self.vocabulary, self.info.vectors
        new = {w for w in questions.words if w not in vocabulary.rows and " " not in w}
        if not used or not new or vocabulary.closed:
            return {}
        try:
            path = Path(self.pretrained_at or used.path or installed(str(used.spacy)))
            if vectors_digest(path) != used.digest:
                raise MissingData(f"{path} holds other vectors")
        except MissingData as error:
            raise InputError(
                f"{len(new)} words are new to this run, such as '{min(new)}'. They need the "
                f"vectors that it was trained with, {used.spacy or Path(str(used.path)).name} "
                f"({error}). If they are elsewhere, name their file or folder with --vectors."
            ) from None
        embedding = self.config["model"]["embedding"]
        width = min(vocabulary.width, embedding.get("pretrained_size", vocabulary.width))
        return read_vectors(
            path, new, width, embedding.get("rescale"), bool(embedding.get("fold_case"))
        )


def asker(model: Any, names: Collection[str], size: int) -> Callable[[Batcher, Ints], Outputs]:
    from reproduce.models.attention import sums_attention
    from reproduce.models.steps import scoring_step

    sums = sums_attention(model)
    step = scoring_step(model, {*names, *["attention"] * sums})
    return partial(in_batches, step=step, size=size, sums=sums)
