"""The two papers' own readers, through the shared test."""

import pytest

from tests.models.every_reader import BASELINES, NAMES, check_reader


@pytest.mark.parametrize("name", [name for name in NAMES if name not in BASELINES])
def test_reader(name, monkeypatch):
    check_reader(name, monkeypatch)
