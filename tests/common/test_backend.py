"""How a record names the machine, and what is chosen by it."""

import io
from types import SimpleNamespace

import pytest

from reproduce.common import backend
from reproduce.common.errors import InputError


@pytest.mark.parametrize(
    ("name", "expected"),
    [("AMD EPYC", "AMD EPYC, family 26 model 2"), ("AMD EPYC 7B13", "AMD EPYC 7B13")],
)
def test_a_processor_is_told_from_its_other_generations(name, expected, monkeypatch):
    info = f"cpu family\t: 26\nmodel name\t: {name}\nmodel\t\t: 2\n"
    monkeypatch.setattr(backend, "open", lambda path: io.StringIO(info), raising=False)
    assert backend.processor() == expected


@pytest.mark.parametrize(
    ("flags", "chosen", "expected"),
    [("avx2", None, False), ("avx2 avx512f", None, True), ("avx2 avx512f", "0", False)],
)
def test_onednn_goes_by_the_cpus_features_unless_the_user_has_chosen(
    flags, chosen, expected, monkeypatch
):
    monkeypatch.setattr(backend, "open", lambda path: io.StringIO(f"flags: {flags}"), raising=False)
    monkeypatch.setattr(backend, "sys", SimpleNamespace(modules={}, platform="linux"))
    monkeypatch.setattr(backend.os, "environ", {"TF_ENABLE_ONEDNN_OPTS": chosen} if chosen else {})
    backend._configure_tensorflow()
    assert backend.uses_onednn() == expected


@pytest.mark.parametrize(
    ("asked", "message"), [("graph", "graphs"), ("graphs,triton", "needs KERAS_BACKEND=torch")]
)
def test_speedups_that_cannot_be_had_are_refused(asked, message, monkeypatch):
    monkeypatch.setenv("REPRODUCE_SPEEDUPS", asked)
    with pytest.raises(InputError, match=message):
        backend.speedups()
