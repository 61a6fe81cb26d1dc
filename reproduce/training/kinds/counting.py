"""Making a run of a baseline that counts."""

import numpy as np

from reproduce.common.errors import unknown
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Store, in_memory
from reproduce.readers.counting import BASELINES, counted
from reproduce.readers.info import Figures
from reproduce.training.trainer import Trainer

_DOCUMENT = "Ada met Bo , and Bo rang a bell . Then Ada , Cy and Bo left ... a rose , a Rose ."
_QUERY = "Then XXXXX and Bo rang the bell ."
_PROBES = [
    Question(_DOCUMENT.split(), _QUERY.split(), candidates=candidates)
    for candidates in (None, ["Ada", "Bo", "rose"])
]


class CountingTrainer(Trainer):
    has_probe = True

    def check(self) -> None:
        if self.settings.model.baseline not in BASELINES:
            raise unknown("value for model.baseline", str(self.settings.model.baseline), BASELINES)

    def probe(self, train: Store | None) -> Figures:
        questions = QuestionSet(in_memory(_PROBES), self.settings.dataset.lowercase)
        outputs = counted(str(self.settings.model.baseline), questions, np.arange(len(questions)))
        return {"scores": [score for _, found in outputs for score in found["scores"].tolist()]}
