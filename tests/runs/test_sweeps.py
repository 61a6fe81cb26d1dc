"""Hydra's launchers, and runs that fail beside others."""

import csv
import json
import re
from pathlib import Path

import pytest
import yaml

from tests.helpers import cells, environment, folders, need_package, pool_for, read_json, run

SHORT = ["profile=smoke", "training.max_steps=20"]


def weights(root):
    found = map(read_json, Path(root).glob("runs/*/run.json"))
    return {about["seed"]: about["weights"] for about in found}


@pytest.mark.slow
def test_a_seed_gives_the_same_run_under_each_launcher():
    need_package("hydra-submitit-launcher")
    swept = run(
        "train",
        "-m",
        *SHORT,
        "seed=1,2",
        "hydra/launcher=joblib",
        "hydra.launcher.n_jobs=2",
        *folders(Path("甲 a")),
    )
    assert swept.status == 0, swept.err
    ranked = [float(score) for score in re.findall(r"seed=\d +([\d.]+)", swept.out)]
    assert len(ranked) == 2 and ranked == sorted(ranked, reverse=True)
    assert Path(re.findall("Learning curves: (.*)", swept.err)[0]).stat().st_size > 5000
    first = weights("甲 a")
    assert first[1] != first[2]

    cluster = ["rows=[cas_avg]", "seed=2", "hydra/launcher=submitit_local", *folders(Path("乙 b"))]
    assert run("table5", *SHORT, *cluster).status == 0
    assert weights("乙 b") == {2: first[2]}
    alone = run("train", *SHORT, "seed=1")
    assert weights(".") == {1: first[1]}
    assert Path("甲 a/runs", Path(alone.out.splitlines()[-1]).name).is_dir()
    # No library speaks: each line is a count of runs, or about this one.
    assert all(line.startswith(("Runs: ", "Run ", "cas_avg ")) for line in alone.err.splitlines())


@pytest.mark.slow
def test_a_sweep_ends_with_each_settings_mean_and_spread(cli, here):
    done = cli("train", "-m", "profile=smoke", "training.max_steps=2,20", "seed=1,2")
    runs = json.loads(cli("list", "--json").out)["runs"]
    with open(re.findall("Summary: (.*)", done.err)[0]) as file:
        rows = list(csv.DictReader(file))
    assert [row["training.max_steps"] for row in rows] == ["20", "2"]
    for row in rows:
        own = [
            r
            for r in runs
            if r["settings"]["training"]["max_steps"] == int(row["training.max_steps"])
        ]
        first, second = (one["scores"]["valid"] for one in own)
        mean, deviation = (first + second) / 2, abs(first - second) / 2**0.5
        assert {one["seed"] for one in own} == {1, 2} and row["seeds"] == "2"
        assert float(row["valid_mean"]) == pytest.approx(mean)
        assert float(row["valid_sd"]) == pytest.approx(deviation, abs=1e-3)
        assert f"{mean:.2f} ± {deviation:.2f}" in done.out


@pytest.mark.optuna
def test_optuna_maximises_validation_accuracy(cli, here):
    need_package("hydra-optuna-sweeper")
    search = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=3", "hydra.sweeper.n_jobs=1"]
    rates = "training.learning_rate=tag(log,interval(0.0001,0.1))"
    assert cli("train", "-m", *SHORT, *search, rates, "hydra.sweep.dir=out").status == 0
    runs = json.loads(cli("list", "--json").out)["runs"]
    best = yaml.safe_load(Path("out/optimization_results.yaml").read_text())["best_value"]
    assert len(runs) == 3 and best == max(run["scores"]["valid"] for run in runs)


def test_a_launcher_that_fails_says_why():
    need_package("hydra-submitit-launcher")
    failed = run("train", *SHORT, "hydra/launcher=submitit_slurm", env=environment(PATH=""))
    assert failed.status == 1 and "The launcher failed" in failed.err and "srun" in failed.err


@pytest.mark.parametrize(
    ("overrides", "at_once"),
    [(["profile=demo"], 2), (["profile=demo", "hydra/launcher=basic"], 1), (["profile=paper"], 1)],
)
def test_the_demo_has_a_run_on_each_core(overrides, at_once, monkeypatch):
    monkeypatch.setenv("REPRODUCE_CORES", "2")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert pool_for(overrides).at_once == at_once


@pytest.mark.slow
def test_a_run_that_goes_nan_stops_no_other(cli, here):
    done = cli("table5", *SHORT, "rows=[as,frequency]", "training.learning_rate=1e38")
    table = cells("results/smoke/table5.json")
    failed = table["as", "pd_test"]
    assert (done.status, failed["status"], failed["accuracy"]) == (1, "failed", None)
    assert "NaN" in failed["reason"]
    assert table["frequency", "pd_test"]["status"] == "measured"
    assert cli("check").status == 1


def test_tensorboard_gets_the_learning_curve(cli, here):
    need_package("tensorboard")
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
    from tensorboard.util.tensor_util import make_ndarray

    folder = Path(cli("train", *SHORT, "tensorboard=true").out.splitlines()[-1])
    (event,) = EventAccumulator(str(folder / "tensorboard")).Reload().Tensors("valid")
    (point,) = read_json(folder / "run.json")["curve"]
    assert (event.step, make_ndarray(event.tensor_proto)) == (20, pytest.approx(point["valid"]))


def test_a_score_belongs_to_a_run_and_a_set_of_questions(cli, here):
    counting = ["train", "profile=smoke", "model=frequency"]
    cli(*counting)
    (before,) = json.loads(cli("list", "--json").out)["runs"]
    swept = cli(*counting, "-m", "dataset.splits.valid.sample=7,20,50")
    by_sample = re.findall(r"valid\.sample=(\d+) +1 +([\d.]+)", swept.out)
    (after,) = json.loads(cli("list", "--json").out)["runs"]
    recorded = {str(one["questions"]): f"{one['accuracy']:.2f}" for one in after["sets"]}
    assert len(by_sample) == 3 and dict(by_sample).items() < recorded.items()
    assert after["scores"] == before["scores"]
    assert cli("list").out.count("Runs ranked on pd valid") == 4
