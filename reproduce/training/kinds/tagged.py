"""Making a run of a Keras reader that also reads spaCy's tags."""

from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import Progress
from reproduce.datasets.text.annotations import Annotator
from reproduce.readers.tagged import TaggedReader, published_tagger
from reproduce.training.kinds.neural import NeuralTrainer, lacking_spacy_model
from reproduce.training.schedule import training_questions
from reproduce.training.trainer import Task

_AT_ONCE = 200  # questions


class TaggedTrainer(NeuralTrainer):
    reader = TaggedReader
    can_be_timed = False

    def check(self) -> None:
        super().check()
        model, dataset = self.settings.model, self.settings.dataset
        published_tagger(model.options.get("tagger"))
        if dataset.language == "zh" and not dataset.generated:
            raise InputError(f"{model.name} needs English text, which it tags.")

    def lacking(self) -> list[MissingData]:
        return [*super().lacking(), *lacking_spacy_model(self.settings.model.options["tagger"])]

    def helper(self, task: Task) -> Annotator:
        """Tags the training questions first, so that the run's minutes are those of training."""
        annotator = Annotator(self.settings.model.options["tagger"], self.settings.cache_dir)
        chosen = training_questions(task.train, self.settings.training).tolist()
        with Progress(f"{task.label}: tagging", len(chosen), bar=task.bar) as meter:
            for start in range(0, len(chosen), _AT_ONCE):
                task.check_stop()
                questions = [task.train.question(at) for at in chosen[start : start + _AT_ONCE]]
                annotator.tags(text for one in questions for text in (one.document, one.query))
                meter.advance(len(questions))
        return annotator
