"""Finding a published file in the data folder, and fetching it when it is not there."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from reproduce.common import archives
from reproduce.common.errors import MissingData
from reproduce.common.locks import exclusive
from reproduce.common.progress import say


@dataclass
class Source:
    """A published data set."""

    # Path in the data folder to checksum: `sha256:...`, or git's blob id as `git:...`.
    files: dict[str, str] = field(default_factory=dict)
    # Mirrors, tried in order. `{name}` stands for a file's own name.
    urls: list[str] = field(default_factory=list)
    # Patterns for other packings of the same files that a user may put in the data folder.
    accepts: list[str] = field(default_factory=list)
    megabytes: float | None = None  # of the download, where we know it
    unpacked: str | None = None  # the file or folder that its archive unpacks to
    any_folder: bool = False  # its archive's files are found by name, wherever they stand in it
    package: str | None = None  # an installed distribution that ships the files
    advice: str | None = None  # how else to get it


def places(source: Source, member: str, data_dir: Path) -> Iterator[Path]:
    """Where `member` may be: unpacked in the data folder, in an archive there, or in a package."""
    if (data_dir / member).exists() and not _partly_fetched(source, member, data_dir):
        yield data_dir / member
    for pattern in (*source.files, *source.accepts):
        if "/" in pattern:  # one of a source's many files, which is no archive
            continue
        for found in sorted(data_dir.glob(pattern)):
            if found.name.endswith(archives.ARCHIVES):
                yield found / member
                if source.any_folder:
                    yield from archives.in_any_folder(found, Path(member).name)
            elif found.name.startswith(Path(member).stem):
                yield found
    if source.package:
        for package in metadata.distributions(name=source.package):
            yield Path(str(package.locate_file(member)))


def _partly_fetched(source: Source, member: str, data_dir: Path) -> bool:
    """A source of many files is whole once its folder holds as many as it lists."""
    folder = Path(member).parts[0]
    listed = sum(name.startswith(f"{folder}/") for name in source.files)
    return listed > 0 and len(list((data_dir / folder).glob("[!.]*"))) < listed


def present(source: Source, data_dir: Path) -> str | None:
    """The name under which the data folder holds a source, found without opening anything."""
    if source.files and all((data_dir / name).exists() for name in source.files):
        return Path(next(iter(source.files))).parts[0]
    return other_packing(source, data_dir)


def other_packing(source: Source, data_dir: Path) -> str | None:
    """A copy that is not the published file: repacked, unpacked or installed."""
    if any((data_dir / name).exists() for name in source.files):
        return None
    if source.package and any(metadata.distributions(name=source.package)):
        return f"the package {source.package}"
    patterns = [*source.accepts, source.unpacked] if source.unpacked else source.accepts
    return next((found.name for pattern in patterns for found in data_dir.glob(pattern)), None)


def matches(path: Path, checksum: str) -> bool:
    kind, _, expected = checksum.partition(":")
    header = b"blob %d\0" % path.stat().st_size
    digest = hashlib.sha1(header) if kind == "git" else hashlib.new(kind)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == expected


def fetch(source: Source, data_dir: Path, offline: bool) -> None:
    """Download and verify the files that the data folder lacks."""
    if not source.urls:
        raise MissingData((source.advice or "It has no download.").format(data_dir=data_dir))
    for name, checksum in source.files.items():
        target = data_dir / name
        urls = [url.replace("{name}", quote(target.name)) for url in source.urls]
        with exclusive(target):
            if target.exists():
                continue
            failures = ["offline=true"] if offline else _try_mirrors(urls, target, checksum)
            if not target.exists():
                others = len(source.files) - 1
                rest = f" ({others} more of its files go beside it)" if others else ""
                advice = f" {source.advice.format(data_dir=data_dir)}" if source.advice else ""
                raise MissingData(
                    f"{target.name} was not downloaded ({'; '.join(failures)}). "
                    f"Get it from {urls[0]} and put it at {target}{rest}.{advice}"
                )


def _try_mirrors(urls: list[str], target: Path, checksum: str) -> list[str]:
    """Returns why each mirror failed. An unfinished file stays, for a later try to go on with."""
    from reproduce.datasets.transfer import download

    partial, failures = target.with_name(f".{target.name}.part"), []
    for url in urls:
        say(f"Downloading {url}")
        try:
            resumed = partial.exists()
            download(url, partial)
            if resumed and not matches(partial, checksum):  # its start came from elsewhere
                partial.unlink()
                download(url, partial)
            _verify(partial, checksum)
            partial.replace(target)
            break
        except MissingData as error:
            failures.append(str(error))
    return failures


def _verify(path: Path, checksum: str) -> None:
    if not matches(path, checksum):
        with path.open("rb") as stream:
            page = stream.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html"))
        path.unlink()
        raise MissingData("the server sent an HTML page" if page else "the checksum is wrong")
