"""Readers that are Keras models: an embedding, an encoder and a head.

A run's `vocabulary.json` holds its words, and `model.keras` its best weights.
"""

import json
from collections.abc import Callable, Collection
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from reproduce.common import backend, digests
from reproduce.common.errors import InputError, MissingData
from reproduce.datasets.batches import Batcher
from reproduce.datasets.features import Helpers
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.spacy_vectors import installed
from reproduce.datasets.text.languages import language_in
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vectors import read_vectors, vectors_digest
from reproduce.datasets.vocabulary import Floats, Vocabulary
from reproduce.readers.helpers import helpers_for, lacking_keras_hub, preset_of, tagger_of
from reproduce.readers.hub import cached_folder, config_of, is_offline
from reproduce.readers.info import HUB, VectorsUsed
from reproduce.readers.interface import Outputs, SavedReader
from reproduce.readers.scoring import BATCH, in_batches

WORDS, MODEL = "vocabulary.json", "model.keras"
_BATCH_OF_A_PRETRAINED_ENCODER = 8  # its attention takes 13 MB for each of a question's segments


class NeuralReader(SavedReader):
    @property
    def _preset(self) -> str | None:
        return preset_of(self.config["model"]["encoder"])

    @cached_property
    def model(self) -> Any:
        backend.import_quietly()
        from reproduce.readers.keras_file import load_model

        if self._preset:
            if lacking := lacking_keras_hub():
                raise lacking[0]
            import keras_hub  # noqa: F401  # registers its layers
        return load_model(self.folder / MODEL, self.saved.upgrade_layer)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        try:
            words = json.loads((self.folder / WORDS).read_bytes())
        except ValueError as error:
            raise InputError(f"{self.folder / WORDS} is damaged ({error}).") from None
        if self.info.training and len(words) != self.info.training.words:
            raise InputError(f"{self.folder / WORDS} is damaged, or is another run's.")
        dataset, width = self.config["dataset"], self.config["model"]["embedding"]["size"]
        seed, scale = self.info.seed or 0, self.info.vector_scale
        closed = bool(self.info.unknown_symbols)
        return Vocabulary(words, closed, dataset["lowercase"], width, seed, scale)

    @property
    def language(self) -> str | None:
        words = self.vocabulary.words  # a shipped reader has none
        return language_in(words[:1000]) if words else self.info.language

    @property
    def known_words(self) -> Collection[str] | None:
        return self.vocabulary.rows if self.vocabulary.words else None

    @property
    def spacy_model(self) -> str | None:
        return self.info.vectors.spacy if self.info.vectors else None

    @cached_property
    def helpers(self) -> Helpers:
        used, digest, preset = self._preset, self.info.data.get("preset"), None
        if used:
            preset = self.saved.pretrained_at or _published(used)
            if digest and digests.folder_digest(Path(preset)) != digest:
                raise InputError(
                    f"{preset} holds another encoder than this run's, which was in {used}."
                )
        tagger = tagger_of(self.config["model"].get("options", {}))
        return helpers_for(tagger, preset, digest, self.saved.cache)

    @cached_property
    def _askers(self) -> dict[tuple[str, ...], Callable[[Batcher, Ints], Outputs]]:
        return {}

    def batcher(self, questions: QuestionSet) -> Batcher:
        vectors = self._new_vectors(questions)
        return Batcher(questions, self.vocabulary, self.model.input, vectors, self.helpers)

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        batcher, key = self.batcher(questions), tuple(names)
        if key not in self._askers:
            size = scoring_batch(self.info.reader.scoring_batch, self._preset)
            # A pretrained encoder would take more than twice as long in float32.
            as_it_trained = self._preset and self.info.precision == "bfloat16"
            wanted = self.saved.precision or ("auto" if as_it_trained else None)
            precision = backend.use_precision(wanted) if wanted else None
            self._askers[key] = asker(self.model, names, size, precision)
        return self._askers[key](batcher, chosen)

    @cached_property
    def _looked_up(self) -> dict[str, Floats | None]:
        """Finding a word in a file of vectors means reading all of it, so it is done once."""
        return {}

    def _new_vectors(self, questions: QuestionSet) -> dict[str, Floats]:
        """The vectors of words that training never met."""
        vocabulary, used, known = self.vocabulary, self.info.vectors, self._looked_up
        if not used or vocabulary.closed:
            return {}
        new = {w for w in questions.words if w not in vocabulary.rows and " " not in w}
        if unread := new - known.keys():
            known.update(dict.fromkeys(unread) | self._read_vectors(unread, used))
        return {word: vector for word in new if (vector := known[word]) is not None}

    def _read_vectors(self, new: set[str], used: VectorsUsed) -> dict[str, Floats]:
        """From the file that training used."""
        try:
            path = Path(self.saved.pretrained_at or used.path or installed(str(used.spacy)))
            if vectors_digest(path) != used.digest:
                raise MissingData(f"{path} holds other vectors")
        except MissingData as error:
            raise InputError(
                f"{len(new)} words are new to this run, such as '{min(new)}'. They need the "
                f"vectors that it was trained with, {used.spacy or Path(str(used.path)).name} "
                f"({error}). If they are elsewhere, name their file or folder with --vectors."
            ) from None
        embedding = self.config["model"]["embedding"]
        width = min(embedding["size"], embedding.get("pretrained_size", embedding["size"]))
        return read_vectors(
            path, new, width, embedding.get("rescale"), bool(embedding.get("fold_case"))
        )


def _published(preset: str) -> str:
    """A preset in Keras's own format names classes to build, so a saved run may not choose one."""
    if preset.startswith(HUB) and "model_type" in config_of(preset):
        return cached_folder(preset) if is_offline() else preset
    raise InputError(f"This run uses the encoder {preset}. Name it, or its folder, with --vectors.")


def scoring_batch(wanted: int | None, preset: str | None) -> int:
    return wanted or (_BATCH_OF_A_PRETRAINED_ENCODER if preset else BATCH)


def asker(
    model: Any, names: Collection[str], size: int, precision: str | None = None
) -> Callable[[Batcher, Ints], Outputs]:
    from reproduce.models.attention import sums_attention
    from reproduce.models.steps import scoring_step

    sums = sums_attention(model)
    wanted = {*names, "attention"} if sums else names
    step = scoring_step(model, wanted, precision)
    return partial(in_batches, step=step, size=size, sums=sums)
