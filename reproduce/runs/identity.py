"""A run's identity in one canonical form, so that two ways of writing it compare equal.

The form does not depend on today's defaults, but on implied.yaml, which only ever grows.
"""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from reproduce.common.json_files import Json
from reproduce.config.folders import read_yaml
from reproduce.config.parts import function_name
from reproduce.readers.info import Identity

_SECTIONS = ("dataset", "model", "embedding", "training")  # any other dict is a single value


def canonical_config(identity: Identity) -> Json:
    """Without what goes without saying, and with each function's name but not its module."""
    return _canonical(change_parts(identity.config, _without_implied_arguments), identity)


def _canonical(config: Json, identity: Identity) -> Json:
    canonical: Json = change_parts(without_implied_settings(config), _without_module)
    if "preset" in identity.data:  # a folder, which its digest stands for
        canonical["model"]["encoder"].pop("preset", None)
    return canonical


def hashed(*content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def canonical_hash(identity: Identity) -> str:
    return hashed(identity.method, canonical_config(identity), identity.data, identity.seed)


def hashes_without_functions(identity: Identity) -> set[str]:
    """Two runs share one of these if they differ only in what their encoders and heads are called.

    A renamed function has no implied arguments, so they are also compared as they are written.
    """
    found = set()
    for arguments in (change_parts(identity.config, _without_implied_arguments), identity.config):
        config = _canonical(arguments, identity)
        for name in ("encoder", "head"):
            config.get("model", {}).get(name, {}).pop("_target_", None)
        found.add(hashed(identity.method, config, identity.data, identity.seed))
    return found


def checksum(name: str, identity: Identity) -> str:
    """Of the identity as it is written, so that it can be checked without knowing any default."""
    return hashed(name, identity.method, identity.config, identity.data, identity.seed)


def without_implied_settings(config: Json, implied: Json | None = None) -> Json:
    """A switch that is off is the same as one that is unset."""
    implied = _implied()["settings"] if implied is None else implied
    kept = {}
    for key, value in config.items():
        if key in _SECTIONS:
            value = without_implied_settings(value, implied.get(key, {}))
            is_implied = not value
        elif key in implied:
            is_implied = value == implied[key]
        else:
            is_implied = not value
        if not is_implied:
            kept[key] = value
    return kept


def change_parts(tree: Any, change: Callable[[Json], Json]) -> Any:
    """A copy of the tree, in which `change` is applied to each dict that has a `_target_`."""
    if not isinstance(tree, dict):
        return tree
    copy = {key: change_parts(value, change) for key, value in tree.items()}
    return change(copy) if "_target_" in copy else copy


def _without_implied_arguments(part: Json) -> Json:
    if not part["_target_"].startswith("reproduce."):
        return part
    implied = _implied()["arguments"].get(function_name(part["_target_"]), {})
    return {
        name: value for name, value in part.items() if name not in implied or value != implied[name]
    }


def _without_module(part: Json) -> Json:
    return part | {"_target_": function_name(part["_target_"])}


@cache
def _implied() -> Json:
    return dict(read_yaml(Path(__file__).with_name("implied.yaml")))
