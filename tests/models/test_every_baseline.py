"""The readers that the papers quote, through the shared test."""

import pytest

from tests.models.every_reader import BASELINES, check_reader


@pytest.mark.gpu
@pytest.mark.slow
@pytest.mark.parametrize("name", BASELINES)
def test_reader(name, monkeypatch):
    check_reader(name, monkeypatch)
