"""Every question format, recognised from a file's first lines."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from reproduce.common import archives, text_files
from reproduce.common.errors import InputError, MissingData, at_line, unknown
from reproduce.datasets.formats import (
    cbt,
    cnn,
    columns,
    fields,
    jsonl,
    parquet,
    passages,
    pd,
    tables,
    tagged,
    wdw,
)
from reproduce.datasets.formats.faults import tolerated
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question
from reproduce.datasets.text.languages import looks_tagged
from reproduce.datasets.text.tokeniser import blank_in

READERS: dict[str, Callable[[Path, Reading], Iterator[Question]]] = {
    "jsonl": partial(fields.read, jsonl.rows),
    "json": partial(fields.read, jsonl.array_rows),
    "csv": partial(fields.read, tables.rows),
    "tsv": partial(fields.read, tables.rows),
    "parquet": partial(fields.read, parquet.rows),
    "lambada": jsonl.read_lambada,
    "pd": pd.read,
    "cmrc": pd.read_cmrc,
    "cbt": cbt.read,
    "cnn": cnn.read,
    "three-lines": cnn.read_three_lines,
    "wdw": wdw.read,
    "tagged": tagged.read,
    "passage": passages.read,
}
# A file's first bytes, to what it is and what to do.
_NOT_TEXT = {
    b"PK\x03\x04": "a zip or spreadsheet file. Save it as CSV, or give an archive the suffix .zip",
    b"\xd0\xcf\x11\xe0": "an Office file. Save it as CSV",
    b"\x1f\x8b": "compressed by gzip. Give it the suffix .gz",
    b"\xfd7zXZ": "compressed by xz. Give it the suffix .xz",
    b"BZh91AY": "compressed by bzip2. Give it the suffix .bz2",
    b"ARROW1": "an Arrow file. Save it as Parquet or JSON Lines",
    b"\xff\xff\xff\xff": "an Arrow file. Save it as Parquet or JSON Lines",
}


class UnknownFormat(InputError):
    """The file is text, but in no question format."""


def detect(path: Path, reading: Reading) -> str:
    if reading.format and reading.format not in READERS:
        raise unknown("format", reading.format, READERS)
    if archives.is_folder(path):
        _require_question_files(path)
        return "cnn"
    if is_parquet(path):
        return "parquet"
    numbered = text_files.head(path, reading.encoding, reading.tolerates_faults)
    if not numbered:
        raise InputError(f"{path} is empty")
    head = [text for _, text in numbered]
    if found := reading.format or _by_content(head, reading.columns) or _by_name(path):
        return found
    problem = f"not the start of a known format ({', '.join(READERS)}). `build` takes raw text."
    raise UnknownFormat(str(at_line(path, numbered[0][0], problem)))


def is_parquet(path: Path) -> bool:
    """Any other file that is not text is refused."""
    with archives.open_binary(path) as stream:
        start = stream.read(8)
    for mark, what in _NOT_TEXT.items():
        if start.startswith(mark):
            raise InputError(f"{path} is {what}.")
    return start.startswith(b"PAR1")


def json_format(first_line: str) -> str | None:
    if first_line == "{" or re.match(r"""\[\s*($|[{\]"])""", first_line):
        return "json"
    return "jsonl" if first_line.startswith("{") else None


def _by_content(head: list[str], given_columns: Mapping[str, str]) -> str | None:
    first = head[0]
    if found := json_format(first):
        return found
    if re.match(r"<(\?xml|ROOT|mc|!--|!DOCTYPE ROOT)", first):
        return "wdw"
    if re.match(r"\d+\s*\|\|\|", first):
        return "cmrc" if any(text.startswith("<qid_") for text in head) else "pd"
    if re.match(r"1\s", first) and all(re.match(r"\d+\s", text) for text in head[:3]):
        # A numbered passage has its blank too, but no candidates after a tab.
        with_blank = [text for text in head if blank_in(text)]
        if not with_blank or len(head) > cbt.CONTEXT or any("\t" in text for text in with_blank):
            return "cbt"
    if header := tables.header_in(head, partial(columns.is_header, columns=given_columns)):
        _, delimiter = header
        return "tsv" if delimiter == "\t" else "csv"
    if len(head) > 1 and cnn.ENTITY.fullmatch(head[1]):
        return "three-lines"
    if len(head) > 3 and re.match(r"https?://\S+$", first) and "placeholder" in head[2]:
        return "cnn"
    return "tagged" if looks_tagged(first) else None


def _by_name(path: Path) -> str | None:
    known = {cnn.SUFFIX: "cnn", ".csv": "csv", ".tsv": "tsv"}
    return next((known[end] for end in map(str.lower, path.suffixes) if end in known), None)


def _require_question_files(folder: Path) -> None:
    archive, member = archives.split_archive(folder)
    if member is None:
        return
    inside = []
    for name, _ in archives.members(archive):
        if not member or name.startswith(f"{member}/"):
            if name.lower().endswith(cnn.SUFFIX):
                return
            inside.append(name)
    if inside:
        listing = "".join(f"\n  {archive / name}" for name in inside[:20])
        raise InputError(f"Name one file inside the archive:{listing}")
    raise MissingData(f"{archive} holds no {member or 'files'}")


def read(path: Path, reading: Reading) -> Iterator[Question]:
    return _with_a_choice(READERS[detect(path, reading)](path, reading), path, reading)


def _with_a_choice(
    questions: Iterator[Question], path: Path, reading: Reading
) -> Iterator[Question]:
    """Refuses a file that has no question, or in which no question has anything to choose from."""
    count = with_one_candidate = 0
    for question in questions:
        count += 1
        with_one_candidate += len(set(question.candidates or ())) == 1
        yield question
    if not count and not reading.tolerates_faults:
        raise InputError(f"{path} holds no question.")
    if count and with_one_candidate == count:
        raise InputError(
            f"Every question of {path} has only one candidate, so any reader would score 100%. "
            "Part the candidates with |, or name all their columns: --column candidates=A,B,C."
        )


def read_questions(
    path: str | PathLike[str],
    encoding: str = "utf-8",
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    first_index: int | None = None,
) -> Iterator[Question]:
    """Stream the questions of a file in any supported format, as tokens.

    Args:
        path: A file, a folder, or a member of an archive.
        encoding: The file's.
        format: Such as "csv". By default it is told from the file.
        columns: Maps a field, such as `candidates`, to the file's own name for it.
        first_index: 0 or 1, for answers that are indices in a file that does not show what they
            count from.

    Examples:
        >>> _ = Path("q.csv").write_text("document,query,answer\\nAda rang Bo.,___ left.,Bo")
        >>> next(read_questions("q.csv")).document
        ('Ada', 'rang', 'Bo', '.')
    """
    return read(Path(path), Reading(encoding, format, columns or {}, first_index=first_index))


def read_official_training(
    path: Path, reading: Reading, faults: list[InputError]
) -> Iterator[Question]:
    """A user cannot mend such a file, so a few malformed questions go to `faults` instead."""
    return tolerated(read(path, replace(reading, on_fault=faults.append)), faults)
