"""From a dataset's settings to token stores: find or fetch each file, then read or build it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from reproduce.build.note import read_note
from reproduce.common import files
from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.common.progress import track
from reproduce.config.schema import Dataset, Place, Recipe, Settings, Split
from reproduce.datasets import download, formats, spacy_vectors, token_store
from reproduce.datasets.formats import tagged
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question
from reproduce.datasets.recipes import chinese, generated
from reproduce.datasets.text import tagging
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.vectors import vectors_digest
from reproduce.readers.limits import check_answers, check_blanks
from reproduce.runs import leaks

T = TypeVar("T")


@dataclass(frozen=True)
class Prepared:
    """A split that is ready to use."""

    folder: Path
    digest: str
    questions: int
    differs: str | None  # None if it is the paper's set

    def open(self) -> token_store.Store:
        return token_store.open_store(self.folder)


class Data:
    """Prepares each split once a command, and remembers what could not be had."""

    def __init__(self, fetch: bool = True) -> None:
        self.fetch = fetch
        self._found: dict[str, Prepared] = {}
        self._unfetched: dict[str, MissingData] = {}
        self._compared: set[tuple[str, str]] = set()
        self._digests: dict[Path, str] = {}

    def split(self, settings: Settings, name: str) -> Prepared:
        dataset = settings.dataset
        if name not in dataset.splits:
            raise unknown(f"split of {dataset.name}", name, dataset.splits)
        key = repr(
            (
                settings.data_dir,
                dataset.generated,
                dataset.name,
                dataset.splits[name],
                name,
                segmenter_of(dataset),
            )
        )
        if key not in self._found:
            self._found[key] = self._prepare(settings, name)
        return self._found[key]

    def check_leak(self, settings: Settings, name: str) -> None:
        """Once a command, for each pair of training questions and others."""
        asked, train = self.split(settings, name), self.split(settings, "train")
        split, pair = settings.dataset.splits[name], (asked.digest, train.digest)
        if pair not in self._compared and (split.path or not settings.dataset.generated):
            count = leaks.repeated(settings.cache_dir, pair, lambda: (asked.open(), train.open()))
            leaks.judge(
                count, asked.questions, split, split.path or f"{settings.dataset.name} {name}"
            )
            self._compared.add(pair)

    def vectors(self, settings: Settings) -> tuple[Path, str] | None:
        """The file or folder of the model's word vectors and its digest, if it uses any."""

        def digested(path: Path) -> tuple[Path, str]:
            return path.absolute(), self.digest(path, vectors_digest)

        place = settings.model.embedding.vectors
        if place.spacy and not place.path:
            return digested(spacy_vectors.installed(place.spacy))
        return self.using(settings, place, digested) if place.path or place.source else None

    def digest(self, path: Path, of: Callable[[Path], str]) -> str:
        if path not in self._digests:
            self._digests[path] = of(path)
        return self._digests[path]

    def again(self, settings: Settings, name: str, digest: str) -> Prepared | None:
        """Questions that were scored before: the split of that name, or any that is prepared."""
        if name in settings.dataset.splits:
            with suppress(MissingData):
                if (prepared := self.split(settings, name)).digest == digest:
                    return prepared
        for folder in token_store.with_digest(settings.cache_dir, digest):
            return Prepared(folder.absolute(), digest, len(token_store.open_store(folder)), None)
        return None

    def using(self, settings: Settings, place: Place, use: Callable[[Path], T]) -> T:
        """Call `use` on the first copy of a file that exists, downloading it if none does."""
        if place.path:
            return use(Path(place.path))
        if place.source not in settings.sources or not place.member:
            raise unknown("source", str(place.source), settings.sources)
        source, data_dir = settings.sources[place.source], Path(settings.data_dir)
        lacking = MissingData(f"{place.source} holds no {place.member}")
        names = [place.member, *(place.other_members or ())]
        for fetched in (False, True):
            for path in (p for name in names for p in download.places(source, name, data_dir)):
                try:
                    return use(path)
                except MissingData as error:
                    lacking = error
            if not fetched and place.source not in self._unfetched:
                try:
                    download.fetch(source, data_dir, settings.offline or not self.fetch)
                except MissingData as error:
                    self._unfetched[place.source] = error
            if place.source in self._unfetched:
                raise self._unfetched[place.source]
        raise lacking

    def _prepare(self, settings: Settings, name: str) -> Prepared:
        dataset, split = settings.dataset, settings.dataset.splits[name]
        cache = settings.cache_dir
        tokeniser = Tokeniser(segmenter_of(dataset), verbatim=not split.path)
        reading = Reading(split.encoding, split.format, split.columns, tokeniser)
        label = f"Preparing {dataset.name} {name}"

        def from_file(path: Path) -> Path:
            beside = path.with_suffix(".answer") if path.name else path
            stamps = [files.stamp(file) for file in (path, beside) if file == path or file.exists()]
            tolerant = name == "train" and not (split.path or split.build)
            key = [stamps, tolerant, split.encoding, split.build and asdict(split.build)]
            if split.build and split.build.recipe == "english":
                key.append(tagging.versions(split.build.tagger))
            if split.path:
                segmenter = tokeniser.segmenter or tagging.MODELS["zh"]
                key.append([split.format, split.columns, segmenter, tagging.versions(segmenter)])
            faults: list[InputError] = []

            def questions() -> Iterable[Question]:
                if tolerant:
                    return formats.read_official_training(path, reading, faults)
                if split.build is None:
                    return formats.read(path, reading)
                if split.build.recipe == "chinese":
                    return _chinese(path, split.encoding, split.build)
                return self._english(path, split.encoding, split.build, settings)

            whole = token_store.prepare(
                cache, key, lambda: track(questions(), label, split.questions), faults
            )
            if split.path:
                store = token_store.open_store(whole)
                check_blanks(store, split.path)
                check_answers(store, split.path)
            if not (part := split.part):
                return whole
            return token_store.prepare(
                cache,
                [key, part],
                lambda: leaks.stretch(token_store.open_store(whole), part, path.name),
            )

        if dataset.generated and not split.path:
            recipe = (1600 if name == "train" else 100, name, dataset.candidates)
            folder = token_store.prepare(cache, recipe, lambda: generated.questions(*recipe))
        else:
            folder = self.using(settings, split, from_file)
        store = whole = token_store.open_store(folder)
        if (count := split.sample) and count < len(whole):
            drawn = np.sort(np.random.default_rng(0).permutation(len(whole))[:count]).tolist()
            folder = token_store.prepare(
                cache, [whole.digest, count], lambda: map(whole.question, drawn)
            )
            store = token_store.open_store(folder)
        where = split.path or split.member
        if not len(store):
            advice = " Too few are left once a part is held out: give --valid." * bool(split.part)
            raise InputError(f"{where} gives no questions for the {name} split.{advice}")
        if name != "train" and (unanswered := int((store.rows["answer"] < 0).sum())):
            raise InputError(f"{where}: {unanswered} questions have no answer to score against.")
        differs = "generated questions" if dataset.generated else _differs(split, whole)
        if store is not whole:
            sample = f"a random sample of {len(store):,} of the {len(whole):,} questions"
            differs = ", and ".join(filter(None, (differs, sample)))
        return Prepared(folder.absolute(), store.digest, len(store), differs)

    def _english(
        self, path: Path, encoding: str, recipe: Recipe, settings: Settings
    ) -> Iterator[Question]:
        from reproduce.build.books import rebuilt_questions, word_usage

        cbt, data_dir = settings.sources["cbt"], Path(settings.data_dir)
        members = recipe.compare_with or ()
        held = (file for m in members for file in islice(download.places(cbt, m, data_dir), 1))
        usage = self.using(settings, recipe.usage, word_usage) if recipe.usage else None
        return rebuilt_questions(path, encoding, recipe, settings.cache_dir, held, usage)


def _differs(split: Split, store: token_store.Store) -> str | None:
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
    train = dataset.splits["train"].path if "train" in dataset.splits else None
    note = read_note(Path(train).parent) if train else None
    return dataset.segmenter or (note.tokeniser if note else None)


def _chinese(path: Path, encoding: str, recipe: Recipe) -> Iterator[Question]:
    paragraphs = list(tagged.paragraphs(path, encoding))
    if recipe.days:
        if not all(article for article, _ in paragraphs):
            raise InputError(
                f"{path} has paragraphs without a dated id, so it cannot be split by day."
            )
        first, last = recipe.days
        paragraphs = [pair for pair in paragraphs if first <= int(pair[0][6:8]) <= last]
    if recipe.span:
        start, end = (round(share * len(paragraphs)) for share in recipe.span)
        paragraphs = paragraphs[start:end]
    return chinese.from_corpus(
        paragraphs, recipe.max_tokens, recipe.per_sentence, recipe.seed, recipe.echoes
    )
