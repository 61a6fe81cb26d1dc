"""What is found out before the first run starts: its time, and what is not installed."""

from pathlib import Path

import pytest

from reproduce.config.composer import Composer
from reproduce.config.schema import DataSize
from reproduce.datasets import spacy_vectors
from reproduce.runs.planning import costs
from reproduce.training import step_time
from reproduce.training.kinds import neural
from tests.helpers import write


def test_a_forecast_goes_by_steps_timed_on_the_device(cli, monkeypatch):
    timed = []
    monkeypatch.setattr(costs, "WORTH_TIMING", 0)
    monkeypatch.setattr(step_time, "step_seconds", lambda *given: timed.append(given) or 0.5)
    monkeypatch.setattr(neural.backend, "device", lambda: "GPU (Test Card)")
    sweep = ["-m", "seed=1,2", "dataset=cbt_ne", "training.max_steps=7170", "dry_run=true"]
    listed = cli("train", *sweep).out
    # Each takes 15 seconds to start, and half a second for each step.
    assert "roughly 2:00:00, one after another on this GPU (Test Card)." in listed
    assert len(timed) == 1


def test_a_step_is_really_taken_for_a_reader_with_candidates_and_characters():
    settings = Composer().settings(["profile=smoke", "model=mcr2_char", "dataset=cbt_ne"])
    assert step_time.step_seconds(settings, DataSize(tokens=30, words=100)) > 0


def test_all_that_is_not_installed_is_listed_at_once_before_any_run(cli, monkeypatch):
    rows = {
        name: {"label": name, "overrides": [f"model={name}"]} for name in ("ga", "fine_grained")
    }
    rows["ga"]["overrides"].append("model.embedding.vectors.spacy=xx_absent_md")
    column = {"label": "Valid", "dataset": "cbt_ne", "split": "valid"}
    write(
        "own/table/mine.yaml", repr({"title": "Mine", "columns": {"valid": column}, "rows": rows})
    )
    monkeypatch.setattr(spacy_vectors, "find_spec", lambda name: None)
    monkeypatch.setattr(neural, "find_spec", lambda name: None)
    command = ["mine", "--config-dir", "own", "profile=smoke", "tensorboard=true"]
    refused, planned = cli(*command), cli(*command, "dry_run=true")
    assert refused.status == 2 and not [*Path().glob("runs/*/run.json")]
    for cure in (
        "download en_core_web_sm",
        "download xx_absent_md",
        'pip install ".[tensorboard]"',
    ):
        assert refused.err.count(cure) == planned.out.count(cure) == 1


@pytest.mark.parametrize(
    ("model", "module", "extra"),
    [("mcr2_bert", "bert", "bert"), ("gpt2", "language_model", "pretrained")],
)
def test_a_dry_run_names_a_missing_extra(model, module, extra, cli, monkeypatch):
    monkeypatch.setattr(f"reproduce.readers.{module}.find_spec", lambda name: None)
    listed = cli("train", f"model={model}", "dataset=cbt_ne", "dry_run=true").out
    assert f'pip install ".[{extra}]"' in listed
