"""What BERT's features are made with: its tokeniser, and for a frozen BERT the model itself."""

import hashlib
import json
from functools import cache
from pathlib import Path

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.writing import replacing
from reproduce.datasets.features import Batch
from reproduce.datasets.features.word_pieces import in_segments
from reproduce.datasets.question import BLANK
from reproduce.datasets.text import treebank
from reproduce.datasets.vocabulary import Floats


class BertInputs:
    """With `cache_dir`, each text's frozen states are kept there, in float16."""

    def __init__(self, preset: str, digest: str | None, cache_dir: Path | None) -> None:
        import keras_hub

        from reproduce.models.bert import backbone

        try:
            self._tokenizer = keras_hub.tokenizers.BertTokenizer.from_preset(preset)
            self._bert = backbone(preset)
        except Exception as error:  # the hub's, the network's and keras-hub's own
            raise InputError(f"BERT could not be loaded from {preset} ({error}).") from error
        self._bert.jit_compile = False
        self._name, self._cache_dir = digest or preset, cache_dir
        self._pieces_of = cache(self._tokenise)

    def segments(self, texts: list[list[str]]) -> Batch:
        ends = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        return in_segments(texts, self._pieces_of, ends, self._bert.max_sequence_length)

    def states(self, text: list[str]) -> Floats:
        key = hashlib.sha256(json.dumps([self._name, text]).encode()).hexdigest()[:24]
        path = self._cache_dir / "bert" / f"{key}.npy" if self._cache_dir else None
        if path and path.exists():
            return np.load(path)
        pieces = self.segments([text])
        (places,) = pieces.pop("places")
        every = self._bert.predict_on_batch(pieces)["sequence_output"]
        found = every.reshape(-1, every.shape[-1])[places].astype(np.float16)
        if path:
            with replacing(path) as scratch:
                np.save(scratch, found)
        return found

    def _tokenise(self, word: str) -> list[int]:
        if word == BLANK:
            return [self._tokenizer.mask_token_id]
        found = [int(piece) for piece in self._tokenizer(treebank.untokenise(word))]
        return found or [self._tokenizer.token_to_id("[UNK]")]
