"""Questions as integer arrays: tokenised once, then memory-mapped."""

import hashlib
import io
import json
import shutil
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from reproduce.common.errors import InputError
from reproduce.common.locks import exclusive
from reproduce.datasets.mentions import answer_is_present
from reproduce.datasets.question import BLANK, Question, Written

Ints = NDArray[Any]
# `tokens` holds each question's document, query and candidates in turn, from `start` on.
_COLUMNS = ("start", "document", "query", "candidates", "answer", "usable")
_ROW = np.dtype([(name, "<i8") for name in _COLUMNS])


@dataclass(frozen=True)
class Store:
    words: list[str]  # every token, answer and candidate, by id
    tokens: Ints
    rows: Ints  # one `_ROW` a question; `answer` is -1 where there is none
    counts: Ints  # how often each id stands in `tokens`
    digest: str  # of the questions, however and wherever their file was saved
    by_words: bool  # as in `Question`
    malformed: int = 0  # questions of the file that were left out
    other_answers: Mapping[int, list[int]] = field(default_factory=dict)  # by question
    written: Mapping[int, Written] = field(default_factory=dict)  # of the typed questions
    ids: Sequence[Any] = ()  # the questions' own, or None for each; only in memory
    extras: Sequence[Mapping[str, Any]] = ()  # likewise

    def __len__(self) -> int:
        return len(self.rows)

    def parts(self, index: int) -> tuple[Ints, Ints, Ints]:
        """The ids of one question's document, query and candidates."""
        start, document, query, candidates, *_ = self.rows[index].item()
        middle = start + document
        end = middle + query
        return (
            self.tokens[start:middle],
            self.tokens[middle:end],
            self.tokens[end : end + candidates],
        )

    def question(self, index: int) -> Question:
        document, query, listed = ([self.words[i] for i in part] for part in self.parts(index))
        answer = self.rows["answer"][index]
        question = Question(
            document,
            query,
            self.words[answer] if answer >= 0 else None,
            listed or None,
            by_words=self.by_words,
            other_answers=[self.words[i] for i in self.other_answers.get(index, ())],
        )
        return question.made_from(self.written.get(index))

    def questions(self) -> Iterator[Question]:
        return map(self.question, range(len(self)))

    @property
    def commonest(self) -> list[str]:
        return [self.words[i] for i in np.argsort(-self.counts)[:1000] if i]

    @cached_property
    def passages(self) -> Ints:
        """One id for the questions whose documents are the same once the blank is filled."""
        ids: dict[bytes, int] = {}
        found = []
        for index, answer in enumerate(self.rows["answer"]):
            document = self.parts(index)[0]
            filled = np.where(document == 0, answer, document).astype("<i4")
            found.append(ids.setdefault(hashlib.sha256(filled.tobytes()).digest(), len(ids)))
        return np.array(found)


def _encode(questions: Iterable[Question], out: IO[bytes]) -> Store:
    """Writes the tokens, and returns a store without them."""
    ids: dict[str, int] = defaultdict(count(1).__next__, {BLANK: 0})
    rows = array("q")
    pending: list[int] = []
    other_answers: dict[int, list[int]] = {}
    written: dict[int, Written] = {}
    counts, digest = np.zeros(0, np.int64), hashlib.sha256()
    start, by_words = 0, False

    def flush() -> None:
        nonlocal counts
        block = np.array(pending, "<i4")
        counts = np.pad(counts, (0, len(ids) - len(counts))) + np.bincount(block, None, len(ids))
        digest.update(block.tobytes())
        out.write(block.tobytes())
        pending.clear()

    for index, question in enumerate(questions):
        parts = question.document, question.query, question.candidates or ()
        for part in parts:
            pending.extend(map(ids.__getitem__, part))
        answer = -1 if question.answer is None else ids[question.answer]
        if question.other_answers:
            other_answers[index] = [ids[word] for word in question.other_answers]
        if text := question.written:
            written[index] = text
        usable = BLANK in question.query and answer_is_present(question)
        rows.extend((start, *map(len, parts), answer, usable))
        start, by_words = start + sum(map(len, parts)), by_words or question.by_words
        if len(pending) > 1_000_000:
            flush()
    flush()
    table = np.array(rows, "<i8").view(_ROW)
    digest.update(table.tobytes() + json.dumps(list(ids)).encode())
    if not by_words and table["candidates"].any() and any(" " in word for word in ids):
        digest.update(b"whole phrases")
    if other_answers:
        digest.update(json.dumps(other_answers).encode())
    if written:
        digest.update(json.dumps(written).encode())
    name = digest.hexdigest()[:16]
    return Store(list(ids), np.zeros(0), table, counts, name, by_words, 0, other_answers, written)


def in_memory(questions: Iterable[Question]) -> Store:
    buffer = io.BytesIO()
    ids: list[object] = []
    extras: list[Mapping[str, Any]] = []

    def noted(question: Question) -> Question:
        ids.append(question.id)
        extras.append(question.extra)
        return question

    store = _encode(map(noted, questions), buffer)
    return replace(store, ids=ids, extras=extras, tokens=np.frombuffer(buffer.getbuffer(), "<i4"))


def without_text(question: Question) -> Question:
    return question.made_from(None) if question.written else question


def cache_path(cache: Path, key: object) -> Path:
    return cache / hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]


def prepare(
    cache: Path, key: object, questions: Callable[[], Iterable[Question]], faults: Sized = ()
) -> Path:
    """The folder of the store that `key` names, written first if it is not there.

    Reading the questions may fill `faults`.
    """
    folder = cache_path(cache, key)
    with exclusive(folder):
        if folder.exists():
            return folder
        scratch = folder.with_suffix(".partial")
        scratch.mkdir(exist_ok=True)
        try:
            with (scratch / "tokens.bin").open("wb") as out:
                store = _encode(questions(), out)
            np.savez(scratch / "index.npz", rows=store.rows, counts=store.counts)
            about = {
                "digest": store.digest,
                "by_words": store.by_words,
                "malformed": len(faults),
                "other_answers": list(store.other_answers.items()),
                "written": list(store.written.items()),
                "words": store.words,
            }
            (scratch / "store.json").write_text(json.dumps(about, ensure_ascii=False), "utf-8")
            scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return folder


def with_digest(cache: Path, digest: str) -> Path | None:
    """The digest comes first in `store.json`, so the words after it need not be read."""
    start = f'{{"digest": "{digest}"'.encode()
    for about in cache.glob("*/store.json"):
        with about.open("rb") as file:
            if not about.parent.suffix and file.read(len(start)) == start:
                return about.parent
    return None


def open_store(folder: Path) -> Store:
    try:
        about = json.loads((folder / "store.json").read_bytes())
        with np.load(folder / "index.npz") as index:
            rows, counts = index["rows"], index["counts"]
        size = int(counts.sum())
        file = folder / "tokens.bin"
        tokens = np.memmap(file, "<i4", "r", shape=(size,)) if size else np.zeros(0, "<i4")
        return Store(
            words=about["words"],
            tokens=np.asarray(tokens),
            rows=rows,
            counts=counts,
            digest=about["digest"],
            by_words=about["by_words"],
            malformed=about["malformed"],
            other_answers=dict(about.get("other_answers", ())),
            written={index: Written(*text) for index, text in about.get("written", ())},
        )
    except Exception as error:  # each of three parsers has its own errors
        problem = f"The prepared data in {folder} is damaged ({error})."
        raise InputError(f"{problem} Delete that folder; it will be made again.") from error
