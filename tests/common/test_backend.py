"""How a record names the machine."""

import io

import pytest

from reproduce.common import backend


@pytest.mark.parametrize(
    ("name", "expected"),
    [("AMD EPYC", "AMD EPYC, family 26 model 2"), ("AMD EPYC 7B13", "AMD EPYC 7B13")],
)
def test_a_processor_is_told_from_its_other_generations(name, expected, monkeypatch):
    info = f"cpu family\t: 26\nmodel name\t: {name}\nmodel\t\t: 2\n"
    monkeypatch.setattr(backend, "open", lambda path: io.StringIO(info), raising=False)
    assert backend.processor() == expected
