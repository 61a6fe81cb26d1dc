"""Every model in every profile, with the settings that matter."""

from dataclasses import replace

import pytest

from reproduce.config.composer import Composer
from reproduce.config.folders import CONF, group
from tests.helpers import write

CAS = ["as_reader", "cas_avg", "cas_sum", "cas_max"]
MCR2 = ["mcr2", "mcr2_no_mr", "mcr2_no_fus", "mcr2_update", "mcr2_no_qe"]
GROUPS = [CAS, ["aoa"], ["ga", "dgr"], MCR2, ["mcr2_char"]]
COUNTING = ["random", "frequency", "filtered_frequency", "word_distance"]
PRETRAINED = ["gpt2", "bert", "bert_chinese"]
FINE_TUNED = ["roberta", "mcr2_tuned"]
# Embedding size, hidden size, optimiser, learning rate and batch, as published.
BASELINES = {
    ("deep_lstm", "cnn"): "256 256 RMSprop .0001 32",
    ("attentive", "cnn"): "256 256 RMSprop .00005 32",
    ("impatient", "cnn"): "256 256 RMSprop .00005 32",
    ("lstm_lm", "cbt_ne"): "512 512 SGD .5 20",
    ("memnn", "cbt_ne"): "1500 0 SGD .01 32",
    ("memnn", "cnn"): "1500 0 SGD .025 32",
    ("stanford_ar", "cnn"): "100 128 SGD .1 32",
    ("stanford_pointer", "cbt_ne"): "100 128 Adam .0005 32",
    ("iaa", "cbt_ne"): "384 256 Adam .001 32",
    ("epireader", "cbt_ne"): "300 128 Adam .001 32",
    ("epireader", "cnn"): "384 256 Adam .001 32",
    ("fine_grained", "cbt_ne"): "100 128 Adam .0005 32",
    ("nse", "cbt_ne"): "300 218 Adam .001 32",
    ("nse_gating", "cbt_cn"): "300 218 Adam .0005 32",
    ("nse_adaptive", "wdw_relaxed"): "300 218 Adam .001 25",
    ("attsum_feat", "cbt_ne"): "256 256 Adam .001 64",
    ("attsum_feat_l1", "cbt_ne"): "256 256 Adam .001 64",
    ("attsum_feat_l2", "cbt_ne"): "256 256 Adam .001 64",
}
# For each group: embedding size, hidden size and learning rate.
EXPECTED = {
    ("paper", "cbt_ne"): "384 384 .0005, 384 256 .001, 100 128 .0005, 300 128 .001, 100 128 .001",
    ("paper", "pd"): "256 256 .0005, 384 256 .001, 100 128 .0005, 300 128 .001, 100 128 .001",
    ("rebuilt", "cbt_ne"): "384 384 .0015, 384 384 .0015, 300 128 .002, 300 128 .002, 300 128 .002",
    ("rebuilt", "pd"): "300 64 .003, 300 64 .003, 300 128 .002, 300 128 .002, 300 128 .002",
    ("demo", "pd"): "48 32 .01, 48 32 .01, 50 32 .01, 50 32 .01, 50 32 .01",
    ("own", "cbt_ne"): "64 64 .005, 64 64 .005, 50 64 .005, 50 64 .005, 50 64 .005",
    ("smoke", "cbt_ne"): "16 16 .02, 16 16 .02, 8 12 .02, 16 12 .02, 8 12 .02",
}
# Whether BERT is fine-tuned, and at what rate.
BERT = {
    "paper": (True, 2e-5),
    "rebuilt": (False, 0.003),
    "demo": (True, 2e-5),
    "own": (True, 2e-5),
    "smoke": (False, 5e-4),
}


def composed(profile, dataset, model, folder=None):
    return Composer(folder).settings([f"profile={profile}", f"dataset={dataset}", f"model={model}"])


def test_no_model_or_profile_is_left_out():
    named = {*(name for models in GROUPS for name in models), *COUNTING, "mcr2_bert"}
    named |= {*PRETRAINED, *FINE_TUNED, *(name for name, _ in BASELINES)}
    assert named == set(group("model", [CONF]))
    assert {profile for profile, _ in EXPECTED} == set(group("profile", [CONF])) == set(BERT)


