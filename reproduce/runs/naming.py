"""A run's name. A stored run with the same identity and behaviour lends its own. Any other run gets
a new one, which is stored with it and never worked out again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from reproduce.common import json_files
from reproduce.common.errors import InputError
from reproduce.config.schema import Settings
from reproduce.readers.info import ABOUT, Identity, Named, Trained
from reproduce.runs import migration, own_code
from reproduce.runs.behaviour import Behaviour
from reproduce.runs.identity import canonical_hash, hashed, hashes_without_functions
from reproduce.training.schedule import Schedule

STARTED = "started.json"  # in the folder of an unfinished run: its name, identity and fingerprint


@dataclass(kw_only=True)
class _Content(Trained, Named):
    """What is read of a record, a run, or a run's start."""


@dataclass(frozen=True)
class _Stored:
    name: str
    content: _Content
    whole_hash: str
    hashes_without_functions: set[str]


def name_for(identity: Identity, behaviour: Behaviour, settings: Settings, records: Path) -> str:
    runs = Path(settings.runs_dir).absolute()
    stored = list(_stored(records, runs))
    # A run that has both a record and a folder comes first.
    stored.sort(key=lambda one: not (runs / one.name).exists())
    stored.sort(key=lambda one: not (records / f"{one.name}.json").exists())
    name = _with_fingerprint(stored, identity, behaviour)
    name = name or _without_fingerprint(stored, identity, behaviour, settings)
    if name:
        return name
    name = hashed(canonical_hash(identity), behaviour.source)
    taken = {one.name for one in stored}
    while name in taken:  # by a run that started just after an edit
        name = hashed(name)
    return name


def _with_fingerprint(
    stored: list[_Stored], identity: Identity, behaviour: Behaviour
) -> str | None:
    whole, without_functions = canonical_hash(identity), hashes_without_functions(identity)
    to_probe = []
    for one in stored:
        fingerprint = one.content.fingerprint
        if not fingerprint or one.hashes_without_functions.isdisjoint(without_functions):
            continue
        if not behaviour.has_source_of(fingerprint):
            to_probe.append((one.name, fingerprint))
        elif one.whole_hash == whole:
            return one.name
    for name, fingerprint in to_probe:
        if behaviour.acts_like(fingerprint):
            return name
    return None


def _without_fingerprint(
    stored: list[_Stored], identity: Identity, behaviour: Behaviour, settings: Settings
) -> str | None:
    """A run of format 1 or 2, whose identity holds the digests of the user's code."""
    earlier = replace(identity, data=identity.data | own_code.text_digests(settings))
    whole = canonical_hash(earlier)
    names = [
        one.name
        for one in stored
        if not one.content.fingerprint
        and one.whole_hash == whole
        and not _skipped_its_restarts(one.content, settings)
    ]
    if "training" in identity.config:
        known = {one.name for one in stored}
        for name in migration.unfinished_names(earlier, settings.training):
            if name not in known and Path(settings.runs_dir, name).exists():
                names.append(name)
    return names[0] if names and behaviour.acts_like_earlier_release() else None


def _skipped_its_restarts(run: Trained, settings: Settings) -> bool:
    """Up to format 2, stopping early ended the whole run."""
    if not (settings.training.restarts and run.training and run.curve):
        return False
    return not Schedule(settings.training, run.training.questions).finished(run.curve)


def _stored(records: Path, runs: Path) -> Iterator[_Stored]:
    files = [(path, "record", path.stem) for path in sorted(records.glob("[!.]*.json"))]
    for file, kind in ((ABOUT, "run"), (STARTED, "start")):
        files += [(path, kind, path.parent.name) for path in sorted(runs.glob(f"*/{file}"))]
    for path, kind, name in files:
        try:
            found = _read(path, kind, name, path.stat().st_mtime_ns)
        except FileNotFoundError:  # a run has just finished
            continue
        if found:
            yield found


@cache
def _read(path: Path, kind: str, name: str, changed_at: int) -> _Stored | None:
    try:
        content = json_files.read(path, kind, _Content)
    except InputError:
        return None
    if not migration.holds_its_name(content, name):
        return None
    today = replace(content, config=migration.upgraded(content.config))
    return _Stored(name, content, canonical_hash(today), hashes_without_functions(today))
