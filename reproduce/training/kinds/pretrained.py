"""Making a run of a pretrained language model, which is only scored."""

from pathlib import Path

from reproduce.common import backend
from reproduce.common.digests import folder_digest
from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.readers.info import HUB, Record, Trained
from reproduce.readers.language_model import downloaded, lacking_extra
from reproduce.training.sources import Sources
from reproduce.training.trainer import Pretrained, Trainer


class PretrainedTrainer(Trainer):
    reads_text = True

    def check(self) -> None:
        name = str(self.settings.model.options.get("name"))
        if not name.startswith(HUB) and not Path(name, "config.json").is_file():
            raise InputError(
                f"model.options.name is '{name}'. Give {HUB}NAME, or a model's folder with its "
                "config.json."
            )
        precision = self.settings.model.options.get("precision")
        if precision and precision not in backend.PRECISIONS:
            raise unknown("model.options.precision", str(precision), backend.PRECISIONS)

    def pretrained(self, sources: Sources) -> Pretrained:
        name = self.settings.model.options["name"]
        if not name.startswith(HUB):
            return Pretrained("weights", name, sources.digest(Path(name), folder_digest))
        return Pretrained("weights", downloaded(name) if self.settings.offline else name, None)

    def lacking(self) -> list[MissingData]:
        return lacking_extra()

    def set_up_process(self) -> None:
        backend.keep_freed_memory()

    def without_training(self) -> Trained:
        from reproduce.readers.language_models import products

        return Trained(precision=products.resolved(self.settings.model.options.get("precision")))

    def describe(self, record: Record) -> str:
        name = Path(record.config["model"]["options"]["name"]).name
        rounded = ", in bfloat16" if record.precision == "bfloat16" else ""
        return f"{name}, no training{rounded}"