@pytest.mark.slow
@pytest.mark.parametrize(("profile", "dataset"), EXPECTED)
def test_sizes_rates_and_losses(profile, dataset):
    for models, expected in zip(GROUPS, EXPECTED[profile, dataset].split(","), strict=True):
        for name in models:
            settings = composed(profile, dataset, name)
            model, training = settings.model, settings.training
            found = [model.embedding.size, model.encoder["hidden"], training.learning_rate]
            assert found == [*map(float, expected.split())], name
            assert list(model.loss) == ["answer"]
            renormalised = profile == "rebuilt" and (dataset != "pd" or name not in (*CAS, "aoa"))
            assert bool(training.among_candidates) == renormalised, name
    bert = composed(profile, dataset, "mcr2_bert")
    assert (bert.model.encoder["fine_tune"], bert.training.learning_rate) == BERT[profile]
    for name in FINE_TUNED:
        tuned = composed(profile, dataset, name)
        assert tuned.model.encoder["fine_tune"] and not tuned.dataset.lowercase
        assert (tuned.training.learning_rate, tuned.training.batch_size) == (5e-5, 8)
    assert not any(
        composed(profile, dataset, name).dataset.lowercase for name in COUNTING + PRETRAINED
    )


@pytest.mark.slow
@pytest.mark.parametrize(("name", "dataset"), BASELINES)
def test_the_baselines_have_their_published_settings_or_a_small_profiles(name, dataset):
    small = {"own": "64 64 Adam .005 32", "smoke": "16 16 Adam .02 32"}
    for profile, expected in ({"paper": BASELINES[name, dataset]} | small).items():
        settings, words = composed(profile, dataset, name), expected.split()
        model, training = settings.model, settings.training
        assert settings.optimizer["_target_"].endswith(words.pop(2))
        sizes = [model.embedding.size, model.encoder["hidden"] or 0]
        assert [*sizes, training.learning_rate, training.batch_size] == [*map(float, words)]


@pytest.mark.slow
def test_equal_terms_are_equal_for_every_reader():
    def terms(name):
        settings = Composer().settings([f"model={name}", "dataset=cbt_ne", "model.family=equal"])
        words = replace(
            settings.model.embedding, markers=None, characters=0, spelled_both_ways=None
        )
        return words, settings.model.encoder["hidden"], settings.training, settings.optimizer

    names = {*(name for name, _ in BASELINES), "aoa", "ga", "mcr2"}
    assert [name for name in names if terms(name) != terms("as_reader")] == []


def test_the_users_optimiser_wins_over_a_profiles():
    settings = Composer().settings(["model=attentive", "profile=smoke", "optimizer=sgd"])
    assert settings.optimizer["_target_"] == "keras.optimizers.SGD"


@pytest.mark.parametrize(
    ("profile", "model", "dataset", "vectors"),
    [
        ("rebuilt", "ga", "cbt_ne", "en_core_web_lg"),
        ("rebuilt", "as_reader", "cbt_ne", None),
        ("rebuilt", "cas_avg", "pd", "zh_core_web_md"),
        ("demo", "cas_avg", "pd", None),
        ("own", "mcr2", "pd", "glove.6B.50d.txt"),
        ("paper", "mcr2", "cbt_ne", "glove.6B.300d.txt"),
        ("paper", "mcr2_char", "cbt_ne", "glove.6B.100d.txt"),
    ],
)
def test_vectors(profile, model, dataset, vectors):
    found = composed(profile, dataset, model).model.embedding.vectors
    assert (found.spacy or found.member) == vectors


@pytest.mark.slow
@pytest.mark.parametrize("parent", ["as_reader", "aoa", "mcr2", "mcr2_bert"])
def test_a_model_that_extends_another_gets_all_that_it_gets(parent):
    text = f"# @package _global_\ndefaults: [{parent}, _self_]\nmodel: {{name: mine}}\n"
    composer = Composer(write("own/model/mine.yaml", text).parents[1])
    for profile, dataset in EXPECTED:
        mine = composer.settings([f"profile={profile}", f"dataset={dataset}", "model=mine"])
        mine.model.name = parent
        assert mine == composed(profile, dataset, parent)


def test_a_model_names_its_optimiser_and_the_user_has_the_last_word():
    text = "# @package _global_\ndefaults: [as_reader, _self_, override /optimizer: sgd]\n"
    composer = Composer(write("own/model/mine.yaml", text).parents[1])
    assert composer.settings(["model=mine"]).optimizer["_target_"] == "keras.optimizers.SGD"
    assert "momentum" not in composer.settings(["model=mine", "optimizer=adam"]).optimizer
