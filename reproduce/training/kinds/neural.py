"""Making a run of a Keras reader."""

import math
from importlib.util import find_spec
from pathlib import Path

from reproduce.common import backend, gpu
from reproduce.common.digests import folder_digest
from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.common.json_files import Json
from reproduce.datasets import spacy_vectors
from reproduce.datasets.seen import SEEN
from reproduce.datasets.vectors import vectors_digest
from reproduce.readers.helpers import lacking_keras_hub, preset_of, tagger_of
from reproduce.readers.hub import cached_folder
from reproduce.readers.info import HUB, Record, Trained
from reproduce.readers.neural import MODEL, WORDS
from reproduce.training.sources import Sources
from reproduce.training.trainer import Pretrained, Task, Trainer, identifying


class NeuralTrainer(Trainer):
    learns = True
    stored_files = (WORDS, MODEL, SEEN)

    def check(self) -> None:
        model = self.settings.model
        if "_target_" not in model.encoder or "_target_" not in model.head:
            raise InputError(
                f"The model {model.name} needs an encoder and a head. To extend one of our "
                "readers, add `defaults: [as_reader, _self_]` to its YAML."
            )
        if model.baseline or not any(model.loss.values()):
            raise InputError(f"{model.name} is trained: it needs a loss, and takes no baseline.")
        dataset = self.settings.dataset
        if tagger_of(model.options) and dataset.language == "zh" and not dataset.generated:
            raise InputError(f"{model.name} needs English text, which it tags.")

    def identifying_settings(self) -> Json:
        settings = self.settings
        model, dataset = identifying(settings.model), identifying(settings.dataset)
        model["loss"] = {name: term for name, term in model["loss"].items() if term}
        for key in self.idle_embedding_settings():
            model["embedding"].pop(key, None)
        return {
            "model": model,
            "dataset": {key: dataset[key] for key in ("lowercase", "shortlist") if key in dataset},
            "optimizer": identifying(settings.optimizer),
            "training": identifying(settings.training),
        }

    def idle_embedding_settings(self) -> list[str]:
        """Those that change nothing, given which vectors the run has."""
        place = self.settings.model.embedding.vectors
        if not (place.path or place.spacy or place.source):
            return ["rescale", "match_scale", "pretrained_size", "fold_case"]
        reads_a_file = place.path or not place.spacy
        if self.settings.dataset.lowercase or not reads_a_file:
            return ["fold_case"]
        return []

    def pretrained(self, sources: Sources) -> Pretrained | None:
        def vectors_at(path: Path) -> Pretrained:
            digest = sources.digest(path, vectors_digest)
            return Pretrained("vectors", str(path.absolute()), digest)

        if preset := preset_of(self.settings.model.encoder):
            return self._encoder_at(preset, sources)
        place = self.settings.model.embedding.vectors
        if place.spacy and not place.path:
            return vectors_at(spacy_vectors.installed(place.spacy))
        if place.path or place.source:
            return sources.using(self.settings, place, vectors_at)
        return None

    def _encoder_at(self, preset: str, sources: Sources) -> Pretrained:
        if Path(preset).is_dir():
            return Pretrained("preset", preset, sources.digest(Path(preset), folder_digest))
        if not self.settings.offline:
            return Pretrained("preset", preset, None)
        if not preset.startswith(HUB):
            raise MissingData(
                f"offline=true, and {preset} is no folder. Name one with model.encoder.preset."
            )
        if lacking := lacking_keras_hub():
            raise lacking[0]
        return Pretrained("preset", cached_folder(preset), None)

    def lacking(self) -> list[MissingData]:
        lacking = []
        if self.settings.tensorboard and not find_spec("tensorboard"):
            lacking.append(missing_extra("tensorboard=true", "tensorboard"))
        model = self.settings.model
        if model.embedding.vectors.spacy and not model.embedding.vectors.path:
            lacking += _lacking_spacy_model(model.embedding.vectors.spacy)
        if tagger := tagger_of(model.options):
            lacking += _lacking_spacy_model(tagger)
        if preset_of(model.encoder):
            lacking += lacking_keras_hub()
        return lacking

    def set_up_process(self) -> None:
        gpu.require_working()
        backend.take_process(self.settings.training.threads)

    def fit(self, task: Task) -> Trained:
        backend.import_quietly()
        from reproduce.training.fit import fit

        return fit(task)

    def describe(self, record: Record) -> str:
        """Such as `300d pretrained, 128 units, 2 epochs`."""
        parts = [*_layers(record), _length_of_training(record)]
        if "init_from" in record.data:
            parts.append("from another run")
        return ", ".join(parts)


def _layers(record: Record) -> list[str]:
    model = record.config["model"]
    encoder = model["encoder"]
    if preset_of(encoder):
        words = ["fine-tuned" if encoder.get("fine_tune") else "frozen"]
        return [*words, "reading together"] if encoder.get("together") else words
    vectors = "pretrained" if "vectors" in record.data else "learned"
    parts = [f"{model['embedding']['size']}d {vectors}"]
    if units := encoder.get("hidden"):
        parts.append(f"{units} units")
    return parts


def _lacking_spacy_model(name: str) -> list[MissingData]:
    try:
        spacy_vectors.installed(name)
    except MissingData as error:
        return [error]
    return []


def _length_of_training(record: Record) -> str:
    training, done = record.config["training"], record.training
    assert done
    steps_an_epoch = math.ceil(done.questions / training["batch_size"])
    planned_epochs = min(training["epochs"], training.get("max_steps", math.inf) / steps_an_epoch)
    if (
        training.get("patience", math.inf) < planned_epochs
        or "validations_without_gain" in training
    ):
        return "early stopping"  # its seeds stop at different steps
    epochs = f"{done.steps / steps_an_epoch:.2g}"
    length = "1 epoch" if epochs == "1" else f"{epochs} epochs"
    return f"{length} of {done.questions:,} questions" if training.get("questions") else length
