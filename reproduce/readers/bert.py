"""Keras readers whose encoder is a pretrained one, such as BERT."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reproduce.common import backend, digests
from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.readers.bert_inputs import BertInputs
from reproduce.readers.hub import cached_folder, config_of, is_offline
from reproduce.readers.info import HUB
from reproduce.readers.neural import NeuralReader


class BertReader(NeuralReader):
    scoring_batch = 8  # its attention takes 13 MB for each of a question's segments
    scores_as_it_trains = True  # float32 would take more than twice as long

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
        preset = self.saved.pretrained_at or _published(used)
        if digest and digests.folder_digest(Path(preset)) != digest:
            raise InputError(
                f"{preset} holds another encoder than this run's, which was in {used}."
            )
        return BertInputs(preset, digest, self.saved.cache)


def _published(preset: str) -> str:
    """A preset in Keras's own format names classes to build, so a saved run may not choose one."""
    if preset.startswith(HUB) and "model_type" in config_of(preset):
        return cached_folder(preset) if is_offline() else preset
    raise InputError(f"This run uses the encoder {preset}. Name it, or its folder, with --vectors.")


def lacking_extra() -> list[MissingData]:
    return [] if find_spec("keras_hub") else [missing_extra("A pretrained encoder", "bert")]
