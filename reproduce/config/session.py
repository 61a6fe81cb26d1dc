"""Starting Hydra on our config folders, and putting its errors into plain words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hydra import initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from omegaconf import DictConfig, OmegaConf

from reproduce.common.errors import InputError
from reproduce.config.schema import Settings, Split, Vectors
from reproduce.datasets.download import Source

# Hydra looks for a primary config in one folder alone, and for its defaults in all of them. So
# this one stands in for conf/config.yaml, and puts the schema under it.
WHOLE = "cloze_reproduce"


def _register() -> None:
    store = ConfigStore.instance()
    search = {"searchpath": ["pkg://reproduce.conf"]}
    store.store("cloze_reproduce_schema", _schema())
    store.store(
        WHOLE, {"defaults": ["cloze_reproduce_schema", "config", "_self_"], "hydra": search}
    )


def _schema() -> DictConfig:
    """Every setting with its default. The sections are plain dicts, which `~key` needs."""
    schema = OmegaConf.create(asdict(Settings()) | {"for_dataset": {}, "for_family": {}})
    # Each entry of these gets the defaults of its dataclass.
    schema.dataset.splits = DictConfig({}, element_type=Split)
    schema.glove = DictConfig({}, element_type=Vectors)
    schema.sources = DictConfig({}, element_type=Source)
    # A function of the user's may take any argument, so these stay open to new keys.
    for section in (schema.model.encoder, schema.model.head, schema.model.loss, schema.optimizer):
        OmegaConf.set_struct(section, False)
    return schema


_register()


@contextmanager
def hydra_on(folders: Sequence[Path]) -> Iterator[Any]:
    """Hydra is one global object. A caller who is a Hydra program too gets theirs back."""
    callers = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with initialize_config_dir(str(folders[-1]), "reproduce", version_base="1.3"):
            yield GlobalHydra.instance().hydra
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:  # Hydra's, OmegaConf's, or the parser's of a user's YAML
        raise plain_error(error) from None
    finally:
        if callers:
            GlobalHydra.instance().initialize(callers)


def plain_error(error: BaseException) -> InputError:
    """Hydra's or OmegaConf's complaint, without its internals."""
    cause = error.__cause__ or error
    first_paragraph = str(cause).split("\n    full_key")[0].split("\n\n")[0]
    text = first_paragraph.replace("\n", " ")
    key = getattr(cause, "full_key", None)
    return InputError(f"{key}: {text}" if key else text)
