"""What a user of Hydra expects to work, and the entries that follow from other settings."""

import inspect
from pathlib import Path

import pytest
import yaml
from hydra.utils import get_object

from reproduce.config.composer import Composer
from reproduce.config.folders import CONF, group, read_yaml
from reproduce.config.parts import HANDED_OVER, argument_types
from reproduce.config.sweeps import sweep_of
from tests.helpers import made_up, run, write, write_questions

GLOBAL = "# @package _global_\n"


def test_cfg_shows_every_argument_and_can_resolve_one_package(cli):
    shown = yaml.safe_load(cli("train", "model=mcr2", "--cfg", "job").out)
    assert shown["model"]["head"] == {
        "_target_": "reproduce.models.heads.relational",
        "units": 256,
        "scale": 0.05,
        "dropout": 0.0,
    }
    assert shown["model"]["embedding"]["size"] == "${glove.large.size}"
    assert not {"hydra", "for_dataset", "for_family"} & shown.keys()
    one = ["--cfg", "job", "--resolve", "--package", "model.encoder", "profile=rebuilt"]
    encoder = yaml.safe_load(cli("train", *one).out)
    assert (encoder["hidden"], encoder["cell"], encoder["qe_comm"]) == (64, "gru", False)
    assert not Path("runs").exists()


def test_cfg_shows_what_the_ordinary_options_stand_for(cli):
    file = write_questions("q.jsonl", made_up(3))
    shown = yaml.safe_load(cli("train", "--train", file, "--cfg", "job").out)
    assert shown["profile_name"] == "own"
    assert shown["dataset"]["splits"]["train"]["path"] == str(file.absolute())


def test_info_shows_the_defaults_list():
    shown = run("train", "model=ga", "--info", "defaults")
    assert shown.status == 0 and "family/glove" in shown.out and "model/ga" in shown.out


@pytest.mark.parametrize("name", ["model/encoder", "model/head"])
def test_a_groups_file_has_every_argument_of_its_function_with_the_functions_own_type(name):
    files = group(name, [CONF]).values()
    for part in [*map(read_yaml, files), read_yaml(CONF / "optimizer/adam.yaml")]:
        target = part.pop("_target_")
        parameters = inspect.signature(get_object(target)).parameters
        taken = {key: one.annotation for key, one in parameters.items() if key not in HANDED_OVER}
        assert part.keys() == taken.keys() and argument_types(target) == taken, target
    assert len(files) > 8


def test_two_files_give_mcr2_another_encoder_which_replaces_every_argument(cli):
    write("own/blocks.py", "def encoder(inputs, embed, hidden, heads): ...")
    write("own/model/encoder/blocks.yaml", "_target_: blocks.encoder\nheads: 2")
    chosen = ["model=mcr2", "model/encoder=blocks", "profile=smoke"]
    found = Composer(Path("own")).settings(chosen).model
    assert found.encoder == {"_target_": "blocks.encoder", "hidden": 12, "heads": 2}
    assert found.head["units"] == 256
    planned = cli("train", "--config-dir", "own", *chosen, "dry_run=true").out
    assert "mcr2 on pd model/encoder=blocks" in planned


def test_every_key_that_a_function_does_not_take_is_named_at_once(cli):
    refused = cli("train", "model=dgr", "model/encoder=stacked")
    assert refused.status == 2 and "takes no dependent or dropout" in refused.err


def test_another_optimisers_target_takes_none_of_adams_arguments():
    found = Composer().settings(["optimizer._target_=keras.optimizers.Lion"])
    assert found.optimizer == {"_target_": "keras.optimizers.Lion"}


def test_a_users_head_inherits_no_default_of_ours_and_takes_any_argument():
    text = "defaults: [as_reader, _self_]\nmodel: {encoder: {_target_: mine.encoder}}"
    composer = Composer(write("own/model/mine.yaml", GLOBAL + text).parents[1])
    encoder = composer.settings(["model=mine", "model.encoder.depth=3"]).model.encoder
    assert encoder == {"_target_": "mine.encoder", "hidden": 256, "dropout": 0.1, "depth": 3}


