"""The frame that PD, CMRC and CBT share: lines numbered from 1, closed by a query line."""

from collections.abc import Callable, Iterator
from pathlib import Path

from reproduce.common import text_files
from reproduce.common.errors import at_line
from reproduce.datasets.formats.faults import OnFault
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import MOST_CHARACTERS

_UNFINISHED = "the question that starts here has no query line; is the file cut short?"


def blocks(
    path: Path,
    reading: Reading,
    separator: str | None,
    is_query: Callable[[str, str], bool],
    on_fault: OnFault,
) -> Iterator[tuple[list[str], int, str, str]]:
    """Each question as (sentences, the query's line number, its label, its text)."""
    sentences: list[str] = []
    start = size = 0  # of the question being read: its first line, and its characters so far
    lost = False  # after a fault, reading goes on at the next line 1
    for number, line in text_files.lines(path, reading.encoding, reading.tolerates_faults):
        label, *rest = line.split(separator, 1)
        label, text = label.strip(), rest[0] if rest else ""
        if lost and label != "1":
            continue
        if sentences and label == "1":
            on_fault(at_line(path, start, _UNFINISHED))
            sentences = []
        if not sentences:
            start, size, lost = number, 0, False
        closes = is_query(label, text)
        if reading.tolerates_faults and (damage := text_files.damage_in(line)):
            on_fault(at_line(path, number, damage))
            lost = True
        elif label != str(len(sentences) + 1) and (label.isdigit() or not closes):
            expected = f"{len(sentences) + 1} {separator or ''}".strip()
            on_fault(at_line(path, number, f"expected a line that starts with '{expected}'"))
            lost = True
        elif not closes:
            sentences.append(text)
            size += len(text) + 1
            if size > MOST_CHARACTERS:
                problem = f"the document is over the limit of {MOST_CHARACTERS:,} characters"
                raise at_line(path, start, problem)
            continue
        elif not "".join(sentences).strip():
            on_fault(at_line(path, number, "the query has no document before it"))
        else:
            yield sentences, number, label, text
        sentences = []
    if sentences:
        raise at_line(path, start, _UNFINISHED)  # more may be missing than this question
