"""Nested dicts to dataclasses, with an error in plain words for each wrong key or value."""

from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from reproduce.common.errors import InputError, unknown
from reproduce.common.json_files import Json

_IN_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def flatten(tree: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested dict as (dotted key, value) pairs."""
    for key, value in tree.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def hints(section: type) -> dict[str, Any]:
    return get_type_hints(section, include_extras=True)


def typed(value: Any, hint: Any, key: str = "") -> Any:
    """`value` as the type `hint`. `key` is where it stands, for the error."""
    prefix = f"{key}." if key else ""
    section = _dataclass_in(hint)
    if section and isinstance(value, dict):
        return _as_dataclass(value, section, prefix)
    if section and value is not None:
        raise InputError(f"{key or 'The file'} holds keys with values, and cannot be {value!r}.")
    if get_origin(hint) is dict and isinstance(value, dict):
        _, entry = get_args(hint)
        return {str(name): typed(item, entry, f"{prefix}{name}") for name, item in value.items()}
    if get_origin(hint) is list and isinstance(value, list) and is_dataclass(get_args(hint)[0]):
        return [typed(item, get_args(hint)[0], f"{key}[{at}]") for at, item in enumerate(value)]
    if type(value) in (int, float) and hint in (str, str | None):
        return str(value)
    try:
        return msgspec.convert(value, hint, strict=False)
    except msgspec.ValidationError as error:
        raise _wrong_value(value, hint, key, error) from None


def _as_dataclass(values: Json, section: Any, prefix: str) -> Any:
    known = hints(section)
    for name in values:
        if name not in known:
            raise unknown("setting", f"{prefix}{name}", [prefix + other for other in known])
    for field in fields(section):
        has_default = field.default is not MISSING or field.default_factory is not MISSING
        if not has_default and field.name not in values:
            raise InputError(f"{prefix}{field.name} is missing.")
    return section(**{name: typed(values[name], known[name], prefix + name) for name in values})


def _wrong_value(value: Any, hint: Any, key: str, error: Exception) -> InputError:
    within = list(_types_within(hint))
    limits = [one for one in within if isinstance(one, msgspec.Meta)]
    choices = [one.examples for one in limits if one.examples]
    choices += [list(get_args(one)) for one in within if get_origin(one) is Literal]
    if choices:
        return unknown(f"value for {key}", str(value), choices[0])
    wanted = [one.description for one in limits if one.description]
    wanted += [words for kind, words in _IN_WORDS.items() if kind in within]
    is_container = any(get_origin(one) in (list, dict) for one in within)
    if is_container or not wanted:
        return InputError(f"{key} is wrong: {error}.")
    return InputError(f"{key} must be {wanted[0]}, not {value!r}.")


def _types_within(hint: Any) -> Iterator[Any]:
    yield hint
    for inner in get_args(hint):
        yield from _types_within(inner)


def _dataclass_in(hint: Any) -> Any:
    """The dataclass that `hint` is, or may be."""
    is_union = get_origin(hint) not in (None, dict, list)
    for option in get_args(hint) if is_union else [hint]:
        if is_dataclass(option):
            return option
    return None
