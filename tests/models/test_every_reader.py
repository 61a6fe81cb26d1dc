"""The two papers' own readers, through the shared test."""

import pytest

from tests.models.every_reader import BASELINES, NAMES, check_reader

QUICK = ("cas_avg", "mcr2")
OWN = [
    pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow)
    for name in NAMES
    if name not in BASELINES
]


@pytest.mark.gpu
@pytest.mark.parametrize("name", OWN)
def test_reader(name, monkeypatch):
    check_reader(name, monkeypatch)
