"""Each token's part of speech, entity type and lemma, from an English spaCy model.

Sentences are tagged one by one and kept by their hash, as a sentence of CBT stands in about ten
documents. They are tagged with their blank in place, whose tag would otherwise give it away.
"""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common.digests import source_digests
from reproduce.datasets.text import tagging, treebank
from reproduce.datasets.token_store import Ints

COLUMNS = POS, ENTITY, LEMMA, CONTENT = range(4)  # CONTENT is 0 at stop words and punctuation
PARTS_OF_SPEECH, ENTITY_TYPES, PERSON = 64, 4, 1
_ENTITIES = {"PERSON": PERSON, "GPE": 2, "LOC": 2, "FAC": 2, "ORG": 3}  # all else is 0
_WAIT = 600  # seconds, for another run that is writing


class Annotator:
    def __init__(self, model: str, cache_dir: Path | None) -> None:
        self._model, self._lock, file = model, threading.Lock(), ":memory:"
        if cache_dir:
            made_by = [
                model,
                tagging.versions(model),
                source_digests("datasets/text/annotations.py"),
            ]
            name = hashlib.sha256(json.dumps(made_by).encode()).hexdigest()
            (cache_dir / "tagged").mkdir(parents=True, exist_ok=True)
            file = str(cache_dir / "tagged" / f"{name[:16]}.sqlite")
        self._kept = sqlite3.connect(file, _WAIT, check_same_thread=False)
        self._kept.execute("CREATE TABLE IF NOT EXISTS tags (hash BLOB PRIMARY KEY, tags BLOB)")

    def tags(self, texts: Iterable[Sequence[str]]) -> list[Ints]:
        """[token, column] for each text."""
        cut = [treebank.sentences(list(text)) for text in texts]
        sentences = [sentence for text in cut for sentence in text]
        hashes = [hashlib.sha256("\n".join(one).encode()).digest()[:12] for one in sentences]
        with self._lock:
            tags = {key: self._stored(key) for key in set(hashes)}
            new = {key: one for key, one in zip(hashes, sentences, strict=True) if not tags[key]}
            if new:
                made = dict(zip(new, self._tagged(new.values()), strict=True))
                tags.update(made)
                with self._kept:
                    self._kept.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", made.items())
        by_sentence = (tags[key] for key in hashes)
        by_text = (b"".join(islice(by_sentence, len(text))) for text in cut)
        return [np.frombuffer(text, "<i4").reshape(-1, len(COLUMNS)) for text in by_text]

    def _stored(self, key: bytes) -> bytes:
        row = self._kept.execute("SELECT tags FROM tags WHERE hash = ?", (key,)).fetchone()
        return row[0] if row else b""

    def _tagged(self, sentences: Iterable[list[str]]) -> Iterable[bytes]:
        nlp = tagging.pipeline("en", self._model, unused=("parser", "senter"))
        labels = {label: at for at, label in enumerate(nlp.get_pipe("tagger").labels)}

        def columns(token: Any) -> tuple[int, ...]:
            return (
                labels.get(token.tag_, -1) % PARTS_OF_SPEECH,
                _ENTITIES.get(token.ent_type_, 0),
                zlib.crc32(token.lemma_.lower().encode()) >> 1,
                not (token.is_stop or token.is_punct),
            )

        docs = (tagging.as_doc(nlp, [*map(treebank.untokenise, one)]) for one in sentences)
        return (np.array([*map(columns, doc)], "<i4").tobytes() for doc in nlp.pipe(docs))
