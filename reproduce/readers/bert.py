"""Keras readers whose encoder is BERT."""

import re
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reproduce.common import backend, digests
from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.readers.bert_inputs import BertInputs
from reproduce.readers.neural import NeuralReader

# A preset names classes to build, so a saved run may point only at the publisher's.
_PUBLISHED = re.compile(r"hf://google-bert/bert-[a-z-]+")


class BertReader(NeuralReader):
    scoring_batch = 8  # its attention takes 13 MB for each of a question's segments

    @cached_property
    def model(self) -> Any:
        if lacking := lacking_extra():
            raise lacking[0]
        backend.import_quietly()
        import keras_hub  # noqa: F401  # registers its layers

        return super().model

    @cached_property
    def helper(self) -> BertInputs:
        used, digest = self.config["model"]["encoder"]["preset"], self.info.data.get("preset")
        if not self.saved.pretrained_at and not _PUBLISHED.fullmatch(used):
            raise InputError(f"This run uses the BERT in {used}. Name that folder with --vectors.")
        preset = self.saved.pretrained_at or used
        if digest and digests.folder_digest(Path(preset)) != digest:
            raise InputError(f"{preset} holds another BERT than this run's, which was in {used}.")
        return BertInputs(preset, digest, self.saved.cache)


def lacking_extra() -> list[MissingData]:
    return [] if find_spec("keras_hub") else [missing_extra("BERT", "bert")]
