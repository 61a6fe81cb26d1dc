"""Overrides to `Settings`, by one Hydra composition. Mistakes are refused before any work."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from hydra import compose
from hydra.errors import ConfigCompositionException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from reproduce.common.cache import default_data_dir
from reproduce.common.digests import stamp
from reproduce.common.errors import InputError, MissingData, missing_extra, unknown
from reproduce.common.json_files import Json
from reproduce.config import entries, parts
from reproduce.config.checks import flatten, typed
from reproduce.config.folders import CONF, config_folders, group
from reproduce.config.overrides import chooses_a_file, has_key, key_of, parsed
from reproduce.config.schema import Embedding, Settings
from reproduce.config.session import WHOLE, hydra_on, plain_error
from reproduce.datasets.spacy_vectors import installed
from reproduce.datasets.vectors import vectors_width

_GROUPS = ("model", "dataset", "profile", "optimizer", "experiment", "model/encoder", "model/head")
_DROP_ENTRIES = ("~for_dataset", "~for_family")  # once a run has taken its own
# Hydra's other settings are about a job's working folder and its logs, which a run does not have.
_HYDRA_KEYS_IN_USE = re.compile(
    r"launcher.*|sweep.*|mode|runtime\..*|overrides\..*|job\.(name|env_\w+|override_dirname).*"
)


class Composer:
    """Composes from the project's `conf/`, and before it from any folder of the user's."""

    def __init__(self, config_dir: Path | None = None) -> None:
        self.config_dir = config_dir
        self.folders = config_folders(config_dir)
        self._composed: dict[object, Any] = {} if config_dir else _shared(str(stamp(CONF)))
        if config_dir and str(self.folders[-1]) not in sys.path:
            sys.path.append(str(self.folders[-1]))  # so that its YAML can name its modules

    def options(self, name: str) -> list[str]:
        return list(group(name, self.folders))

    def settings(self, overrides: Sequence[str]) -> Settings:
        config = self._remembered(overrides)
        try:
            values = {key: _resolved(config, key) for key in config if key != "hydra"}
        except OmegaConfBaseException as error:
            raise plain_error(error) from None
        settings: Settings = typed(values, Settings)
        for key, part in parts.parts_of(settings):
            parts.check_arguments(key, part)
        if not has_key(overrides, "model.embedding.size"):
            _take_width(settings.model.embedding)
        splits = settings.dataset.splits
        settings.dataset.splits = {name: s for name, s in splits.items() if s.path or s.source}
        settings.data_dir = settings.data_dir or default_data_dir()
        if settings.init_from and not Path(settings.init_from).exists():
            by_its_name = Path(settings.runs_dir, settings.init_from)
            settings.init_from = (
                str(by_its_name) if by_its_name.is_symlink() else settings.init_from
            )
        return settings

    def config(self, overrides: Sequence[str]) -> DictConfig:
        """The composed config, with its `hydra` node and its `${...}` unresolved."""
        with self._prepared(overrides) as (_, completed):
            try:
                config = compose(WHOLE, completed, return_hydra_config=True)
            except ConfigCompositionException as error:
                raise self._explained(error, overrides) from None
        if self.config_dir or any(key_of(override).startswith("hydra") for override in overrides):
            _refuse_unused_hydra_keys(config)
        return config

    def profile(self, overrides: Sequence[str]) -> str:
        """The one that the overrides choose, directly or through an experiment."""
        return str(self._remembered(overrides).hydra.runtime.choices.profile)

    def interpolated_keys(self, overrides: Sequence[str]) -> set[str]:
        """The keys that other settings take their value from, as `${key}`."""
        unresolved = OmegaConf.to_container(self._remembered(overrides))
        return set(re.findall(r"\$\{([\w.]+)\}", repr(unresolved)))

    def show_config(
        self, overrides: Sequence[str], kind: str, package: str | None, resolve: bool
    ) -> None:
        """Hydra's `--cfg`."""
        config = self.config(overrides)
        if package not in (None, "_global_") and OmegaConf.select(config, str(package)) is None:
            raise unknown("package", str(package), map(str, config))
        with self._prepared(overrides) as (hydra, completed):
            hydra.show_cfg(WHOLE, completed, kind, package, resolve)

    def show_info(self, overrides: Sequence[str], kind: str) -> None:
        """Hydra's `--info`."""
        self.config(overrides)
        with self._prepared(overrides) as (hydra, completed):
            hydra.show_info(kind, WHOLE, completed)

    def _remembered(self, overrides: Sequence[str]) -> DictConfig:
        key = tuple(overrides)
        if key not in self._composed:
            self._composed[key] = self.config(overrides)
        config: DictConfig = self._composed[key]
        return config

    @contextmanager
    def _prepared(self, overrides: Sequence[str]) -> Iterator[tuple[Any, list[str]]]:
        """Hydra, with the entries that apply in its store, and the overrides to give it."""
        for override in overrides:
            self._check_form(override)
        with hydra_on(self.folders) as hydra:
            yield hydra, [*entries.prepare(hydra, self.folders, overrides), *_DROP_ENTRIES]

    def _check_form(self, override: str) -> None:
        key, given = key_of(override), parsed(override)
        if given.is_sweep_override():
            raise InputError(f"'{override}' lists several values. Add -m to sweep.")
        if given.is_delete() or not chooses_a_file(override):
            return
        value = given.value()
        for name in map(str, value) if isinstance(value, list) else [str(value)]:
            if key in _GROUPS and name not in self.options(key):
                raise unknown(key, name, self.options(key))
            if key in ("hydra/launcher", "hydra/sweeper"):
                self._check_plugin(key, name)

    def _check_plugin(self, key: str, name: str) -> None:
        with hydra_on(self.folders) as hydra:
            plugins = hydra.config_loader.get_group_options(key)
        if name in plugins:
            return
        if name in ("submitit_local", "submitit_slurm"):
            raise missing_extra(f"The {name} launcher", "launchers")
        if name == "optuna":
            raise MissingData("hydra/sweeper=optuna needs `pip install hydra-optuna-sweeper`.")
        raise unknown(key, name, plugins)

    def _explained(self, error: Exception, overrides: Sequence[str]) -> InputError:
        """For a key that does not exist, Hydra advises `+key`. Far more often it is mistyped."""
        missing = re.match(r"Could not override '([^']+)'\.\nTo append", str(error))
        if not missing or missing[1].startswith("hydra"):
            return plain_error(error)
        config = compose(WHOLE, list(filter(chooses_a_file, overrides)))
        keys = [key for key, _ in flatten(_unresolved(config)) if not key.startswith("for_")]
        return unknown("setting", missing[1], [*keys, *_GROUPS])


