"""People's Daily and Children's Fairy Tale files, and CMRC 2017's variant of them."""

import re
from collections.abc import Iterator
from pathlib import Path

from reproduce.common import text_files
from reproduce.common.errors import InputError, MissingData, at_line
from reproduce.datasets.formats.faults import OnFault
from reproduce.datasets.formats.numbered import blocks
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.tokeniser import blank_in, split_tokens

BAR = "|||"
SENTENCE_ENDS = frozenset("。！？；!?;")
# CFT 1.0's blank: on its own, or else glued to its neighbour.
_OLD_BLANK = re.compile(r"(?<!\S)X(?!\S)")
_GLUED_OLD_BLANK = re.compile(r"(?<![A-Za-z0-9])X(?![A-Za-z0-9])")


def read(path: Path, reading: Reading) -> Iterator[Question]:
    def questions(on_fault: OnFault) -> Iterator[tuple[list[str], int, str, str]]:
        return blocks(path, reading, BAR, lambda _, text: BAR in text, on_fault)

    old_blank = not any(BLANK in text for *_, text in questions(lambda _: None))
    for sentences, number, _, text in questions(reading.on_fault):
        query, *answer = text.split(BAR)
        if len(answer) > 1:
            reading.on_fault(at_line(path, number, f"expected '<n> {BAR} <query> {BAR} <answer>'"))
            continue
        if old_blank and not blank_in(query):
            sentences, query = _respell_blank(sentences, query)
        yield from _question(path, number, sentences, query, answer[0], reading)


def read_cmrc(path: Path, reading: Reading) -> Iterator[Question]:
    """The answers come from the `.answer` file beside `path`, where there is one."""
    key = path.with_suffix(".answer")
    try:
        pairs = (line.partition(BAR) for _, line in text_files.lines(key, reading.encoding))
        answers = {label.strip(): answer for label, _, answer in pairs}
    except MissingData:
        answers = None
    for sentences, number, label, query in blocks(
        path, reading, BAR, lambda label, _: label.startswith("<qid_"), reading.on_fault
    ):
        if answers is not None and label not in answers:
            raise at_line(path, number, f"{key.name} has no answer for {label}")
        answer = answers[label] if answers else ""
        yield from _question(path, number, sentences, query, answer, reading, label.strip("<>"))


def _respell_blank(sentences: list[str], query: str) -> tuple[list[str], str]:
    """Where the query is a line of the document, other lines keep their `X`."""
    old = _OLD_BLANK if _OLD_BLANK.search(query) else _GLUED_OLD_BLANK
    same = [sentence.split() == query.split() for sentence in sentences]
    lines = [
        old.sub(BLANK, sentence) if blanked or not any(same) else sentence
        for sentence, blanked in zip(sentences, same, strict=True)
    ]
    return lines, old.sub(BLANK, query)


def _question(
    path: Path,
    line: int,
    sentences: list[str],
    query: str,
    answer: str,
    reading: Reading,
    label: str | None = None,
) -> Iterator[Question]:
    """The published files hold a few queries without a blank, which count as wrong."""
    document, odd = " ".join(sentences), reading.oddities
    odd["glued_blank"] += len(split_tokens(query)) != len(query.split())
    odd["ideographic_spaces"] += (document + query + answer).count("\u3000")
    lines = [sentence.strip() for sentence in sentences]
    odd["query_is_document_line"] += bool(query.strip()) and query.strip() in lines
    question = Question(document, query, answer, id=label)
    return reading.question(path, line, lambda: question, alike=True, needs_blank=False)


def render(question: Question) -> str:
    lines: list[list[str]] = [[]]
    for token in question.document:
        if lines[-1] and lines[-1][-1] in SENTENCE_ENDS:
            lines.append([])
        lines[-1].append(token)
    texts = [" ".join(line) for line in (*lines, question.query)]
    if any(BAR in text for text in texts):
        raise InputError(f"The PD format cannot hold text with '{BAR}' in it. Use --format jsonl.")
    texts[-1] += f" {BAR} {question.answer or ''}"
    return "".join(f"{number} {BAR} {text}\n" for number, text in enumerate(texts, 1))
