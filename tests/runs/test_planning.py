"""What is found out before the first run starts: its time, and what is not installed."""

import re
from pathlib import Path

import pytest

from reproduce.datasets import spacy_vectors
from reproduce.runs.planning import costs
from reproduce.training.kinds import neural
from reproduce.training.step_time import StepTime
from tests.helpers import run, write


def test_a_forecast_goes_by_steps_timed_once_for_each_reader(cli, monkeypatch):
    timed = []
    on_a_card = StepTime(0.5, 0.0, 3e9, "GPU (Test Card)")
    monkeypatch.setattr(costs, "_in_its_own_process", lambda one: timed.append(one) or on_a_card)
    sweep = ["-m", "seed=1,2", "dataset=cbt_ne", "training.max_steps=7200", "dry_run=true"]
    for _ in range(2):
        listed = cli("train", *sweep).out
        assert "roughly 2:00:00, one after another on this GPU (Test Card)." in listed
    assert len(timed) == 1 and "3.0 GB" in listed

    monkeypatch.setattr(costs, "_SECONDS_FOR_TIMING", -1)
    listed = cli("train", *sweep, "model=cas_avg,ga").out
    assert "roughly 2:00:00" in listed and "without 2 not yet timed" in listed


@pytest.mark.slow
def test_steps_are_really_taken_for_a_reader_with_candidates_and_characters():
    small = ["dataset.splits.train.expected={tokens:30,longest:60,words:100}"]
    command = ["train", "model=mcr2_char", "dataset=cbt_ne", "model.encoder.hidden=4", *small]
    listed = run(*command, "dry_run=true")
    assert re.search(r"to do +[\d:]+ +\d\.\d GB", listed.out), listed.err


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
    [("mcr2_bert", "helpers", "bert"), ("gpt2", "language_model", "pretrained")],
)
def test_a_dry_run_names_a_missing_extra(model, module, extra, cli, monkeypatch):
    monkeypatch.setattr(f"reproduce.readers.{module}.find_spec", lambda name: None)
    listed = cli("train", f"model={model}", "dataset=cbt_ne", "dry_run=true").out
    assert f'pip install ".[{extra}]"' in listed
