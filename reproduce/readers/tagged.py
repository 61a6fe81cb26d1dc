"""Keras readers that also read spaCy's tags. `model.options.tagger` names the spaCy model."""

from functools import cached_property

from reproduce.common.errors import InputError
from reproduce.datasets.text.annotations import Annotator
from reproduce.readers.neural import NeuralReader

_PUBLISHED = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")  # a saved run loads no other


class TaggedReader(NeuralReader):
    @cached_property
    def helper(self) -> Annotator:
        return Annotator(
            published_tagger(self.config["model"]["options"]["tagger"]), self.saved.cache
        )


def published_tagger(tagger: object) -> str:
    if tagger not in _PUBLISHED:
        raise InputError(f"model.options.tagger is one of {', '.join(_PUBLISHED)}, not {tagger}.")
    return str(tagger)
