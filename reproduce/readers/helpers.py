"""What a Keras reader's features are made with: a tagger, or a pretrained encoder's tokeniser."""

from importlib.util import find_spec
from pathlib import Path

from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.common.json_files import Json
from reproduce.datasets.features import Helpers
from reproduce.datasets.text.annotations import Annotator
from reproduce.readers.bert_inputs import BertInputs

_PRETRAINED_ENCODER = "reproduce.models.bert.bert_encoder"
_TAGGERS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")  # a saved run loads no other


def preset_of(encoder: Json) -> str | None:
    """Of a pretrained encoder. None for any other."""
    return encoder.get("preset") if encoder.get("_target_") == _PRETRAINED_ENCODER else None


def tagger_of(options: Json) -> str | None:
    tagger = options.get("tagger")
    if tagger and tagger not in _TAGGERS:
        raise InputError(f"model.options.tagger is one of {', '.join(_TAGGERS)}, not {tagger}.")
    return tagger


def helpers_for(
    tagger: str | None, preset: str | None, digest: str | None, cache: Path | None
) -> Helpers:
    """`digest` is that of the preset's folder, if it is the user's own."""
    return Helpers(
        tagger=Annotator(tagger, cache) if tagger else None,
        encoder=BertInputs(preset, digest, cache) if preset else None,
    )


def lacking_keras_hub() -> list[MissingData]:
    return [] if find_spec("keras_hub") else [missing_extra("A pretrained encoder", "bert")]
