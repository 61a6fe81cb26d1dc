"""Overrides to `Settings`. Mistakes are refused here, before any work starts.

The later wins: the dataset's file, the model's, the model's entry for that dataset, the profile's,
the profile's entries for that dataset and for the model's family, and the overrides.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.common.json_files import Json
from reproduce.config import hydra_files, parts, yaml_files
from reproduce.config.overrides import has_key, key_of, parsed
from reproduce.config.schema import Embedding, Part, Settings
from reproduce.config.trees import flatten, merged, typed, with_defaults
from reproduce.datasets.spacy_vectors import installed
from reproduce.datasets.vectors import vectors_width

GROUPS = ("model", "dataset", "profile", "optimizer")
_DEFAULTS = {"dataset": "pd", "profile": "paper"}  # conf/config.yaml has the other two
_ALWAYS = ("sources/published", "part/equal")
_FAMILY = "model.family"
_our_tree = cache(partial(hydra_files.tree, [yaml_files.CONF]))


class Composer:
    """The project's `conf/`, and before it any folder of the user's with the same layout."""

    def __init__(self, config_dir: Path | None = None) -> None:
        self.config_dir, self.folders = config_dir, yaml_files.folders(config_dir)
        self._tree = cache(partial(hydra_files.tree, self.folders)) if config_dir else _our_tree
        self.options = cache(lambda group: list(yaml_files.group(group, self.folders)))
        self._launching = cache(partial(hydra_files.launching, self.folders))
        for own in self.folders[1:]:
            sys.path += {str(own)} - set(sys.path)  # so that its YAML can name its modules
            for file in own.glob("profile/*/*.yaml"):
                raise InputError(
                    f"{file} is not read: a profile is one file. Move its settings under "
                    "`for_dataset` or `for_family` there, as conf/profile/rebuilt.yaml does."
                )

    def settings(self, overrides: Sequence[str]) -> Settings:
        for line in overrides:
            self._refuse_form(line)
        launching = tuple(o for o in overrides if key_of(o).startswith("hydra"))
        if launching:
            self._launching((*launching, *(o for o in overrides if key_of(o) == "profile")))
        given = {key_of(o): parsed(o).value() for o in overrides if key_of(o) in (*GROUPS, _FAMILY)}
        tree = self._files(given.pop(_FAMILY, None), given)
        for line in overrides:
            if key_of(line) not in GROUPS and line not in launching:
                tree = _overridden(tree, line)
        settings: Settings = typed(_resolved(tree), Settings)
        for key, part in parts_of(settings):
            _check_arguments(key, part)
        if not has_key(overrides, "model.embedding.size"):
            _take_width(settings.model.embedding)
        splits = settings.dataset.splits
        settings.dataset.splits = {name: s for name, s in splits.items() if s.path or s.source}
        settings.data_dir = settings.data_dir or yaml_files.default_data_dir()
        return settings

    def _refuse_form(self, line: str) -> None:
        override, key = parsed(line), key_of(line)
        if override.is_sweep_override():
            raise InputError(f"'{line}' lists several values. Add -m to sweep.")
        if override.is_delete():
            raise InputError(f"'{line}': set a key to null to turn it off.")
        if key in GROUPS and override.value() not in self.options(key):
            raise unknown(key, str(override.value()), self.options(key))

    def _files(self, family: Any, chosen: Json) -> Json:
        """Hydra composes each group alone, and once: `all` needs over a hundred combinations."""
        dataset, profile = (
            self._tree(f"{group}/{chosen.get(group, name)}") for group, name in _DEFAULTS.items()
        )
        reader = tuple(f"{group}='{chosen[group]}'" for group in chosen if group not in _DEFAULTS)
        model = dict(self._tree("config", reader))
        on_dataset = (model.pop("for_dataset", None) or {}).get(dataset["dataset"].get("name"), {})
        tree = reduce(merged, [*map(self._tree, _ALWAYS), dataset, model, on_dataset, profile])
        tree = with_defaults(tree, Settings)
        for_dataset = (tree.pop("for_dataset", None) or {}).get(tree["dataset"]["name"], {})
        families = tree.pop("for_family", None) or {}
        for_family = families.get(str(family or tree["model"]["family"]), {})
        whole: Json = with_defaults(reduce(merged, [tree, for_dataset, for_family]), Settings)
        return whole | ({"optimizer": model["optimizer"]} if "optimizer" in chosen else {})


def parts_of(settings: Settings) -> Iterator[tuple[str, Part]]:
    """Each setting that names code, by its key."""
    model = settings.model
    terms = {f"model.loss.{name}": term for name, term in model.loss.items()}
    every = {"model.encoder": model.encoder, "model.head": model.head, **terms}
    for key, part in (every | {"optimizer": settings.optimizer}).items():
        if part and "_target_" in part:
            yield key, part


def _take_width(embedding: Embedding) -> None:
    """A user's own vectors say how large the embedding is."""
    place = embedding.vectors
    with suppress(MissingData):  # a run that needs them says so
        if place.path or place.spacy:
            width = vectors_width(Path(place.path or installed(str(place.spacy))))
            if embedding.pretrained_size:
                embedding.pretrained_size, width = width, max(width, embedding.size)
            embedding.size = width


