"""Runs and records of formats 1 and 2. They hold no name, since it was a hash of their settings.

Format 1 hashed the settings as they were written, and format 2 their canonical form.
"""

from copy import deepcopy
from dataclasses import replace

from reproduce.common.json_files import Json
from reproduce.config.parts import function_name
from reproduce.config.schema import Training
from reproduce.readers.info import Identity, Named
from reproduce.runs.identity import (
    canonical_hash,
    change_parts,
    checksum,
    hashed,
    without_implied_settings,
)

_BERT_THEN, _BERT_NOW = "reproduce.models._bert.encoder", "reproduce.models.bert.bert_encoder"
# Format 1 wrote these settings whatever their value.
_ALWAYS_WRITTEN = {
    "dataset": ("lowercase",),
    "embedding": ("size", "frozen", "dropout", "l2", "characters"),
    "training": (
        *("batch_size", "learning_rate", "schedule", "clip_norm"),
        *("epochs", "validations_per_epoch", "lazy_embedding"),
    ),
}
# It left these arguments out, while they had these values.
_LEFT_OUT: dict[str, Json] = {
    "independent": {"cell": "gru", "qe_comm": False},
    "gated_hops": {"dropout": 0},
    "relational": {"dropout": 0},
}


def upgraded(config: Json) -> Json:
    """Format 1 did not say which kind of reader a run is, and held two settings of the machine."""
    if "kind" in config.get("model", {}):
        return config
    config = deepcopy(config)
    model = config.setdefault("model", {})
    model["kind"] = "counting" if "baseline" in model else "neural"
    if model.get("encoder", {}).get("_target_") == _BERT_THEN:
        model["kind"], model["encoder"]["_target_"] = "bert", _BERT_NOW
    for key in ("threads", "xla"):
        config.get("training", {}).pop(key, None)
    return config


def holds_its_name(stored: Named, name: str) -> bool:
    """False if its settings have been edited, or its file has been renamed."""
    if stored.name is None:
        return name in _possible_names(stored)
    return stored.name == name and stored.checksum == checksum(name, stored)


def _possible_names(stored: Identity) -> tuple[str, str]:
    """What formats 2 and 1 called a run with this content."""
    return canonical_hash(replace(stored, config=upgraded(stored.config))), _as_written(stored)


def unfinished_names(identity: Identity, training: Training) -> tuple[str, str]:
    """What they would have called today's run. A checkpoint holds no settings, so the name of its
    folder is all that tells it.
    """
    first = replace(identity, config=_in_format_1(identity.config, training))
    return canonical_hash(identity), _as_written(first)


def _as_written(identity: Identity) -> str:
    return hashed(identity.method, identity.config, identity.data, identity.seed)


def _in_format_1(today: Json, training: Training) -> Json:
    config = without_implied_settings(change_parts(today, _without_later_arguments))
    model = config.setdefault("model", {})
    for name, keys in _ALWAYS_WRITTEN.items():
        source, target = (today["model"], model) if name == "embedding" else (today, config)
        target.setdefault(name, {}).update({key: source[name][key] for key in keys})
    config["training"]["threads"] = training.threads or 1
    if training.xla is not None:
        config["training"]["xla"] = training.xla
    if model.pop("kind", None) == "bert":
        model["encoder"]["_target_"] = _BERT_THEN
    return config


def _without_later_arguments(part: Json) -> Json:
    left_out = _LEFT_OUT.get(function_name(part["_target_"]), {})
    return {name: value for name, value in part.items() if value != left_out.get(name, ...)}
