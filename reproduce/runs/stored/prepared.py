"""A split that is ready to use."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from reproduce.datasets import token_store


@dataclass(frozen=True)
class Prepared:
    split: str  # its name among the dataset's
    folder: Path  # of its token store
    digest: str
    questions: int
    differs: str | None  # None if it is the paper's set
    source: str | None = None  # its file, or its dataset and split

    @classmethod
    def at(
        cls, split: str, folder: Path, differs: str | None = None, source: str | None = None
    ) -> "Prepared":
        store = token_store.open_store(folder)
        return cls(split, folder.absolute(), store.digest, len(store), differs, source)

    def open(self) -> token_store.Store:
        return token_store.open_store(self.folder)

    @cached_property
    def most_options(self) -> int:
        """That any of its questions has: its candidates, or else its document's distinct words."""
        store, most = self.open(), 0
        for index in range(len(store)):
            document, _, candidates = store.parts(index)
            most = max(most, len(candidates) or len(np.unique(document)))
        return most
