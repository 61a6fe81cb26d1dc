"""CNN and Daily Mail: `.question` files, GA Reader's variant, and three lines a question."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from reproduce.common import archives, text_files
from reproduce.common.errors import InputError, MissingData, at_line
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question

SUFFIX = ".question"
ENTITY = re.compile(r"@entity\d+")
_STRAY_RETURN = re.compile(r"\r(?=[^\r\n])")
_NAMED = re.compile(r"@entity\d+(?=\s*:)")


def read(path: Path, reading: Reading) -> Iterator[Question]:
    if not archives.is_folder(path):
        yield from _one(path, text_files.read_text(path, reading.encoding), reading)
        return
    found = False
    for file, content in archives.walk(path, SUFFIX):
        found = True
        try:
            text = text_files.decode(file, content, reading.encoding)
            if reading.tolerates_faults and (stray := _STRAY_RETURN.search(text)):
                line = text.count("\n", 0, stray.start()) + 1
                raise at_line(file, line, "the line holds a stray carriage return")
        except InputError as fault:
            reading.on_fault(fault)
        else:
            yield from _one(file, text, reading)
    if not found:
        raise MissingData(f"{path} holds no {SUFFIX} files. Name one file of questions in it.")


def _one(path: Path, text: str, reading: Reading) -> Iterator[Question]:
    rows = enumerate(re.split(r"\r\n?|\n", text), 1)
    lines = [(number, line.strip()) for number, line in rows if line.strip()]
    if len(lines) < 5:
        last = lines[-1][0] if lines else 1
        reading.on_fault(
            at_line(path, last, "expected a URL, document, query, answer and candidates")
        )
        return
    _, document, query, answer, *listed = (line for _, line in lines)
    if _NAMED.match(answer):  # the answer was taken out, and the list starts here
        listed, answer = [answer, *listed], ""
    candidates = [named[0] if (named := _NAMED.match(line)) else line for line in listed]
    # GA Reader's files with names for candidates are Who-did-What.
    by_words = any(" " in candidate for candidate in candidates)
    question = Question(document, query, answer, candidates, by_words=by_words)
    yield from reading.question(path, lines[2][0], lambda: question, alike=True)


def read_three_lines(path: Path, reading: Reading) -> Iterator[Question]:
    """Query, answer and document. The candidates are the entities of the document."""

    def parse(query: str, answer: str, document: str) -> Question:
        if not ENTITY.fullmatch(answer):
            raise ValueError("expected a query, its answer @entityN, and a document, a line each")
        return Question(document, query, answer, sorted({answer, *ENTITY.findall(document)}))

    lines = text_files.lines(path, reading.encoding)
    while three := list(islice(lines, 3)):
        if len(three) < 3:
            raise at_line(path, three[0][0], "the question that starts here is cut short")
        yield from reading.question(
            path, three[0][0], partial(parse, *(t for _, t in three)), alike=True
        )