def _overridden(tree: Json, line: str) -> Json:
    """Only `+key=value` adds a key that no file, schema or function's signature has."""
    key, override = key_of(line), parsed(line)
    *sections, last = key.split(".")
    inside = tree
    for name in sections:
        inside = inside[name] if isinstance(inside.get(name), dict) else {}
    taken = [*inside, *(parts.parameters(str(inside.get("_target_"))) or ())]
    if last not in taken and not line.startswith("+"):
        near = [".".join([*sections, name]) for name in taken]
        raise unknown("setting", key, {*dict(flatten(tree)), *GROUPS, *near})
    value: Any = reduce(lambda inner, name: {name: inner}, key.split(".")[::-1], override.value())
    changed: Json = merged(tree, value)
    return changed


def _resolved(tree: Json) -> Json:
    """OmegaConf is slow, so it is spared the large sections that no `${...}` stands in or names."""
    references = " ".join(re.findall(r"\$\{[^'\"]*", repr(tree)))

    def plain(section: Json, *names: str) -> Json:
        kept = (name for name in names if name in section and name not in references)
        return {n: section[n] for n in kept if not re.search(r"\$\{|\?\?\?", repr(section[n]))}

    aside, dataset = plain(tree, "sources", "training"), tree["dataset"]
    splits = plain(dataset, "splits") if "dataset}" not in references else {}
    rest = tree | dict.fromkeys(aside) | {"dataset": dataset | dict.fromkeys(splits)}
    try:
        found: Any = OmegaConf.to_container(
            OmegaConf.create(rest), resolve=True, throw_on_missing=True
        )
    except OmegaConfBaseException as error:
        raise hydra_files.plain_error(error) from None
    return dict(found) | aside | {"dataset": found["dataset"] | splits}


def _check_arguments(key: str, part: Part) -> None:
    """A null takes out an inherited argument that the part does not have."""
    taken = parts.parameters(str(part["_target_"]))
    own = {"_target_", *(["weight"] if key.startswith("model.loss.") else [])}
    for name in sorted(part.keys() - own) if taken is not None else ():
        assert taken is not None
        if name in taken:
            part[name] = typed(part[name], taken[name].hint, f"{key}.{name}")
        elif part.pop(name) is not None:
            raise InputError(
                f"{part['_target_']} takes no {name}. It takes: {', '.join(taken) or 'nothing'}. "
                f"Remove {key}.{name}, or set it to null."
            )
    if "weight" in own and "weight" in part:
        part["weight"] = typed(part["weight"], float, f"{key}.weight")
