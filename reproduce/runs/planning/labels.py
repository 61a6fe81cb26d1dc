"""A run in words: its label, and the command that repeats it."""

import os
import shlex
from collections.abc import Collection, Sequence
from dataclasses import fields
from pathlib import Path

from reproduce.config.overrides import key_of, names_a_path, parsed, with_value
from reproduce.config.schema import INCIDENTAL, Settings
from reproduce.training.trainer import trainer_for

_LEFT_OUT = {"seed", "hydra", *(f.name for f in fields(Settings) if f.metadata == INCIDENTAL)}
_KEPT_TO_RESUME = ("data_dir", "runs_dir", "results_dir", "offline", "test", "force")


def label(
    settings: Settings, overrides: Sequence[str], seed: bool = True, swept: Collection[str] = ()
) -> str:
    """The `swept` keys are shown whatever they are, since they tell it from other runs."""
    words = [f"{settings.model.name} on {settings.dataset.name}"]
    for key, override in _identifying(overrides).items():
        if _is_shown(key) or (key in swept and key not in ("model", "dataset")):
            words.append(override)
    if seed and trainer_for(settings).learns:
        words.append(f"seed={settings.seed}")
    return " ".join(words)


def repeating(settings: Settings, overrides: Sequence[str]) -> list[str]:
    """Their paths lead from the folder in which the run was started, since records get shared."""
    kept = []
    for key, override in _identifying(overrides).items():
        path = parsed(override).value() if names_a_path(key) else None
        if path:
            override = with_value(override, os.path.relpath(str(path).replace(r"\${", "${")))
        kept.append(override)
    return [*kept, f"seed={settings.seed}"]


def resuming(settings: Settings, overrides: Sequence[str]) -> list[str]:
    """With the folders that it was given, and without a score on test that nobody asked for."""
    kept = [override for override in overrides if key_of(override) in _KEPT_TO_RESUME]
    return [*repeating(settings, overrides), *kept]


def command(overrides: Sequence[str], config_dir: Path | None) -> str:
    options = ["--config-dir", os.path.relpath(config_dir)] if config_dir else []
    return f"python -m reproduce train {shlex.join([*options, *overrides])}"


def _is_shown(key: str) -> bool:
    if names_a_path(key):
        return False
    if key.startswith("dataset.splits"):
        return ".build." in key
    return "." in key or "/" in key or key in ("optimizer", "experiment")


def _identifying(overrides: Sequence[str]) -> dict[str, str]:
    """The last override of each key that may shape a run."""
    last = {key_of(override): override for override in overrides}
    return {key: last[key] for key in last if key.replace("/", ".").split(".")[0] not in _LEFT_OUT}
