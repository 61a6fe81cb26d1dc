"""Short names for the contents of files, to tell when they have changed."""

import hashlib
import time
import uuid
from pathlib import Path

import reproduce
from reproduce.common.archives import split_archive


def stamp(path: Path) -> list[object]:
    """What changes when the file or folder at `path` does, found without reading it."""
    outer, member = split_archive(path)
    size = latest = 0
    for entry in outer.rglob("*") if outer.is_dir() else [outer]:
        status = entry.stat()
        size += status.st_size
        latest = max(latest, status.st_mtime_ns, status.st_ctime_ns)
    return [str(outer.resolve()), member, size, latest]


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def folder_digest(folder: Path) -> str:
    """Of the names and contents of a folder's files, hidden ones aside."""
    inside = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    shown = (path for path in inside if not any(part.startswith(".") for part in path.parts))
    listing = "".join(f"{path} {digest(folder / path)}\n" for path in shown)
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def source_digest(*names: str) -> str:
    """Of some of this package's modules and folders, as they are on disk.

    If one has been edited since the package was imported, nothing tells which code would run. The
    digest is then one that matches no other.
    """
    package = Path(reproduce.__file__).parent
    files = []
    for name in names:
        place = package / name
        files += sorted(place.rglob("*.py")) if place.is_dir() else [place]
    if any(reproduce.IMPORTED_AT < file.stat().st_mtime <= time.time() for file in files):
        return uuid.uuid4().hex[:16]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
