"""Opening files, which may be compressed or inside an archive.

A path may lead through an archive, as in `cft.zip/cft/cft.test.human`. Members are streamed
and never unpacked, so no archive can write anywhere.
"""

import bz2
import gzip
import lzma
import os
import posixpath
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from reproduce.common.errors import InputError, MissingData

ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
COMPRESSED: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
LARGEST_WHOLE = 64_000_000  # bytes of a file that cannot be streamed
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)
# What zipfile raises besides, on damaged offsets, names and flags.
_ZIP_DAMAGE = (OSError, ValueError, RuntimeError)


def split_archive(path: Path) -> tuple[Path, str | None]:
    """The file on disk and the member inside it: None for a plain path, '' for a whole archive."""
    for outer in (path, *path.parents):
        if outer.name.lower().endswith(ARCHIVES) and outer.is_file():
            return outer, "/".join(path.relative_to(outer).parts)
    if not path.exists():
        raise MissingData(f"{path}: no such file or folder")
    return path, None


@contextmanager
def _intact(path: Path, *also: type[Exception]) -> Iterator[None]:
    damage = _DAMAGE + also
    try:
        yield
    except damage as error:
        raise InputError(
            f"{path} is cut off, damaged or not an archive. Delete it and fetch it again."
        ) from error


def members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Each plain file of an archive, in stored order. Read one before asking for the next."""
    with _intact(archive):
        if archive.suffix.lower() == ".zip":
            with (
                archive.open("rb") as file,
                _intact(archive, *_ZIP_DAMAGE),
                zipfile.ZipFile(file) as zipped,
            ):
                for name in zipped.namelist():
                    if not name.endswith("/"):
                        with zipped.open(name) as stream:
                            yield name, stream
            return
        with tarfile.open(archive) as tar:
            while entry := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # CNN has 380,000 entries
                if entry.isfile() and (content := tar.extractfile(entry)):
                    yield posixpath.normpath(entry.name), content


def in_any_folder(archive: Path, name: str) -> list[Path]:
    """The files of that name in an archive."""
    return [archive / inner for inner, _ in members(archive) if posixpath.basename(inner) == name]


def is_folder(path: Path) -> bool:
    """On disk or in an archive. An archive of one file stands for that file."""
    outer, member = split_archive(path)
    return path.is_dir() if member is None else _file_in(outer, member) is None


def _file_in(archive: Path, member: str) -> str | None:
    """The file that `member` stands for. None if it is a folder, or is not there."""
    visible = (name for name, _ in members(archive) if name == member or _is_a("", name))
    if not member:
        first_two = list(islice(visible, 2))
        return first_two[0] if len(first_two) == 1 else None
    for name in visible:
        if name == member:
            return member
        if name.startswith(f"{member}/"):
            break
    return None


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    outer, member = split_archive(path)
    if member is None and path.suffix.lower() in COMPRESSED:
        with COMPRESSED[path.suffix.lower()](path) as stream, _intact(path, OSError):
            yield stream
        return
    if member is None:
        with path.open("rb") as stream:
            yield stream
        return
    wanted = member or _file_in(outer, "")
    with _intact(outer):
        for name, stream in members(outer):
            if name == wanted:
                yield stream
                return
    raise MissingData(f"{outer} holds no file {member}" if member else f"Name one file in {outer}.")


def read_whole(path: Path, stream: IO[bytes]) -> bytes:
    content = bytearray()
    while block := stream.read(1_000_000):
        content += block
        if len(content) > LARGEST_WHOLE:
            raise InputError(
                f"{path} is over {LARGEST_WHOLE // 1_000_000} MB, the limit for a file that is "
                "read whole. Split it, or save questions as JSON Lines."
            )
    return bytes(content)


def walk(folder: Path, suffix: str) -> Iterator[tuple[Path, bytes]]:
    """The files under a folder, by name, in the same order whether it is packed or not."""
    outer, member = split_archive(folder)
    if member is None:
        for name in sorted(map(str, folder.rglob("*"))):
            if _is_a(suffix, name) and os.path.isfile(name):
                with open(name, "rb") as file:
                    content = read_whole(Path(name), file)
                yield Path(name), content
        return
    prefix = f"{member}/" if member else ""
    with tempfile.TemporaryFile() as spool, _intact(outer):
        spans = {}
        for name, stream in members(outer):
            if name.startswith(prefix) and _is_a(suffix, name):
                start = spool.tell()
                spans[name] = start, spool.write(read_whole(outer / name, stream))
        for name in sorted(spans):
            start, size = spans[name]
            spool.seek(start)
            yield outer / name, spool.read(size)


def _is_a(suffix: str, name: str) -> bool:
    return name.lower().endswith(suffix) and not os.path.basename(name).startswith(".")
