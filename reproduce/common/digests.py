"""Short names for the contents of files, to tell when they have changed."""

import ast
import hashlib
import json
import time
from functools import cache
from pathlib import Path
from typing import Any

import reproduce
from reproduce.common.archives import split_archive
from reproduce.common.errors import InputError, at_line

_PACKAGE = Path(reproduce.__file__).parent
_as_imported: dict[Path, str] = {}  # the digest of each of our modules, as this process runs it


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


def hashed(*content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def syntax_of(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise at_line(file, error.lineno or 1, error.msg) from None


def syntax_digest(file: Path) -> str:
    """Of a Python file, whatever its comments, docstrings and layout."""
    return _syntax_digest(file, file.read_bytes())


@cache
def _syntax_digest(file: Path, content: bytes) -> str:
    return hashed(_as_data(syntax_of(file)))


def _as_data(node: object) -> object:
    """`ast.dump` differs between Python's versions, which add fields that are usually empty."""
    if isinstance(node, list):
        return [_as_data(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = {name: _as_data(value) for name, value in ast.iter_fields(node) if value is not None}
    return [type(node).__name__, {name: value for name, value in fields.items() if value}]


def _is_docstring(node: object) -> bool:
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return False
    return isinstance(node.value.value, str)


def is_newer_than_this_process(file: Path) -> bool:
    return reproduce.IMPORTED_AT < file.stat().st_mtime <= time.time()


def source_digests(*names: str) -> dict[str, str]:
    """Of each module in some of this package's folders and files, by its path."""
    digests = {}
    for name in names:
        place = _PACKAGE / name
        for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            path, found = file.relative_to(_PACKAGE.parent).as_posix(), syntax_digest(file)
            if is_newer_than_this_process(file) and found != _as_imported.get(file):
                raise InputError(
                    f"{path} has been edited since Python started, so it is not known which code "
                    "would run. Start Python again."
                )
            digests[path] = _as_imported[file] = found
    return digests
