"""A finished run and its record outlast whatever goes wrong after them."""

import json
import os
import shutil
from pathlib import Path

import pytest

from reproduce.training.kinds.neural import NeuralTrainer
from tests.helpers import made_up, read_json, run, write, write_questions

TRAIN = ["train", "profile=smoke", "model=as_reader"]


@pytest.fixture
def finished(smoke):
    """The run's folder and record, with all five sets scored."""
    for name in ("runs", "results", "data"):
        shutil.copytree(smoke / name, name)
    name = read_json("results/smoke/table5.json")["cells"][0]["runs"][0]
    return Path("runs", name), Path(f"results/smoke/records/{name}.json")


def contents(*paths):
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.mark.slow
def test_a_forced_repeat_replaces_only_on_success_and_scores_all_again(finished, cli, here):
    folder, record = finished
    notes = write(folder / "notes.txt", "mine")
    before = contents(record, *folder.iterdir())

    def fail(trainer, task):
        raise OSError("no room")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(NeuralTrainer, "fit", fail)
        assert cli(*TRAIN, "force=true").status == 1
    after = contents(record, *folder.iterdir())
    assert b"no room" in after.pop(folder / "failure.txt") and after == before
    assert cli(*TRAIN, "force=true").status == 0
    new, old = read_json(record), json.loads(before[record])
    assert new["sets"].keys() == old["sets"].keys() and len(old["sets"]) == 5
    assert new["origin"]["command"] != old["origin"]["command"]
    assert new["weights"] == read_json(folder / "run.json")["weights"]
    assert notes.exists() and not (folder / "again").exists()


def test_a_repeat_that_would_lose_scores_is_refused_before_it_trains(finished, cli):
    _, record = finished
    content = read_json(record)
    content["sets"]["0" * 16] = next(iter(content["sets"].values())) | {"split": "private"}
    write(record, json.dumps(content))
    refused = cli(*TRAIN, "force=true")
    assert refused.status == 2 and "private questions are not here" in refused.err


@pytest.mark.slow
def test_train_prints_the_score_of_the_weights_that_it_names(cli, here):
    own = ["--train", write_questions("q", made_up(80)), "profile=smoke", "training.max_steps=1"]
    first = cli("train", *own).out
    (record,) = Path("results/smoke/records").iterdir()
    elsewhere = read_json(record) | {"weights": "another machine's"}
    for scores in elsewhere["sets"].values():
        scores["accuracy"] = 99.99
    write(record, json.dumps(elsewhere))
    shutil.rmtree("runs")
    assert cli("train", *own).out == cli("train", *own).out == first
    assert read_json(record) == elsewhere


@pytest.mark.parametrize("command", [TRAIN, ["table5", "profile=smoke"]])
def test_a_folder_that_cannot_be_written_is_noticed_before_training(command, cli):
    refused = cli(*command, f"results_dir={write('a-file', '')}/results")
    assert refused.status == 2 and "Cannot write to" in refused.err
    assert not Path("runs").exists()


def test_a_closed_standard_error_stops_no_run_and_hides_no_status():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as pipe:
        baseline = run("train", "profile=smoke", "model=frequency", stderr=pipe)
        assert (baseline.status, run("inspect", "absent", stderr=pipe).status) == (0, 2)
