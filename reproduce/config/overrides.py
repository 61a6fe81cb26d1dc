"""Helpers for Hydra's `key=value` overrides, and writing one from a Python value."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from reproduce.common.errors import InputError
from reproduce.config.checks import flatten
from reproduce.config.schema import Settings

_VALUES = {one.name for one in fields(Settings)} - {"model", "dataset", "optimizer", "sources"}
# Text that Hydra reads as text without quotes.
_BARE_TEXT = re.compile(r"(?ai)(?!(null|true|false|inf|nan)$)[a-z][\w./-]*")


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def value_of(override: str) -> str:
    """As it is written."""
    return override.partition("=")[2]


def has_key(overrides: Iterable[str], key: str) -> bool:
    return key in map(key_of, overrides)


def chooses_a_file(override: str) -> bool:
    """Whether it picks an option of a config group, as `model=ga` does."""
    key = key_of(override)
    is_known_group = key in ("model", "dataset", "profile", "optimizer") or "/" in key
    return is_known_group or (override[0] in "+~" and "." not in key and key not in _VALUES)


def joined(overrides: Sequence[str]) -> list[str]:
    """Hydra takes one `+experiment`, so several become one list, in which a later file wins."""
    of_experiments = [override for override in overrides if key_of(override) == "experiment"]
    if len(of_experiments) < 2:
        return list(overrides)
    names: list[object] = []
    for override in of_experiments:
        value = parsed(override).value()
        names += value if isinstance(value, list) else [value]
    others = [override for override in overrides if override not in of_experiments]
    return [*others, written("+experiment", list(dict.fromkeys(names)))]


def names_a_path(key: str) -> bool:
    return key.endswith(("_dir", ".path")) or key == "init_from"


@cache
def parsed(override: str) -> Override:
    try:
        return OverridesParser.create().parse_overrides([override])[0]
    except HydraException:
        raise InputError(f"Cannot read '{override}'. A setting is written key=value.") from None


def written(key: str, value: object) -> str:
    """The override that sets a Python value. Text stays text, be it Chinese or bracketed."""
    return f"{key}={_in_grammar(value)}"


def with_value(override: str, value: object) -> str:
    """The override, with any `+` that it has, for another value."""
    return written(override.partition("=")[0], value)


def from_mapping(settings: Mapping[str, Any] | None) -> list[str]:
    overrides = []
    for key, value in flatten(settings or {}):
        if value and names_a_path(key):
            value = Path(value).expanduser()
        overrides.append(written(key, value))
    return overrides


def quote_paths(overrides: Sequence[str]) -> list[str]:
    """A path that is typed on the command line needs no quotes."""
    quoted = []
    for override in overrides:
        key, value = key_of(override), value_of(override)
        is_bare = value[:1] not in ("", "'", '"') and value != "null"
        if names_a_path(key) and is_bare:
            override = with_value(override, Path(value).expanduser())
        quoted.append(override)
    return quoted


def _in_grammar(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, list | tuple | range):
        return f"[{','.join(map(_in_grammar, value))}]"
    if not isinstance(value, str | PathLike):
        return str(value).lower()
    text = str(value)
    if _BARE_TEXT.fullmatch(text):
        return text
    without_interpolation = re.sub(r"(\\*)\$\{", r"\1\1\\${", text)
    return QuotedString(without_interpolation, Quote.single).with_quotes()
