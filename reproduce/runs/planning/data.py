"""From a dataset's settings to token stores: find or fetch each file, then read or build it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

import numpy as np

from reproduce.build import rebuilt
from reproduce.build.note import read_note
from reproduce.common.digests import source_digests, stamp
from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.common.progress import track
from reproduce.config.schema import Dataset, Settings, Split
from reproduce.datasets import download, formats, token_store
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question
from reproduce.datasets.recipes import generated
from reproduce.datasets.text import tagging
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import Store, open_store
from reproduce.readers.limits import check_answers, check_blanks
from reproduce.runs.planning import leaks
from reproduce.runs.stored.folder import located
from reproduce.runs.stored.prepared import Prepared
from reproduce.training.sources import Sources
from reproduce.training.trainer import trainer_for


def _preparing_code() -> dict[str, str]:
    """After an edit to it, questions are prepared again. If they come out the same, so do runs."""
    modules = ("formats", "recipes", "text", "mentions.py", "overlap.py", "question.py")
    of_datasets = [f"datasets/{name}" for name in (*modules, "likeness.py", "token_store.py")]
    return source_digests("build", "runs/planning/data.py", "runs/planning/leaks.py", *of_datasets)


class Data:
    """Prepares each split once a command."""

    def __init__(self) -> None:
        self.sources = Sources()
        self._prepared: dict[str, Prepared] = {}
        self._compared: set[tuple[str | None, ...]] = set()
        self._digests: dict[Callable[[], dict[str, str]], dict[str, str]] = {}

    def once(self, digest: Callable[[], dict[str, str]]) -> dict[str, str]:
        """Digests of code, which are the same for all the runs of a command."""
        if digest not in self._digests:
            self._digests[digest] = digest()
        return self._digests[digest]

    def split(self, settings: Settings, name: str) -> Prepared:
        dataset = settings.dataset
        if name not in dataset.splits:
            raise unknown(f"split of {dataset.name}", name, dataset.splits)
        where = settings.data_dir, dataset.name, name
        how = (
            dataset.generated,
            _has_candidates(settings),
            segmenter_of(dataset),
            _keeps_text(settings, name),
        )
        key = repr((where, dataset.splits[name], how))
        if key not in self._prepared:
            self._prepared[key] = self._prepare(settings, name)
        return self._prepared[key]

    def check_leak(self, settings: Settings, name: str) -> None:
        """Once a command, for each pair of training questions and others."""
        split = settings.dataset.splits[name]
        asked, train = self.split(settings, name), self.split(settings, "train")
        is_generated = settings.dataset.generated and not split.path
        pair = asked.digest, train.digest, settings.init_from
        if is_generated or pair in self._compared:
            return
        start = located(Path(settings.init_from)) if settings.init_from else None
        count = leaks.repeated(settings.cache_dir, asked, train, start)
        leaks.judge(count, asked.questions, split, split.path or f"{settings.dataset.name} {name}")
        self._compared.add(pair)

    def again(self, settings: Settings, name: str, digest: str) -> Prepared | None:
        """Questions that were scored before: the split of that name, or any that is prepared."""
        if name in settings.dataset.splits:
            with suppress(MissingData):
                prepared = self.split(settings, name)
                if prepared.digest == digest:
                    return prepared
        folder = token_store.with_digest(settings.cache_dir, digest)
        return Prepared.at(name, folder) if folder else None

    def _prepare(self, settings: Settings, name: str) -> Prepared:
        dataset, split = settings.dataset, settings.dataset.splits[name]
        if dataset.generated and not split.path:
            recipe = (1600 if name == "train" else 100, name, _has_candidates(settings))
            folder = self._store(settings, recipe, lambda: generated.questions(*recipe))
        else:
            folder = self._from_members(settings, name)
        whole = open_store(folder)
        differs = "generated questions" if dataset.generated else _differs(split, whole)
        if split.sample and split.sample < len(whole):
            drawn = np.sort(np.random.default_rng(0).permutation(len(whole))[: split.sample])
            key = [whole.digest, split.sample]
            folder = self._store(settings, key, lambda: map(whole.question, drawn.tolist()))
            sample = f"a random sample of {split.sample:,} of the {len(whole):,} questions"
            differs = f"{differs}, and {sample}" if differs else sample
        _check_usable(open_store(folder), split, name)
        source = Path(split.path).name if split.path else f"{dataset.name} {name}"
        return Prepared.at(name, folder, differs, f"part of {source}" if split.part else source)

    def _from_members(self, settings: Settings, name: str) -> Path:
        split = settings.dataset.splits[name]
        followers = [replace(split, member=member) for member in split.followed_by or ()]
        folders = [
            self.sources.using(settings, place, lambda path: self._from_file(settings, name, path))
            for place in (split, *followers)
        ]
        if not followers:
            return folders[0]
        stores = [open_store(folder) for folder in folders]
        key = [store.digest for store in stores]
        return self._store(settings, key, lambda: chain.from_iterable(map(Store.questions, stores)))

    def _from_file(self, settings: Settings, name: str, path: Path) -> Path:
        dataset, split = settings.dataset, settings.dataset.splits[name]
        tokeniser = Tokeniser(segmenter_of(dataset), verbatim=not split.path)
        reading = Reading(split.encoding, split.format, split.columns, tokeniser, split.first_index)
        is_official_training = name == "train" and not (split.path or split.build)
        avoided = self._avoided(settings, split)
        keeps_text = _keeps_text(settings, name)
        faults: list[InputError] = []

        def questions() -> Iterable[Question]:
            if split.build:
                found = self._built(settings, split, path, avoided)
            elif is_official_training:
                found = formats.read_official_training(path, reading, faults)
            else:
                found = formats.read(path, reading)
            if not keeps_text:
                found = map(token_store.without_text, found)
            return track(found, f"Preparing {dataset.name} {name}", split.questions)

        key = [*_inputs(split, path, tokeniser), is_official_training, [*avoided], keeps_text]
        folder = self._store(settings, key, questions, faults)
        if split.path:
            store = open_store(folder)
            check_blanks(store, split.path)
            check_answers(store, split.path)
        if part := split.part:
            whole = open_store(folder)
            return self._store(settings, [key, part], lambda: leaks.part_of(whole, part, path.name))
        return folder

    def _avoided(self, settings: Settings, split: Split) -> dict[str, Prepared]:
        """The splits whose text this one must not hold, by their digests."""
        names = split.build.apart_from if split.build else None
        prepared = [self.split(settings, name) for name in names or ()]
        return {one.digest: one for one in prepared}

    def _built(
        self, settings: Settings, split: Split, path: Path, avoided: dict[str, Prepared]
    ) -> Iterator[Question]:
        recipe = split.build
        assert recipe
        if recipe.recipe == "chinese":
            return rebuilt.from_news(path, split.encoding, recipe)
        if recipe.recipe == "stories":
            return rebuilt.from_stories(path, recipe, [one.open() for one in avoided.values()])
        from reproduce.build.books import rebuilt_questions, word_usage

        evaluation_books = []
        for member in recipe.compare_with or ():
            places = download.places(settings.sources["cbt"], member, Path(settings.data_dir))
            evaluation_books += list(places)[:1]
        usage = self.sources.using(settings, recipe.usage, word_usage) if recipe.usage else None
        cache = settings.cache_dir
        return rebuilt_questions(path, split.encoding, recipe, cache, evaluation_books, usage)

    def _store(
        self,
        settings: Settings,
        key: object,
        questions: Callable[[], Iterable[Question]],
        faults: list[InputError] | None = None,
    ) -> Path:
        key = [self.once(_preparing_code), key]
        return token_store.prepare(
            settings.cache_dir, key, questions, () if faults is None else faults
        )


def _has_candidates(settings: Settings) -> bool:
    """Of generated questions."""
    dataset = settings.dataset
    return dataset.generated and (dataset.candidates or settings.model.needs_candidates)


def _keeps_text(settings: Settings, name: str) -> bool:
    """The text is then part of what the questions are, so only a reader that takes it gets it."""
    return bool(settings.dataset.splits[name].path) and trainer_for(settings).reads_text


def _inputs(split: Split, path: Path, tokeniser: Tokeniser) -> list[object]:
    """All that a file's questions depend on, besides our code."""
    inputs: list[object] = [stamp(path), split.encoding]
    if path.name and path.with_suffix(".answer").exists():  # CMRC's
        inputs.append(stamp(path.with_suffix(".answer")))
    if split.build:
        model = split.build.tagger if split.build.recipe == "english" else tagging.MODELS["zh"]
        inputs += [asdict(split.build), tagging.versions(model)]
    if split.path:
        segmenter = tokeniser.segmenter or tagging.MODELS["zh"]
        inputs += [
            split.format,
            split.columns,
            split.first_index,
            segmenter,
            tagging.versions(segmenter),
        ]
    return inputs


def _check_usable(store: Store, split: Split, name: str) -> None:
    where = split.path or split.member
    if not len(store):
        advice = " Too few are left once a part is held out: give --valid." if split.part else ""
        raise InputError(f"{where} gives no questions for the {name} split.{advice}")
    unanswered = int((store.rows["answer"] < 0).sum())
    if unanswered and name != "train":
        raise InputError(f"{where}: {unanswered} questions have no answer to score against.")


def _differs(split: Split, store: Store) -> str | None:
    if split.differs:
        return split.differs
    if split.questions is None or split.build or split.part:
        return "not a set that the paper used"
    if len(store) + store.malformed != split.questions:
        return f"{len(store):,} questions where the official file has {split.questions:,}"
    if split.digest not in (None, store.digest):
        return "the questions are not those of the official file"
    return None


def segmenter_of(dataset: Dataset) -> str | None:
    """The one that was named, or else the one that `build` used on the training text."""
    if dataset.segmenter:
        return dataset.segmenter
    train = dataset.splits.get("train")
    note = read_note(Path(train.path).parent) if train and train.path else None
    return note.tokeniser if note else None
