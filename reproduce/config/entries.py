"""Settings that follow from others: `for_dataset`, `for_family`, and a function's arguments.

A defaults list can choose by a group's option, but not by a value such as `dataset.name`. So these
entries are looked up first and put into Hydra's `ConfigStore`, where conf/config.yaml names them.
"""

from collections.abc import Callable, Sequence

from hydra.core.config_store import ConfigStore

from reproduce.common.errors import unknown
from reproduce.common.json_files import Json
from reproduce.config import parts
from reproduce.config.folders import CONF, group
from reproduce.config.overrides import chooses_a_file, has_key, key_of

NO_ENTRIES: Json = {"arguments": {}, "model_for_dataset": {}, "for_dataset": {}, "for_family": {}}
_PLAIN_MODEL = "model=cas_avg"  # it has no `for_dataset` of its own

# Gives the content of the files that some overrides choose, without entries.
LookUp = Callable[[tuple[str, ...]], Json]


def store(entries: Json) -> None:
    for name, content in entries.items():
        ConfigStore.instance().store(name, content, group="chosen", package="_global_")


def entries_for(overrides: Sequence[str], look_up: LookUp) -> Json:
    """The reader and the data are looked up apart, so that a table's cells share their look-ups."""
    choices = [_as_choice(override) for override in overrides if _chooses(override)]
    reader = look_up(_without(choices, "dataset"))
    data = look_up((*_without(choices, "model", "optimizer"), _PLAIN_MODEL))
    dataset, family = data["dataset"].get("name"), reader["model"].get("family")

    def model_alone() -> Json:
        return look_up((f"model='{reader['hydra']['runtime']['choices']['model']}'",))

    if has_key(overrides, "model.family") and family is not None:
        families = {*group("family", [CONF]), *reader["for_family"]}
        if family not in families and family != model_alone()["model"].get("family"):
            raise unknown("model.family", str(family), families)

    entries = {
        "arguments": _arguments(reader["model"]),
        "model_for_dataset": {},
        "for_dataset": _entry(data, "for_dataset", dataset),
        "for_family": _entry(reader, "for_family", family),
    }
    if _entry(reader, "for_dataset", dataset):
        entries["model_for_dataset"] = _entry(model_alone(), "for_dataset", dataset)
    chose_optimizer = has_key(overrides, "optimizer") or (
        has_key(overrides, "experiment") and _optimizer(reader) != _optimizer(model_alone())
    )
    if chose_optimizer:
        for entry in entries.values():
            entry.pop("optimizer", None)
    return entries


def _chooses(override: str) -> bool:
    """Whether it may change which entries apply."""
    key = key_of(override)
    if key.startswith("hydra"):
        return False
    names_an_entry = key in ("dataset.name", "model.family") or key.endswith("._target_")
    return names_an_entry or chooses_a_file(override)


def _as_choice(override: str) -> str:
    """A look-up has no schema, so a key may be new to it."""
    if chooses_a_file(override) or override.startswith("~"):
        return override
    return "++" + override.lstrip("+")


def _without(choices: Sequence[str], *sections: str) -> tuple[str, ...]:
    return tuple(choice for choice in choices if key_of(choice).split(".")[0] not in sections)


def _entry(config: Json, section: str, name: str | None) -> Json:
    entries = config.get(section) or {}
    return dict(entries.get(name) or {})


def _optimizer(config: Json) -> str:
    return str(config["hydra"]["runtime"]["choices"]["optimizer"])


def _arguments(model: Json) -> Json:
    """They go by the function, so a user's own head inherits none of the defaults of ours."""
    arguments = {}
    for name in ("encoder", "head"):
        target = str((model.get(name) or {}).get("_target_"))
        arguments[name] = parts.default_arguments(target) or {}
    return {"model": arguments}
