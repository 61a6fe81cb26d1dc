"""Settings that follow from others: the entries of `for_dataset` and `for_family`.

A defaults list can choose by a group's option, but not by a value such as `dataset.name`. So the
entries are read from the files that Hydra is about to compose, and put into its `ConfigStore`,
where conf/config.yaml names them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra.types import RunMode
from omegaconf import OmegaConf

from reproduce.common.errors import unknown
from reproduce.common.json_files import Json
from reproduce.config.checks import flatten
from reproduce.config.folders import CONF, group, read_yaml
from reproduce.config.overrides import chooses_a_file, has_key, key_of, parsed
from reproduce.config.parts import argument_names
from reproduce.config.session import WHOLE

_ENTRIES = ("model_for_dataset", "for_dataset", "for_family")
_AFTER_THE_MODEL = "chosen/model_for_dataset"
_PART_GROUPS = ("model/encoder", "model/head", "optimizer")
_INHERITED = "_inherited_"  # an option of each of those groups, in the store


@dataclass(frozen=True)
class File:
    name: str  # as the defaults list has it
    content: Json  # where its package puts it
    is_before_the_profile: bool


def prepare(hydra: Any, folders: Sequence[Path], overrides: Sequence[str]) -> list[str]:
    """Store the entries that apply, and return the overrides to compose with."""
    for name in _ENTRIES:
        _store(name, [])
    files = _files(hydra, folders, overrides)
    contents = [file.content for file in files]
    dataset = _last("dataset.name", contents, overrides)
    family = _last("model.family", contents, overrides)
    if has_key(overrides, "model.family"):
        _require_known(family, contents)

    of_model = [file.content for file in files if file.is_before_the_profile]
    of_profile = [file.content for file in files if not file.is_before_the_profile]
    entries = {
        "model_for_dataset": _entries(of_model, "for_dataset", dataset),
        "for_dataset": _entries(of_profile, "for_dataset", dataset),
        "for_family": _entries(contents, "for_family", family),
    }
    every_entry = [entry for some in entries.values() for entry in some]
    choices = _optimizer_of(every_entry, files, overrides)
    for name, some in entries.items():
        _store(name, some)
    if choices:
        files = _files(hydra, folders, [*overrides, *choices])
    return [*overrides, *choices, *_for_replaced_functions(files, every_entry, overrides)]


def _files(hydra: Any, folders: Sequence[Path], overrides: Sequence[str]) -> list[File]:
    """In the order of composing. Hydra's own configs and ours in its store are no files."""
    choices = [*filter(chooses_a_file, overrides), "~sources"]  # large, and without entries
    defaults = hydra.config_loader.compute_defaults_list(WHOLE, choices, RunMode.RUN).defaults
    files, is_before_the_profile = [], True
    for default in defaults:
        is_before_the_profile &= default.config_path != _AFTER_THE_MODEL
        name = default.config_path.removesuffix(".yaml")
        paths = [path for folder in folders if (path := folder / f"{name}.yaml").is_file()]
        if not paths:
            continue
        content = read_yaml(paths[-1])
        for key in reversed(default.package.split(".")) if default.package else ():
            content = {key: content}
        files.append(File(name, content, is_before_the_profile))
    return files


def _last(key: str, contents: Sequence[Json], overrides: Sequence[str]) -> Any:
    """The value that the key is given last."""
    value = None
    for content in contents:
        value = dict(flatten(content)).get(key, value)
    for override in overrides:
        if key_of(override) == key:
            value = parsed(override).value()
    return value


def _require_known(family: str | None, contents: Sequence[Json]) -> None:
    families = {*group("family", [CONF]), _last("model.family", contents, ())}
    for content in contents:
        families.update(content.get("for_family") or {})
    if family is not None and family not in families:
        raise unknown("model.family", str(family), filter(None, families))


def _entries(contents: Sequence[Json], section: str, name: str | None) -> list[Json]:
    found = ((content.get(section) or {}).get(name) for content in contents)
    return [dict(entry) for entry in found if entry]


def _store(name: str, entries: Sequence[Json]) -> None:
    merged = OmegaConf.merge({}, *entries)
    ConfigStore.instance().store(name, merged, group="chosen", package="_global_")


def _optimizer_of(
    entries: list[Json], files: Sequence[File], overrides: Sequence[str]
) -> list[str]:
    """The override for an entry's `optimizer: NAME`, which is taken out of it. The entries leave
    the optimiser alone if the user or an experiment has chosen one.
    """
    is_chosen = has_key(overrides, "optimizer") or any(
        "override /optimizer" in default
        for file in files
        if file.name.startswith("experiment/")
        for default in file.content.get("defaults", ())
    )
    choices = []
    for entry in entries:
        if is_chosen:
            entry.pop("optimizer", None)
        elif isinstance(entry.get("optimizer"), str):
            choices = [f"optimizer={entry.pop('optimizer')}"]
    return choices


def _for_replaced_functions(
    files: Sequence[File], entries: Sequence[Json], overrides: Sequence[str]
) -> list[str]:
    """Where `_target_` is not that of its group's file, only the arguments that it takes stay."""
    contents, choices = [*(file.content for file in files), *entries], []
    for name in _PART_GROUPS:
        prefix = f"{name.replace('/', '.')}."
        of_group = [file.content for file in files if file.name.startswith(f"{name}/")]
        target = _last(f"{prefix}_target_", contents, overrides)
        if of_group and target != _last(f"{prefix}_target_", of_group, ()):
            values = {key: value for content in of_group for key, value in flatten(content)}
            taken = [key for key in argument_names(str(target)) if prefix + key in values]
            inherited = {key: values[prefix + key] for key in taken}
            ConfigStore.instance().store(_INHERITED, inherited, group=name)
            choices.append(f"{name}={_INHERITED}")
    return choices
