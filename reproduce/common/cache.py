"""The cache folder, and facts about large files that are slow to work out."""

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
        stored = Path(default_data_dir()).expanduser() / "prepared" / "facts" / f"{key}.json"
        try:
            _in_memory[key] = msgspec.json.decode(stored.read_bytes())
        except (OSError, msgspec.DecodeError):
            _in_memory[key] = work_out(path)
            # With a cache that cannot be written, each process works the fact out for itself.
            with suppress(OSError), replacing(stored) as scratch:
                scratch.write_bytes(msgspec.json.encode(_in_memory[key]))
    return _in_memory[key]
