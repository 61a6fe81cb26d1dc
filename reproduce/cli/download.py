"""`download`: fetch and verify the sources that a profile reads."""

from argparse import Namespace
from pathlib import Path

from reproduce.cli.overrides import composing
from reproduce.common.errors import MissingData, unknown
from reproduce.config.overrides import has_key
from reproduce.config.schema import Place, Settings
from reproduce.datasets import download, spacy_vectors


def run(options: Namespace) -> int:
    """With `dataset=` or `datasets=[...]`, those alone, and the vectors of any `model=`."""
    composer, overrides = composing(options)
    shared = composer.settings(overrides)
    every = [name for name in composer.options("dataset") if name != "files"]
    named = shared.datasets or ([shared.dataset.name] if has_key(overrides, "dataset") else [])
    for name in named:
        if name not in every:
            raise unknown("dataset", name, every)
    sources: dict[str, None] = {}
    models: dict[str, None] = {}
    for name in named or (["pd"] if shared.profile_name == "demo" else every):
        settings = composer.settings([*overrides, f"dataset={name}"])
        vectors = [settings.model.embedding.vectors]
        if not named and settings.dataset.language == "en":
            vectors += settings.glove.values()
        places: list[Place] = (
            [] if settings.dataset.generated else [*settings.dataset.splits.values()]
        )
        places += [place for place in vectors if not place.spacy]
        sources |= dict.fromkeys(place.source for place in places if place.source)
        models |= dict.fromkeys(place.spacy for place in vectors if place.spacy)
    if not named and shared.profile_name == "rebuilt":
        sources["cmrc2019"] = None  # for two rows of Table 5

    failed = False
    for name in (*models, *sources):
        try:
            print(f"{name}: {_installed(name) if name in models else _obtain(name, shared)}")
        except MissingData as error:
            print(f"{name}: missing. {error}")
            # A set that needs a licence is a failure only if it was asked for by name.
            failed |= bool(name in models or named or shared.sources[name].urls)
    return 1 if failed and not shared.dry_run else 0


def _installed(name: str) -> str:
    return f"installed in {spacy_vectors.installed(name)}"


def _obtain(name: str, settings: Settings) -> str:
    source, data_dir = settings.sources[name], Path(settings.data_dir)
    if other := download.other_packing(source, data_dir):
        return f"{other} is present. It is not the published file, so no checksum applies."
    download.fetch(source, data_dir, settings.offline or settings.dry_run)
    for file, checksum in source.files.items():
        if not download.matches(data_dir / file, checksum):
            raise MissingData(f"{data_dir / file} has the wrong checksum. Delete it and try again.")
    return f"verified, in {data_dir}"
