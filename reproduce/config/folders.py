"""The project's `conf/`, and a folder of the user's with the same layout."""

from copy import deepcopy
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from reproduce.common.errors import InputError

CONF = Path(__file__).parents[1] / "conf"


def config_folders(config_dir: Path | None) -> list[Path]:
    """A file in a later folder replaces one of the same name in an earlier folder."""
    if config_dir is None:
        return [CONF]
    if not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir}: no such folder")
    return [CONF, config_dir.resolve()]


def group(name: str, folders: list[Path]) -> dict[str, Path]:
    """The files of a config group, by name. The CAS paper's tables come first."""
    files = {path.stem: path for folder in folders for path in folder.glob(f"{name}/*.yaml")}
    order = sorted(files, key=lambda option: (not option.startswith("table"), option))
    return {option: files[option] for option in order}


def read_yaml(path: Path) -> Any:
    """One file as it stands, without composing."""
    try:
        return deepcopy(_parsed(path.read_text("utf-8")))
    except (yaml.YAMLError, OmegaConfBaseException, UnicodeError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None


@cache
def _parsed(text: str) -> Any:
    return OmegaConf.to_container(OmegaConf.load(StringIO(text)))
