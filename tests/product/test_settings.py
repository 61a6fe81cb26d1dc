"""Mistakes in settings, and what makes a run a new one."""

import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from reproduce._data import Data
from reproduce._runs.job import make_job
from reproduce._settings import Composer, flatten
from tests.helpers import environment, made_up, run, write, write_questions


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tabel5", "Did you mean 'table5'"),
        ("table5 profile=dmeo", "Did you mean 'demo'"),
        ("table5 profile=smoke rows=[cas_avgg]", "Did you mean 'cas_avg'"),
        ("table5 model=as_reader", "rows=[...]"),
        ("train model=cas_agv", "Did you mean 'cas_avg'"),
        ("train training.epoch=1", "Did you mean 'training.epochs'"),
        ("train +training.epoch=1", "Did you mean 'training.epochs'"),
        ("train model.encoder.hiden=8", "Did you mean 'model.encoder.hidden'"),
        ("train model.head.reading=score", "Did you mean 'scores'"),
        ("train training.epochs=many", "training.epochs"),
        ("train training.batch_size=0", "above zero"),
        ("train model=mcr2 model.head.scale=0", "above zero"),
        ("train seed=1,2", "Add -m"),
        ("train hydra/launcher=joblob", "Unknown hydra/launcher"),
        ("train -m profile=smoke model=as_reader,cas_agv", "Did you mean 'cas_avg'"),
        ("train profile=smoke model=mcr2", "as_reader, cas_avg"),
        ("check profil=demo", "Did you mean 'profile='"),
    ],
)
def test_a_mistake_is_refused_before_any_training(arguments, message, cli):
    refused = cli(*arguments.split())
    assert refused.status == 2 and message in refused.err
    assert not Path("runs").exists()


def run_id(*more, train="a.jsonl"):
    splits = [f"dataset.splits.train.path={train}", "dataset.splits.valid.path=a.jsonl"]
    overrides = ["dataset=files", "profile=own", *splits, *more]
    return make_job(Composer().settings(overrides), overrides, Data(), []).id


def test_settings_and_contents_name_a_run_and_paths_do_not():
    write_questions("a.jsonl", made_up(20))
    write_questions("other.jsonl", made_up(21))
    shutil.copy("a.jsonl", "moved.jsonl")
    write("windows.jsonl", "\ufeff" + Path("a.jsonl").read_text().replace("\n", "\r\n"))
    first = run_id()
    places = ("runs_dir=x", "results_dir=y", "data_dir=z", "training.clip_norm=10.0", "test=true")
    assert {run_id(*places), run_id(train="moved.jsonl"), run_id(train="windows.jsonl")} == {first}
    changed = [run_id(one) for one in ("seed=2", "training.epochs=1", "model.head.merge=max")]
    assert len({first, run_id(train="other.jsonl"), *changed}) == 5


def test_the_validation_file_names_a_run_only_if_it_chooses_the_checkpoint():
    write_questions("a.jsonl", made_up(20))
    write_questions("other.jsonl", made_up(21))
    other, holdout = "dataset.splits.valid.path=other.jsonl", "training.holdout=5"
    assert run_id(other) != run_id()
    assert run_id(other, holdout) == run_id(holdout)


def test_the_paper_profile_has_the_papers_settings():
    settings = Composer().settings(["model=cas_avg", "dataset=pd"])
    model, training = settings.model, settings.training
    assert (model.embedding.size, model.encoder["hidden"], model.encoder["dropout"]) == (
        256,
        256,
        0.1,
    )
    assert (training.learning_rate, training.clip_norm, training.batch_size) == (0.0005, 10, 32)
    assert settings.dataset.shortlist == 100_000
    assert not (training.lazy_embedding or training.disguise or training.among_candidates)


@pytest.mark.parametrize("profile", ["paper", "rebuilt", "demo", "smoke", "own"])
def test_every_profile_accepts_its_own_settings(profile):
    for dataset in ("pd", "cbt_ne", "cbt_cn"):
        for model in ("as_reader", "aoa", "mcr2", "mcr2_bert"):
            chosen = [f"profile={profile}", f"dataset={dataset}", f"model={model}"]
            assert Composer().settings(chosen).profile_name == profile


@pytest.mark.parametrize("profile", ["paper", "rebuilt"])
@pytest.mark.parametrize(
    ("ablation", "changed"),
    [
        ("mcr2_no_mr", ("model.head.", "model.needs_candidates", "model.max_candidates")),
        ("mcr2_no_fus", ("model.encoder.", "model.max_tokens")),
        ("mcr2_update", "model.embedding.frozen"),
        ("mcr2_no_qe", "model.encoder.qe_comm"),
    ],
)
def test_an_ablation_changes_its_own_part_alone(profile, ablation, changed):
    def flat(model):
        settings = Composer().settings([f"profile={profile}", "dataset=cbt_ne", f"model={model}"])
        return dict(flatten(asdict(settings))) | {"model.name": None}

    whole, cut = flat("mcr2"), flat(ablation)
    different = [key for key in whole | cut if whole.get(key) != cut.get(key)]
    assert different
    assert [key for key in different if not key.startswith(changed)] == []


def test_a_launcher_that_is_not_installed_names_its_extra(cli, monkeypatch):
    monkeypatch.setattr(Composer, "options", lambda self, group: ["basic"])
    assert 'pip install ".[launchers]"' in cli("train", "hydra/launcher=submitit_slurm").err


def test_output_is_utf8_in_any_locale():
    assert "McR²" in run("--help", env=environment(PYTHONIOENCODING="ascii")).out


def test_a_dry_run_lists_runs_and_missing_data_and_trains_nothing(cli, smoke):
    shutil.copytree(smoke / "results", "results")
    listed = cli("table5", "profile=smoke", "dry_run=true").out
    assert "Runs: 4 done, 1 to do" in listed and "cas_max on pd seed=1" in listed
    assert "missing data: pd.zip" in cli("table5", "dry_run=true").out
    assert not Path("runs").exists()


def test_a_model_that_extends_no_reader_is_told_how_to(cli):
    write(Path("own/model/mine.yaml"), "# @package _global_\nmodel: {name: mine}\n")
    result = cli("train", "--config-dir", "own", "model=mine", "profile=smoke")
    assert result.status and "defaults: [as_reader, _self_]" in result.err
