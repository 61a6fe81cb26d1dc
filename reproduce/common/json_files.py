"""The JSON files that outlive a command, as dataclasses. Each says its format and version."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reproduce.common.errors import InputError
from reproduce.common.writing import write_text

# A released version must stay readable, and keeps a sample in tests/stored.
VERSIONS = {"run": 4, "record": 4, "start": 2, "set": 2, "table": 3, "build": 1}
Json = dict[str, Any]
T = TypeVar("T")


def plain(value: Any) -> Any:
    """Dataclasses as JSON data. A field that defaults to None is left out while it is None."""
    if is_dataclass(value):
        content = {}
        for field in fields(value):
            item = getattr(value, field.name)
            if item is not None or field.default is not None:
                content[field.name] = plain(item)
        return content
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def write(path: Path, kind: str, content: object) -> None:
    stamped = {"format": kind, "version": VERSIONS[kind], **plain(content)}
    write_text(path, json.dumps(stamped, ensure_ascii=False, indent=1) + "\n")


def read(path: Path, kind: str, shape: type[T], upgrade: Callable[[Json], Json] = dict) -> T:
    """`upgrade` turns the content of an earlier version into today's."""
    text = path.read_bytes()
    try:
        content: Json = json.loads(text)
        found, version = content.pop("format"), int(content.pop("version"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged: it is not a {kind} file ({error}).") from None
    if found != kind:
        raise InputError(f"{path} is a {found} file, not a {kind} file.")
    if version > VERSIONS[kind]:
        raise InputError(
            f"{path} has format version {version}. Upgrade cloze-reproduce to read it."
        )
    try:
        return msgspec.convert(upgrade(content) if version < VERSIONS[kind] else content, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is damaged: {error}.") from None