def test_a_function_that_is_named_by_its_target_alone_inherits_the_arguments_that_it_takes():
    write("own/compared.py", "def head(inputs, document, query, units, scale=1.0): ...")
    text = "defaults: [mcr2, _self_]\nmodel: {head: {_target_: compared.head}}"
    composer = Composer(write("own/model/mine.yaml", GLOBAL + text).parents[1])
    head = composer.settings(["model=mine"]).model.head
    assert head == {"_target_": "compared.head", "units": 256, "scale": 0.05}


def test_an_experiment_chooses_files_goes_over_the_profile_and_yields_to_the_command_line():
    text = """
defaults: [override /model: iaa, override /profile: smoke, override /optimizer: sgd]
model: {encoder: {hidden: 5}}
training: {epochs: 7}
"""
    composer = Composer(write("own/experiment/mine.yaml", GLOBAL + text).parents[1])
    found = composer.settings(["+experiment=mine", "training.epochs=9"])
    assert (found.model.name, found.model.encoder["hidden"], found.training.epochs) == ("iaa", 5, 9)
    assert found.model.embedding.size == 16  # the profile's entry for its family
    assert found.optimizer["_target_"] == "keras.optimizers.SGD"


def test_our_experiments():
    composer = Composer()
    both = composer.settings(["+experiment=names-and-nouns"])
    assert (both.model.name, both.dataset.splits["train"].build.kinds) == ("mcr2", ["NE", "CN"])
    stories = composer.settings(["profile=rebuilt", "+experiment=stories"])
    assert stories.dataset.splits["train"].source == "cmrc2019"
    assert len(sweep_of(composer, ["+experiment=learning-rates"], multirun=False).points) == 6


def test_a_tilde_deletes_a_key():
    found = Composer().settings(["~training.patience", "~dataset.splits.cmrc"])
    assert found.training.patience is None and "cmrc" not in found.dataset.splits
    terms = Composer().settings(["model=epireader", "~model.loss.ranking"]).model.loss
    assert list(terms) == ["answer"]


@pytest.mark.parametrize(
    "overrides",
    [
        ["+experiment=grid"],
        ["+hydra.sweeper.params={training.epochs:'1,2',seed:'range(3,5)'}"],
        ["+hydra.sweeper.params={training.epochs:'1,2'}", "+hydra.sweeper.params.seed='3,4'"],
    ],
)
def test_sweeper_params_in_a_file_or_on_the_command_line(overrides):
    text = "hydra: {sweeper: {params: {training.epochs: '1,2', seed: 'range(3,5)'}}}"
    composer = Composer(write("own/experiment/grid.yaml", GLOBAL + text).parents[1])
    every = map(composer.settings, sweep_of(composer, overrides, multirun=True).points)
    assert [(one.training.epochs, one.seed) for one in every] == [(1, 3), (1, 4), (2, 3), (2, 4)]


def test_a_hydra_setting_in_a_file_is_not_ignored_either(cli):
    write("own/experiment/out.yaml", GLOBAL + "hydra: {run: {dir: out}}")
    refused = cli("train", "--config-dir", "own", "+experiment=out")
    assert refused.status == 2 and "hydra.run.dir" in refused.err


def test_entries_go_by_names_and_a_profile_goes_over_a_models_own():
    write("own/dataset/file_name.yaml", "defaults: [pd, _self_]\nname: news")
    model = """
defaults: [as_reader, _self_]
model: {family: mine}
for_dataset: {news: {training: {epochs: 3, batch_size: 3, warmup: 3, clip_norm: 3}}}
"""
    profile = """
defaults: [rebuilt, _self_]
training: {batch_size: 4, warmup: 4, clip_norm: 4}
for_dataset: {news: {training: {warmup: 5, clip_norm: 5}}}
for_family: {mine: {training: {clip_norm: 6}}}
"""
    write("own/model/mine.yaml", GLOBAL + model)
    composer = Composer(write("own/profile/mine.yaml", GLOBAL + profile).parents[1])
    found = composer.settings(["model=mine", "profile=mine", "dataset=file_name"]).training
    assert (found.epochs, found.batch_size, found.warmup, found.clip_norm) == (3, 4, 5, 6)
    assert composer.settings(["profile=mine"]).training.learning_rate == 0.003  # rebuilt's, for pd
