"""Our code that computes, as a run's identity holds it.

released.json has a digest of each of its files, and a method number for each reader. `make renew`
renews that file, and keeps a reader's number only if its pinned figures hold.
"""

import json
from functools import cache
from pathlib import Path

from reproduce.common.digests import hashed, source_digests
from reproduce.common.json_files import Json
from reproduce.config.parts import function_name

RELEASED = Path(__file__).with_name("released.json")
# The other packages print, or make settings and questions, which the identity holds themselves.
COMPUTING = ("common", "datasets", "models", "readers", "runs", "training")
WHOLE = "reproduce"  # in an identity's code: the digest of all those files together


def edits() -> dict[str, str]:
    """The digest of each file that is not as it was released. Empty if there is none."""
    now, then = source_digests(*COMPUTING), _released()["files"]
    edited = {
        path: now.get(path, "") for path in sorted(now | then) if now.get(path) != then.get(path)
    }
    return edited | {WHOLE: hashed(now)} if edited else {}


def method(config: Json, has_own_code: bool) -> int:
    """A reader that has no pinned figures may use any of our code, and takes the latest number."""
    methods: dict[str, int] = _released()["methods"]
    latest = max(methods.values())
    return latest if has_own_code else methods.get(reader_of(config), latest)


def reader_of(config: Json) -> str:
    model = config["model"]
    if model.get("encoder"):
        return " + ".join(function_name(model[part]["_target_"]) for part in ("encoder", "head"))
    return str(model.get("baseline") or model["kind"])


@cache
def _released() -> Json:
    return dict(json.loads(RELEASED.read_bytes()))
