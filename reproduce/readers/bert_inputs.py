"""What a pretrained encoder's features are made with: its tokeniser, and if frozen the model."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reproduce.common.writing import replacing
from reproduce.datasets.features import Batch, word_pieces
from reproduce.datasets.features.word_pieces import Pieces
from reproduce.datasets.question import BLANK
from reproduce.datasets.text.detokenise import spaced
from reproduce.datasets.vocabulary import Floats

Text = Sequence[str]


class BertInputs:
    """With `cache_dir`, each text's frozen states are kept there, in float16."""

    def __init__(self, preset: str, digest: str | None, cache_dir: Path | None) -> None:
        from reproduce.models import bert

        self._tokenizer, self._backbone = bert.tokenizer(preset), bert.shared_backbone(preset)
        self._backbone.jit_compile = False
        self._name, self._cache_dir = digest or preset, cache_dir
        self._ends = self._tokenizer.start_token_id, self._tokenizer.end_token_id
        mask = [self._tokenizer.mask_token_id]
        self._known: dict[str, Sequence[int]] = {BLANK: mask, f" {BLANK}": mask}

    def apart(self, texts: Sequence[Text]) -> Batch:
        pieces = [self._pieces(text) for text in texts]
        return word_pieces.apart(pieces, self._ends, self._backbone.max_sequence_length)

    def together(self, documents: Sequence[Text], queries: Sequence[Text]) -> Batch:
        of_documents, of_queries = [], []
        for document, query in zip(documents, queries, strict=True):
            pieces = self._pieces([*document, *query])
            of_documents.append(pieces[: len(document)])
            of_queries.append(pieces[len(document) :])
        blanks = [query.index(BLANK) for query in queries]
        length = self._backbone.max_sequence_length
        return word_pieces.together(of_documents, of_queries, blanks, self._ends, length)

    def states(self, text: Text) -> Floats:
        from reproduce.models.bert import piece_states

        key = hashlib.sha256(json.dumps([self._name, text]).encode()).hexdigest()[:24]
        path = self._cache_dir / "bert" / f"{key}.npy" if self._cache_dir else None
        if path and path.exists():
            return np.load(path)
        pieces = self.apart([text])
        taken = {name: pieces[name] for name in self._backbone.input}
        every = piece_states(self._backbone.predict_on_batch(taken))
        found = every.reshape(-1, every.shape[-1])[pieces["places"][0]].astype(np.float16)
        if path:
            with replacing(path) as scratch:
                np.save(scratch, found)
        return found

    def _pieces(self, text: Text) -> Pieces:
        """Each word keeps the space before it, which is part of RoBERTa's pieces."""
        words = spaced(text)
        if new := list(set(words) - self._known.keys()):
            for word, ids in zip(new, self._tokenizer(new), strict=True):
                self._known[word] = [*map(int, ids)] or self._unknown
        return [self._known[word] for word in words]

    @property
    def _unknown(self) -> list[int]:
        """For a word that the tokeniser drops whole: what it makes of a character that it lacks."""
        return [int(piece) for piece in self._tokenizer(["\U00013000"])[0]][-1:]
