"""`download`: fetch and verify the sources that a profile reads."""

from argparse import Namespace
from pathlib import Path

from reproduce.cli.overrides import composing
from reproduce.common.errors import MissingData, unknown
from reproduce.config.overrides import key_of
from reproduce.config.schema import Place, Settings
from reproduce.datasets import download, spacy_vectors


def run(options: Namespace) -> int:
    """With `dataset=` or `datasets=[...]`, those alone, and the vectors of any `model=`."""
    composer, overrides = composing(options)
    shared, valid = composer.settings(overrides), set(composer.options("dataset")) - {"files"}
    named = shared.datasets or (
        [shared.dataset.name] if "dataset" in map(key_of, overrides) else []
    )
    for name in set(named) - valid:
        raise unknown("dataset", name, valid)
    everything = ["pd"] if shared.profile_name == "demo" else sorted(valid)
    sources: dict[str, None] = {}
    models: dict[str, None] = {}
    for name in named or everything:
        settings = composer.settings([*overrides, f"dataset={name}"])
        places: list[Place] = (
            [] if settings.dataset.generated else [*settings.dataset.splits.values()]
        )
        vectors = [settings.model.embedding.vectors]
        if not named and settings.dataset.language == "en":
            vectors += settings.glove.values()
        places += [place for place in vectors if not place.spacy]
        sources |= dict.fromkeys(place.source for place in places if place.source)
        models |= dict.fromkeys(place.spacy for place in vectors if place.spacy)
    failed = False
    # A set that needs a licence is a failure only if it was asked for by name.
    wanted = [(name, _installed, True) for name in models]
    wanted += [(name, _obtain, bool(named or shared.sources[name].urls)) for name in sources]
    for name, obtain, needed in wanted:
        try:
            print(f"{name}: {obtain(name, shared)}")
        except MissingData as error:
            print(f"{name}: missing. {error}")
            failed = failed or needed
    return int(failed and not shared.dry_run)


def _installed(name: str, settings: Settings) -> str:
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
