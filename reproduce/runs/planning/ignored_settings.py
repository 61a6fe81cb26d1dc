"""An override that none of a command's runs would use is refused, and never silently ignored."""

from collections.abc import Sequence

from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.overrides import key_of, parsed
from reproduce.config.schema import Settings
from reproduce.readers.helpers import preset_of
from reproduce.training.trainer import trainer_for

# These count only where a model's file or a profile takes a value from them.
_SHARED_VALUES = ("dataset.cas.", "dataset.glove_dropout", "glove.")
_OF_TRAINING = ("training.", "optimizer", "init_from", "dataset.shortlist")
_OF_LAYERS = ("model.embedding.", "model.encoder.", "model.head.", "model.loss.", "model/")


def refuse_ignored(given: Sequence[str], runs: Sequence[Sequence[str]], composer: Composer) -> None:
    """`given` is what the user typed, and `runs` holds the overrides of each run."""
    expected_to_act = [key_of(override) for override in given if _is_expected_to_act(override)]
    if not expected_to_act:
        return
    composed = [(composer.settings(run), run) for run in runs]
    for key in dict.fromkeys(expected_to_act):
        reasons = [_why_ignored(key, settings, run, composer) for settings, run in composed]
        if reasons and all(reasons):
            raise InputError(f"{key} would have no effect: {reasons[0]}. Leave it out.")


def _is_expected_to_act(override: str) -> bool:
    """A switch that is turned off is off, whether or not a run has it. A shared value is not: where
    the run takes its value from elsewhere, `dataset.cas.dropout=0` would leave dropout on.
    """
    if key_of(override).startswith(_SHARED_VALUES):
        return True
    return not parsed(override).is_delete() and bool(parsed(override).value())


def _why_ignored(
    key: str, settings: Settings, overrides: Sequence[str], composer: Composer
) -> str | None:
    trainer, model, training = trainer_for(settings), settings.model, settings.training
    if key.startswith((*_SHARED_VALUES, *_OF_TRAINING, *_OF_LAYERS)) and not trainer.learns:
        return f"{model.name} is not trained"
    if key.startswith(_SHARED_VALUES) and key not in composer.interpolated_keys(overrides):
        return f"{model.name} does not take a value from it (--cfg job shows where it does)"
    if key == "training.decay" and training.schedule != "plateau":
        return "only training.schedule=plateau uses it"
    if key == "training.least_gain" and not training.validations_without_gain:
        return "only training.validations_without_gain uses it"
    if key == "training.head_learning_rate" and not preset_of(model.encoder):
        return f"{model.name} has no pretrained encoder"
    is_our_adam = settings.optimizer["_target_"] == "reproduce.models.optimizers.Adam"
    if key == "training.lazy_embedding" and not is_our_adam:
        return "only optimizer=adam uses it"
    vectors = model.embedding.vectors
    has_vectors = vectors.path or vectors.spacy or vectors.source
    if key in ("model.embedding.rescale", "model.embedding.pretrained_size") and not has_vectors:
        return f"{model.name} has no pretrained vectors"
    if key == "model.embedding.spelled_both_ways" and not model.embedding.characters:
        return "model.embedding.characters is 0"
    return None