@cache
def _shared(version_of_conf: str) -> dict[object, Any]:
    """Composing takes a fifth of a second, so a process remembers it until a file is edited."""
    return {}


def _unresolved(config: DictConfig) -> Json:
    content: Any = OmegaConf.to_container(config)
    return dict(content)


def _resolved(config: DictConfig, key: Any) -> Any:
    value = config[key]
    if OmegaConf.is_config(value):
        return OmegaConf.to_container(value, resolve=True, throw_on_missing=True)
    return value


def _refuse_unused_hydra_keys(config: DictConfig) -> None:
    usual = dict(flatten(_unresolved(Composer()._remembered([]).hydra)))
    for key, value in flatten(_unresolved(config.hydra)):
        if value != usual.get(key) and not _HYDRA_KEYS_IN_USE.fullmatch(key):
            raise InputError(
                f"hydra.{key} would have no effect. A run's folder is under runs_dir, and a "
                "launcher's logs are under hydra.sweep.dir."
            )


def _take_width(embedding: Embedding) -> None:
    """A user's own vectors say how large the embedding is."""
    place = embedding.vectors
    if not (place.path or place.spacy):
        return
    with suppress(MissingData):  # a run that needs them says so
        width = vectors_width(Path(place.path or installed(str(place.spacy))))
        if embedding.pretrained_size:
            embedding.pretrained_size = width
            embedding.size = max(width, embedding.size)
        else:
            embedding.size = width
