"""Finding the files that settings name, and fetching a published one that is not there."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from reproduce.common.errors import MissingData, unknown
from reproduce.config.schema import Place, Settings
from reproduce.datasets import download

T = TypeVar("T")


class Sources:
    """Within one command, each download is tried once and each digest is worked out once."""

    def __init__(self, fetch: bool = True) -> None:
        self.fetch = fetch
        self._failed: dict[str, MissingData] = {}
        self._digests: dict[Path, str] = {}

    def digest(self, path: Path, of: Callable[[Path], str]) -> str:
        if path not in self._digests:
            self._digests[path] = of(path)
        return self._digests[path]

    def using(self, settings: Settings, place: Place, use: Callable[[Path], T]) -> T:
        """Call `use` on the first copy of a file that exists, downloading it if none does.

        Only `use` can tell whether an archive holds the file. It raises MissingData if not.
        """
        if place.path:
            return use(Path(place.path))
        if place.source not in settings.sources or not place.member:
            raise unknown("source", str(place.source), settings.sources)
        lacking = MissingData(f"{place.source} holds no {place.member}")
        for path in self._copies(settings, place):
            try:
                return use(path)
            except MissingData as error:
                lacking = error
        raise lacking

    def _copies(self, settings: Settings, place: Place) -> Iterator[Path]:
        """The copies that are at hand, and then those that a download brings."""
        name, data_dir = str(place.source), Path(settings.data_dir)
        source = settings.sources[name]
        members = [str(place.member), *(place.other_members or ())]
        for member in members:
            yield from download.places(source, member, data_dir)
        if name not in self._failed:
            try:
                download.fetch(source, data_dir, offline=settings.offline or not self.fetch)
            except MissingData as error:
                self._failed[name] = error
        if name in self._failed:
            raise self._failed[name]
        for member in members:
            yield from download.places(source, member, data_dir)
