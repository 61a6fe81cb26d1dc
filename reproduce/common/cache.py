"""The cache folder, and facts that are slow to work out."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from reproduce.common.digests import stamp
from reproduce.common.writing import replacing

_in_memory: dict[str, Any] = {}


def default_data_dir() -> str:
    return os.environ.get("REPRODUCE_DATA") or platformdirs.user_cache_dir("cloze-reproduce")


def remembered(fact: str, path: Path, work_out: Callable[[Path], Any]) -> Any:
    """`work_out(path)`, which is called again only once that file or folder has changed."""
    key = hashlib.sha256(json.dumps([fact, stamp(path)]).encode()).hexdigest()[:16]
    if key not in _in_memory:
        known = recalled(key)
        _in_memory[key] = work_out(path) if known is None else known
        if known is None:
            keep(key, _in_memory[key])
    return _in_memory[key]


def recalled(key: str) -> Any:
    """None if nothing is kept."""
    try:
        return msgspec.json.decode(_place(key).read_bytes())
    except (OSError, msgspec.DecodeError):
        return None


def keep(key: str, fact: Any) -> None:
    """With a cache that cannot be written, each process works the fact out for itself."""
    with suppress(OSError), replacing(_place(key)) as scratch:
        scratch.write_bytes(msgspec.json.encode(fact))


def _place(key: str) -> Path:
    return Path(default_data_dir()).expanduser() / "prepared" / "facts" / f"{key}.json"
