"""A run's name: that of the stored run with its identity, or else the hash of that identity."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.readers.info import ABOUT, Identity, Named
from reproduce.runs.identity.settings import hash_without_code, identity_hash
from reproduce.runs.stored import folder


@dataclass(frozen=True)
class Stored:
    """A record, a finished run or a started one."""

    path: Path
    run: Named
    identity_hash: str
    hash_without_code: str


def name_and_folder(identity: Identity, records: Path, runs: Path) -> tuple[str, Path]:
    """Earlier releases gave one name to runs of different code. So a record may lend its name to
    a run whose folder is another's, and a folder may bear the name of another's record.
    """
    wanted, stored = identity_hash(identity), list(_stored(records, runs))
    same = [one for one in stored if one.identity_hash == wanted]
    recorded = [one.run.name for one in same if one.path.parent == records]
    in_folders = [one.run.name for one in same if one.path.parent != records]
    with_both = [name for name in recorded if name in in_folders]
    unrecorded = [name for name in in_folders if not (records / f"{name}.json").exists()]
    name = [*with_both, *recorded, *unrecorded, wanted][0]
    is_anothers = name not in (wanted, *in_folders) and any((runs / name).glob("[!.]*"))
    return name, runs / (f"{name}-{wanted}" if is_anothers else name)


def of_other_code(identity: Identity, records: Path, runs: Path) -> list[Named]:
    """The stored runs that differ from this one in their code alone."""
    whole, without_code = identity_hash(identity), hash_without_code(identity)
    alike = (one for one in _stored(records, runs) if one.hash_without_code == without_code)
    return [one.run for one in alike if one.identity_hash != whole]


def _stored(records: Path, runs: Path) -> Iterator[Stored]:
    files = [(path, "record", path.stem) for path in sorted(records.glob("[!.]*.json"))]
    for file, kind in ((ABOUT, "run"), (folder.STARTED, "start")):
        files += [(path, kind, path.parent.name) for path in sorted(runs.glob(f"*/{file}"))]
    for path, kind, name in files:
        try:
            found = _read(path, kind, name, path.stat().st_mtime_ns)
        except FileNotFoundError:  # a run has just finished
            continue
        if found:
            yield found


@cache
def _read(path: Path, kind: str, name: str, changed_at: int) -> Stored | None:
    try:
        run = folder.read(path, kind, Named, name)
    except InputError:
        return None
    if not folder.holds_its_name(run, name):
        return None
    return Stored(path, run, identity_hash(run), hash_without_code(run))
