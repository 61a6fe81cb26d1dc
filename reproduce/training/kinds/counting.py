"""Making a run of a baseline that counts."""

from reproduce.common.errors import unknown
from reproduce.readers.counting import BASELINES
from reproduce.training.trainer import Trainer


class CountingTrainer(Trainer):
    def check(self) -> None:
        if self.settings.model.baseline not in BASELINES:
            raise unknown("value for model.baseline", str(self.settings.model.baseline), BASELINES)
