"""The kinds of reader that `model.kind` names, each with its `Reader` and its `Trainer`.

A class is imported when it is first needed.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    reader: str  # under reproduce.readers
    trainer: str  # under reproduce.training.kinds


KINDS = {
    "counting": Kind("counting.CountingReader", "counting.CountingTrainer"),
    "neural": Kind("neural.NeuralReader", "neural.NeuralTrainer"),
    "pretrained": Kind("pretrained.PretrainedReader", "pretrained.PretrainedTrainer"),
}
# Stored runs have these names too, for a neural reader with a tagger or a pretrained encoder.
ALSO_NEURAL = ("bert", "tagged")
KINDS |= dict.fromkeys(ALSO_NEURAL, KINDS["neural"])
