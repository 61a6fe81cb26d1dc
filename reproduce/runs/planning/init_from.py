"""`init_from`: a run that starts from the weights and words of a finished one."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import has_key, written
from reproduce.config.schema import Embedding, Settings
from reproduce.datasets.text.tokeniser import PUBLISHED
from reproduce.readers.info import RunInfo
from reproduce.runs.stored.folder import located, read_info
from reproduce.training.trainer import Pretrained

# What another model than the run's own takes over from it.
_SIZES = re.compile(
    r"dataset\..*|.*\.(size|characters|hidden|units|hops|\w+scale|fold_case|vectors\.\w+)"
)


def like_its_start(composer: Composer, overrides: Sequence[str]) -> list[str]:
    """The overrides, after those that give a run the model, sizes and words of its `init_from`.

    Only plain values are taken from the saved run, and nothing that names code.
    """
    start = composer.settings(overrides).init_from if has_key(overrides, "init_from") else None
    if not start:
        return list(overrides)
    info = _trained(Path(start))
    if info.dataset == "files" and not has_key(overrides, "dataset"):
        raise InputError(f"{start} learned from your own files. Name the next ones with --train.")
    groups = {"model": info.model, "dataset": info.dataset, "profile": info.origin.profile}
    chosen = [written(key, name) for key, name in groups.items() if not has_key(overrides, key)]

    settings = composer.settings([*chosen, *overrides])
    now, is_same_model = dict(flatten(asdict(settings))), settings.model.name == info.model
    taken = [
        written(key, value)
        for key, value in _settings_of(info, settings).items()
        if now.get(key) != value and (is_same_model or _SIZES.fullmatch(key))
    ]
    return [*chosen, *taken, *overrides]


def first_weights(settings: Settings, pretrained: Pretrained | None) -> str:
    """Their digest. Refuses a start whose rows would mean other words, or other vectors."""
    info = _trained(Path(str(settings.init_from)))
    words = info.config["dataset"]
    differing = []
    if words["lowercase"] != settings.dataset.lowercase:
        differing.append("dataset.lowercase")
    if ("shortlist" in words) != (settings.dataset.shortlist is not None):
        differing.append("dataset.shortlist")
    if info.vectors and not (pretrained and pretrained.digest == info.vectors.digest):
        differing.append("word vectors")
    if differing:
        raise InputError(f"This run and {settings.init_from} differ in their {differing[0]}.")
    return str(info.weights)


def _trained(folder: Path) -> RunInfo:
    info = read_info(located(folder))
    if not info.weights:
        raise InputError(f"{folder} is a {info.model} run, and has no weights to start from.")
    return info


def _settings_of(info: RunInfo, settings: Settings) -> Json:
    """By dotted key: those of the saved run that say what its weights mean."""
    saved = info.config["model"]
    model = {"embedding": _embedding_of(info)}
    for name in ("encoder", "head"):
        if saved[name]["_target_"] == getattr(settings.model, name).get("_target_"):
            model[name] = _plain_arguments(saved[name])
    dataset = {key: info.config["dataset"].get(key) for key in ("lowercase", "shortlist")}
    if info.tokeniser and PUBLISHED.fullmatch(info.tokeniser):
        dataset["segmenter"] = info.tokeniser
    flat = flatten({"model": model, "dataset": dataset})
    return {key: value for key, value in flat if value != {}}


def _embedding_of(info: RunInfo) -> Json:
    saved, vectors = info.config["model"]["embedding"], info.vectors
    embedding = {key: saved.get(key, unset) for key, unset in asdict(Embedding()).items()}
    if vectors:
        embedding["vectors"] = {"path": vectors.path, "spacy": vectors.spacy}
    else:
        embedding["vectors"] = {"source": None, "spacy": None}
        del embedding["rescale"], embedding["match_scale"]
    if not vectors or vectors.spacy or info.config["dataset"]["lowercase"]:
        del embedding["fold_case"]
    return embedding


def _plain_arguments(part: Json) -> Json:
    """Not `_target_`, nor BERT's `preset`: both choose code."""
    return {
        name: value
        for name, value in part.items()
        if isinstance(value, int | float | str) and re.fullmatch(r"(?!preset)[a-z]\w*", name)
    }
