"""All that opens runs and records of formats 1 to 3. Their files are never changed."""

import hashlib
import shlex
from copy import deepcopy

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reproduce.common.digests import hashed
from reproduce.common.json_files import Json
from reproduce.config.parts import function_name, is_users
from reproduce.datasets.text.shared import are_in
from reproduce.datasets.token_store import Ints, Store
from reproduce.readers.info import Identity
from reproduce.runs.identity.settings import canonical_config, change_parts, checksum

UNKNOWN_CODE = {"unknown": ""}  # equal to no code of today's, so such a run is never reused
SEEN_BY_TOKENS = "seen.npy"
_RELEASES = ("206478fd3f03", "2734e967a954", "bac5c4cc6c4e")  # the commits of formats 1, 2 and 3
_RELEASED_SOURCE = "16c251513781cbb8"  # what the last wrote as the source of a fingerprint
_BERT_THEN, _BERT_NOW = "reproduce.models._bert.encoder", "reproduce.models.bert.bert_encoder"


def upgraded(old: Json, name: str) -> Json:
    """A run, a record or a run's start. `name` is that of its file or folder."""
    try:
        return _upgraded(old, name)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise msgspec.ValidationError(repr(error)) from None


def _upgraded(old: Json, name: str) -> Json:
    name = old.get("name", name)
    new = old | {"name": name, "config": _with_a_kind(old["config"])}
    if "shortlist" in old["config"].get("dataset", {}):
        new["unknown_symbols"] = True
    if "origin" in old:
        new["origin"] = old["origin"] | _given_in(old["origin"]["command"])
    new["code"] = {} if _is_of_released_code(new) and not _has_a_fault(new) else UNKNOWN_CODE
    is_unedited = _holds_its_name(old, name)
    new["checksum"] = checksum(name, msgspec.convert(new, Identity)) if is_unedited else ""
    return new


def _with_a_kind(config: Json) -> Json:
    """Format 1 did not say which kind of reader a run is, and held two settings of the machine."""
    if "kind" in config.get("model", {}):
        return config
    config = deepcopy(config)
    model = config.setdefault("model", {})
    model["kind"] = "counting" if "baseline" in model else "neural"
    if model.get("encoder", {}).get("_target_") == _BERT_THEN:
        model["kind"], model["encoder"]["_target_"] = "bert", _BERT_NOW
    for key in ("threads", "xla"):
        config.get("training", {}).pop(key, None)
    return config


def _given_in(command: str) -> Json:
    """The profile and the overrides were kept only in the command."""
    overrides = [word for word in shlex.split(command) if "=" in word]
    given = dict(override.split("=", 1) for override in overrides)
    return {"profile": given.get("profile", "paper"), "overrides": overrides}


def _is_of_released_code(run: Json) -> bool:
    """A commit that had edits is written with `-dirty`. Outside a checkout there is no commit."""
    commit = run.get("origin", {}).get("commit")
    source = run.get("fingerprint", {}).get("source")
    if source:  # it has the digest of any code of the user's too
        return source == _RELEASED_SOURCE and not str(commit).endswith("-dirty")
    return commit in _RELEASES and not _names_own_code(run["config"])


def _names_own_code(config: Json) -> bool:
    model = config["model"]
    parts = [model.get("encoder"), model.get("head"), config.get("optimizer")]
    parts += model.get("loss", {}).values()
    return "." in model["kind"] or any(is_users(part["_target_"]) for part in parts if part)


def _has_a_fault(run: Json) -> bool:
    """Whether its settings meet one that today's code no longer has."""
    ignored_its_vectors = run.get("unknown_symbols") and "vectors" in run["data"]
    restarts = run["config"].get("training", {}).get("restarts")
    may_have_skipped_restarts = restarts and "fingerprint" not in run
    return bool(ignored_its_vectors or may_have_skipped_restarts)


def _holds_its_name(old: Json, name: str) -> bool:
    """Format 3 has a checksum. Before it, the name was a hash of the identity: as it was written
    in format 1, and in format 2 of its canonical form, without modules.
    """
    method, config, data, seed = (old[key] for key in ("method", "config", "data", "seed"))
    if "checksum" in old:
        return old["checksum"] == hashed(name, method, config, data, seed)
    canonical = change_parts(canonical_config(_with_a_kind(config), data), _without_module)
    return name in (hashed(method, config, data, seed), hashed(method, canonical, data, seed))


def _without_module(part: Json) -> Json:
    return part | {"_target_": function_name(part["_target_"])}


def upgrade_layer(layer: Json) -> None:
    """One of a saved model's. Up to format 2, the keyword of a mask was `real`."""
    if not str(layer.get("registered_name")).startswith("reproduce>"):
        return
    alone = "option_mask" if layer["class_name"] == "Infer" else "token_mask"
    for call in layer.get("inbound_nodes", []):
        arguments = call["kwargs"]
        for old in list(arguments):
            if old == "real":
                arguments[alone] = arguments.pop(old)
            elif old.endswith("_real"):
                arguments[old.removesuffix("_real") + "_mask"] = arguments.pop(old)


def seen_by_tokens(hashes: Ints, asked: Store) -> Ints:
    """For each question, whether a window of tokens around its blank is in a `seen.npy`.

    That file of format 3 may hold only a sample, and knows one spelling of its text.
    """
    digests = (hashlib.blake2b(word.lower().encode(), digest_size=8) for word in asked.words)
    codes = np.array([int.from_bytes(one.digest()) for one in digests], np.uint64)
    powers = np.array([pow(0x9E3779B97F4A7C15, at, 2**64) for at in range(20)], np.uint64)
    found = np.zeros(len(asked), bool)
    for index, answer in enumerate(asked.rows["answer"]):
        document, query, _ = asked.parts(index)
        ids = np.concatenate([document, query])
        blank, text = int((ids == 0).argmax()), codes[np.where(ids, ids, max(answer, 0))]
        padded = np.pad(text, (0, max(0, 20 - len(text))))
        around = sliding_window_view(padded, 20)[max(0, blank - 19) : blank + 1]
        keys = [*(around @ powers)]
        if blank >= len(document) and len(query) >= 10:
            start = max(len(document), min(blank + 6, len(text)) - 10)
            keys.append(text[start : start + 10] @ powers[:10])
        found[index] = are_in(np.array(keys), hashes).any()
    return found
