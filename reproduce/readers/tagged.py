"""Keras readers that also read spaCy's tags. `model.options.tagger` names the spaCy model."""

from functools import cached_property

from reproduce.common.errors import InputError
from reproduce.common.progress import Progress
from reproduce.config.schema import Settings
from reproduce.datasets.text.annotations import Annotator
from reproduce.readers.interface import Task
from reproduce.readers.neural import NeuralReader
from reproduce.training.schedule import training_questions

_AT_ONCE = 200  # questions
_PUBLISHED = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")  # a saved run loads no other


class TaggedReader(NeuralReader):
    @classmethod
    def check(cls, settings: Settings) -> None:
        super().check(settings)
        _published(settings.model.options.get("tagger"))
        if settings.dataset.language == "zh" and not settings.dataset.generated:
            raise InputError(f"{settings.model.name} needs English text, which it tags.")

    @classmethod
    def helper_for(cls, task: Task) -> Annotator:
        """Tags the training questions first, so that the run's minutes are its training's."""
        annotator = Annotator(task.settings.model.options["tagger"], task.settings.cache_dir)
        chosen = training_questions(task.train, task.settings.training).tolist()
        with Progress(f"{task.label}: tagging", len(chosen), bar=task.bar) as meter:
            for at in range(0, len(chosen), _AT_ONCE):
                task.check_stop()
                some = [*map(task.train.question, chosen[at : at + _AT_ONCE])]
                annotator.tags(text for one in some for text in (one.document, one.query))
                meter.advance(len(some))
        return annotator

    @cached_property
    def helper(self) -> Annotator:
        return Annotator(_published(self.config["model"]["options"]["tagger"]), self.cache)


def _published(tagger: object) -> str:
    if tagger not in _PUBLISHED:
        raise InputError(f"model.options.tagger is one of {', '.join(_PUBLISHED)}, not {tagger}.")
    return str(tagger)
