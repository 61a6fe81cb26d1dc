"""Counts and baselines on the published files, where the data folder has them."""

import json

import pytest

from reproduce import read_questions
from reproduce.config.composer import Composer
from reproduce.datasets.token_store import in_memory
from reproduce.runs.planning.data import Data
from tests.datasets import samples
from tests.helpers import cells, write

CBT = "CBTest/data/cbtest_NE_"
KEYS = ("questions", "answer_absent", "answer_in_query")


@pytest.mark.parametrize(
    ("archive", "member", "counts", "document"),
    [
        ("cft.zip", "cft/cft.test.auto", (2706, 710, 94), (111.73, 401)),
        ("cft.zip", "cft/cft.test.human", (1954, 9, 508), (153.48, 414)),
        ("CBTest*.tgz", f"{CBT}valid_2000ex.txt", (2000, 0, 144), (411.58, 801)),
        ("CBTest*.tgz", f"{CBT}test_2500ex.txt", (2500, 0, 153), (424.03, 1024)),
    ],
)
def test_counts(archive, member, counts, document, real, cli):
    found = json.loads(cli("inspect", real(archive) / member, "--json").out)
    assert tuple(found[key] for key in KEYS) == counts
    assert (found["document_tokens"]["mean"], found["document_tokens"]["max"]) == document


@pytest.mark.slow
def test_the_frequency_baseline_and_the_ceiling_on_cbt(real, cli, here, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/CBTest-copy.tgz").symlink_to(real("CBTest*.tgz"))
    assert cli("table4", "rows=[frequency]", "datasets=[cbt_ne]").status == 0
    cell = cells("results/paper/table4.json")["frequency", "cbt_ne_test"]
    assert (round(cell["accuracy"], 1), cell["n"], cell["comparable"]) == (35.4, 2500, "full")
    assert cli("table3", "dataset.lowercase=false").status == 0
    table = cells("results/paper/table3.json")
    assert [table["ceiling", f"cbt_ne_{s}"]["value"] for s in ("valid", "test")] == [55.9, 57.5]


@pytest.mark.slow
def test_cnn_runs_end_to_end(real, cli, here):
    folder = real("cnn-sample.tgz") / "cnn/questions"
    small = ["training.max_steps=2", "dataset.cas.embedding=4", "dataset.cas.hidden=4"]
    data = f"data_dir={folder.parents[2]}"
    assert cli("table4", "rows=[as]", "datasets=[cnn]", "seeds=[1]", data, *small).status == 0
    cell = cells("results/paper/table4.json")["as", "cnn_test"]
    assert (cell["status"], cell["n"], cell["comparable"]) == ("measured", 70, "no")


@pytest.mark.parametrize(
    ("archive", "member", "dataset", "split"),
    [
        ("cft.zip", "cft/cft.test.human", "pd", "cft_human"),
        ("CBTest*.tgz", f"{CBT}valid_2000ex.txt", "cbt_ne", "valid"),
    ],
)
def test_an_official_file_keeps_its_tokens_as_a_users_own(archive, member, dataset, split, real):
    official = Composer().settings([f"dataset={dataset}"]).dataset.splits[split].digest
    assert in_memory(read_questions(real(archive) / member)).digest == official


def test_a_split_may_be_several_members_in_turn():
    for name, word in (("valid_2000ex", "Gus"), ("test_2500ex", "Hal")):
        write(f"data/CBTest/data/cbtest_NE_{name}.txt", samples.CBT.replace("\tGus", f"\t{word}"))
    joined = "dataset.splits.valid.followed_by=[CBTest/data/cbtest_NE_test_2500ex.txt]"
    store = Data().split(Composer().settings(["dataset=cbt_ne", joined]), "valid").open()
    assert [question.answer for question in store.questions()] == ["Gus", "Hal"]
