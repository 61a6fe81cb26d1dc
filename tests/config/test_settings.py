"""Composing settings, and mistakes in them."""

import re
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import written
from reproduce.config.sweeps import sweep_of
from tests.helpers import environment, made_up, run, starting_with, write, write_questions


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
        ("train model=mcr2 model.head.dropout=1", "at least 0 and under 1"),
        ("train model=mcr2 model.encoder.gate=maybe", "true or false"),
        ("train model.encoder.hidden=1.5", "whole number"),
        ("train +model.head.units=8", "takes no units"),
        ("train dataset.splits.vaild.path=x", "Did you mean 'dataset.splits.valid.path'"),
        ("train dataset=8", "Unknown dataset"),
        ("train training=3", "training holds keys"),
        ("train optimizer=sdg", "Did you mean 'sgd'"),
        ("train -m training.learning_rate=interval(0,1)", "use range()"),
        ("train -m model=glob(nothing*)", "gives no value"),
        ("train profile=smoke model.loss.answer=null", "needs a loss"),
        ("train profile=smoke model.kind=scoring", "No Reader is called"),
        ("train hydra.run.dir=out", "runs_dir"),
        ("train hydra.job.chdir=true", "no effect"),
        ("train model.family=eqaul", "Did you mean 'equal'"),
        ("train +experiment=story", "Did you mean 'stories'"),
        ("train +hydra.sweeper.params={seed:1}", "Add -m"),
        ("train training.decay=0.3", "plateau"),
        ("train model=mcr2 dataset.cas.hidden=8", "no effect"),
        ("train model=mcr2 dataset.cas.dropout=0", "no effect"),
        ("train model=ga glove.large.source=null", "no effect"),
        ("train model=frequency training.epochs=2", "is not trained"),
        ("train optimizer=sgd training.lazy_embedding=true", "optimizer=adam"),
        ("table5 profile=smoke glove.large.size=8", "no effect"),
        ("train --resolve", "--cfg"),
        ("train --encoding gbk", "--train"),
        ("check profil=demo", "Did you mean 'profile='"),
    ],
)
def test_a_mistake_is_refused_before_any_training(arguments, message, cli):
    refused = cli(*arguments.split())
    assert refused.status == 2 and message in refused.err
    assert not Path("runs").exists()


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


@pytest.mark.parametrize("dataset", ["pd", "cbt_ne", "cbt_cn"])
def test_as_and_cas_differ_in_their_heads_alone(dataset):
    one, other = (
        Composer().settings(["profile=rebuilt", f"dataset={dataset}", f"model={model}"])
        for model in ("as_reader", "cas_avg")
    )
    other.model.name, other.model.head = one.model.name, one.model.head
    assert one == other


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


def test_a_launcher_that_is_not_installed_names_its_extra():
    without = starting_with(
        "import sys; sys.modules['hydra_plugins.hydra_submitit_launcher'] = None"
    )
    refused = run("train", "hydra/launcher=submitit_slurm", env=without)
    assert 'pip install ".[launchers]"' in refused.err


def test_output_is_utf8_in_any_locale():
    assert "McR²" in run("--help", env=environment(PYTHONIOENCODING="ascii")).out


def test_a_dry_run_lists_runs_and_missing_data_and_trains_nothing(cli, smoke):
    shutil.copytree(smoke / "results", "results")
    listed = cli("table5", "profile=smoke", "dry_run=true").out
    assert "Runs: 4 done, 1 to do" in listed and "cas_max on pd seed=1" in listed
    assert not Path("runs").exists()


def test_a_dry_run_plans_before_the_data_is_there(cli):
    listed = cli("table5", "dry_run=true").out
    # Three seeds of AS, avg and max, one of six other readings, and three baselines.
    assert "missing data: pd.zip" in listed and "Runs: 0 done, 18 to do; roughly" in listed
    assert re.search(r"to do .*:\d\d +\d\.\d GB +pd .*cas_avg on pd seed=3", listed)
    assert "cft (1.3 MB)" in listed and not Path("runs").exists()
    one = cli("train", "model=mcr2", "dataset=cbt_ne", "dry_run=true").out
    assert "To download: cbt (121 MB), glove (862 MB)." in one and "1 to do" in one


def test_a_caller_who_is_a_hydra_program_keeps_their_own_hydra():
    folder = write("theirs/app.yaml", "colour: red").parent.absolute()
    with initialize_config_dir(str(folder), version_base="1.3"):
        assert Composer().settings(["model=ga", "seed=77"]).model.name == "ga"
        assert compose("app").colour == "red"


@pytest.mark.parametrize(
    ("sweep", "points"),
    [
        ("model=glob(cas_*,exclude=cas_sum)", ["model=cas_avg", "model=cas_max"]),
        ("seed=range(1,6,2)", ["seed=1", "seed=3", "seed=5"]),
        ("+optimizer.beta_1=choice(0.5,0.8)", ["+optimizer.beta_1=0.5", "+optimizer.beta_1=0.8"]),
    ],
)
def test_hydras_sweeps(sweep, points):
    assert sweep_of(Composer(), [sweep], multirun=True).points == [[point] for point in points]


@settings(max_examples=15)
@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1).filter(
        lambda t: t != "???"
    )
)
def test_any_text_survives_being_written_as_an_override(text):
    assert Composer().settings([written("runs_dir", text)]).runs_dir == text


def test_an_argument_that_no_yaml_lists_can_be_set():
    found = Composer().settings(["model=mcr2", "model.head.dropout=0.1", "optimizer.beta_2=0.99"])
    assert (found.model.head["dropout"], found.optimizer["beta_2"]) == (0.1, 0.99)


def test_a_model_that_extends_no_reader_is_told_how_to(cli):
    write(Path("own/model/mine.yaml"), "# @package _global_\nmodel: {name: mine}\n")
    result = cli("train", "--config-dir", "own", "model=mine", "profile=smoke")
    assert result.status and "defaults: [as_reader, _self_]" in result.err


def test_a_reader_that_needs_candidates_is_refused_with_those_that_do_not(cli):
    asked = write_questions("q.jsonl", made_up(100))
    refused = cli("train", "profile=smoke", "model=mcr2", "--train", asked)
    assert refused.status == 2 and "as_reader, cas_avg" in refused.err
