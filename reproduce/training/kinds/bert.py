"""Making a run of a Keras reader whose encoder is a pretrained one, such as BERT."""

from dataclasses import replace
from pathlib import Path

from reproduce.common.digests import folder_digest
from reproduce.common.errors import MissingData
from reproduce.config.schema import DataSize
from reproduce.readers.bert import BertReader, lacking_extra
from reproduce.readers.bert_inputs import BertInputs
from reproduce.readers.hub import cached_folder
from reproduce.readers.info import HUB, Record, Trained
from reproduce.training.kinds import estimate
from reproduce.training.kinds.neural import NeuralTrainer
from reproduce.training.schedule import Schedule
from reproduce.training.sources import Sources
from reproduce.training.trainer import Cost, Pretrained, Task

# Of BERT base.
_OPERATIONS_A_WORD = 3e8
_WEIGHT_BYTES = 4.4e8
_BYTES_KEPT_A_WORD = 2.5e6  # for the backward pass


class BertTrainer(NeuralTrainer):
    reader = BertReader
    can_be_timed = False

    def lacking(self) -> list[MissingData]:
        return [*super().lacking(), *lacking_extra()]

    def pretrained(self, sources: Sources) -> Pretrained:
        preset = self.settings.model.encoder["preset"]
        if Path(preset).is_dir():
            return Pretrained("preset", preset, sources.digest(Path(preset), folder_digest))
        if not self.settings.offline:
            return Pretrained("preset", preset, None)
        if not preset.startswith(HUB):
            raise MissingData(
                f"offline=true, and {preset} is no folder. Name one with model.encoder.preset."
            )
        if lacking := lacking_extra():
            raise lacking[0]
        return Pretrained("preset", cached_folder(preset), None)

    def cost(self, size: DataSize) -> Cost:
        training = self.settings.training
        questions = min(size.questions, training.questions or size.questions)
        memory = estimate.LIBRARIES + _WEIGHT_BYTES
        readings = questions  # a frozen BERT reads each one once
        if self.settings.model.encoder["fine_tune"]:
            # The backward pass costs twice the forward one.
            readings = 3 * Schedule(training, questions).steps * training.batch_size
            tokens = estimate.tokens_at_once(self.settings, size)
            memory += 5 * _WEIGHT_BYTES + tokens * _BYTES_KEPT_A_WORD
        return Cost(readings * size.tokens * _OPERATIONS_A_WORD / estimate.product_rate(), memory)

    def fit(self, task: Task) -> Trained:
        """The encoder loads BERT from where it was found. Offline, that is the Hub's cache."""
        assert task.pretrained
        encoder = task.settings.model.encoder | {"preset": task.pretrained.location}
        settings = replace(task.settings, model=replace(task.settings.model, encoder=encoder))
        return super().fit(replace(task, settings=settings))

    def helper(self, task: Task) -> BertInputs:
        assert task.pretrained
        return BertInputs(task.pretrained.location, task.pretrained.digest, self.settings.cache_dir)

    def describe_layers(self, record: Record) -> list[str]:
        encoder = record.config["model"]["encoder"]
        words = ["fine-tuned" if encoder["fine_tune"] else "frozen"]
        return [*words, "reading together"] if encoder.get("together") else words
