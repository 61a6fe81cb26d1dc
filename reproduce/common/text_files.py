"""Reading text files, whole or line by line, within the limits on their size."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reproduce.common.archives import open_binary, read_whole
from reproduce.common.errors import InputError, at_line

LONGEST_LINE = 10_000_000  # characters
_HEAD = 500_000  # characters
_BAD_BYTE = re.compile("[\udc80-\udcff]")  # as surrogateescape spells it
_UTF16 = {"utf-16": rb"\xff\xfe|\xfe\xff", "utf-16-le": rb"[^\0]\0", "utf-16-be": rb"\0[^\0]"}


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"Unknown encoding '{encoding}'. Try utf-8, gbk or utf-16.") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _wrong_encoding(path: Path, encoding: str, line: int) -> InputError:
    advice = "Name its encoding with --encoding, such as --encoding gbk."
    return at_line(path, line, f"the file is not {encoding.upper()}. {advice}")


def _refuse_unnamed_utf16(path: Path, start: bytes, encoding: str) -> None:
    """Windows saves text so, and it would otherwise be refused for some other cause."""
    if codecs.lookup(_codec(encoding)).name.startswith(("utf-16", "utf-32")):
        return
    for name, pattern in _UTF16.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{path} is UTF-16. Save it as UTF-8, or add --encoding {name}.")


def decode(path: Path, content: bytes, encoding: str) -> str:
    _refuse_unnamed_utf16(path, content, encoding)
    try:
        return content.decode(_codec(encoding))
    except UnicodeDecodeError as error:
        raise _wrong_encoding(path, encoding, content.count(b"\n", 0, error.start) + 1) from None


def read_text(path: Path, encoding: str) -> str:
    with open_binary(path) as stream:
        return decode(path, read_whole(path, stream), encoding)


def lines(path: Path, encoding: str, damaged: bool = False) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, stripped, with their numbers.

    With `damaged`, a bad byte or a stray carriage return stays in its line, for `damage_in`.
    """
    errors, newline = ("surrogateescape", "\n") if damaged else ("strict", None)
    every = whole_lines(path, encoding, errors, newline=newline)
    return ((number, text) for number, line in every if (text := line.strip()))


def damage_in(line: str) -> str | None:
    if "\r" in line:
        return "the line holds a stray carriage return"
    if not line.isascii() and _BAD_BYTE.search(line):
        return "the line holds a byte that is no character"
    return None


def head(path: Path, encoding: str, damaged: bool = False) -> list[tuple[int, str]]:
    """The first lines that hold anything, each cut short: enough to tell what a file is."""
    found: list[tuple[int, str]] = []
    left = _HEAD
    errors, newline = ("replace", "\n") if damaged else ("strict", None)
    for number, line in whole_lines(path, encoding, errors, _HEAD, newline):
        if line.strip():
            found.append((number, line.strip()[:2000]))
        left -= len(line) + 100  # so that many short lines end it too
        if left <= 0:
            break
    return found


def whole_lines(
    path: Path,
    encoding: str,
    errors: str = "strict",
    longest: int | None = None,
    newline: str | None = None,
) -> Iterator[tuple[int, str]]:
    """Every line, with its number. With `longest`, a longer one comes in pieces."""
    number = 0
    with open_binary(path) as stream:
        _refuse_unnamed_utf16(path, stream.peek(4), encoding)  # type: ignore[attr-defined]
        text = io.TextIOWrapper(stream, _codec(encoding), errors, newline)
        try:
            read = partial(text.readline, longest or LONGEST_LINE + 1)
            for number, line in enumerate(iter(read, ""), 1):
                if len(line) > LONGEST_LINE:
                    raise at_line(
                        path, number, f"the line is over the limit of {LONGEST_LINE:,} characters"
                    )
                yield number, line
        except UnicodeError as error:
            # Decoding runs a block ahead of the lines handed out.
            ahead = getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
            raise _wrong_encoding(path, encoding, number + ahead + 1) from None
