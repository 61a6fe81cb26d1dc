"""The shipped readers, against the records of the runs that they were made from."""

import json
import tarfile

import numpy as np
import pytest

from reproduce import InputError, Question, load_run, read_questions
from reproduce.datasets import spacy_vectors
from reproduce.runs.stored.folder import SHIPPED
from reproduce.runs.stored.records import Records
from tests.helpers import ROOT, cells, code_blocks, need_package, shell, write


def holds_its_record(name, record, scored_set, file):
    run, records = load_run(name), Records(ROOT / "results/rebuilt")
    assert records.read(record).weights == run.info.weights
    recorded = records.evaluation(record, scored_set).scores
    sample = list(read_questions(file))[::5]
    scores = [prediction.score for prediction in run.predict(sample)]
    assert np.count_nonzero(scores != recorded[::5]) <= 1  # its weights have half precision


def holds_its_cell(name, cell, file):
    at = cell["seeds"].index(load_run(name).info.seed)
    holds_its_record(name, cell["runs"][at], cell["set"], file)
    assert f"| {cell['by_seed'][at]:.1f} |" in (SHIPPED / name / "README.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "row"), [("cas-pd", "cas_avg"), ("cas-stories", "cas_avg_stories")]
)
def test_a_chinese_reader_scores_what_its_record_has(name, row, real):
    need_package("zh_core_web_md")
    cell = cells(ROOT / "results/rebuilt/table5.json")[row, "cft_human"]
    holds_its_cell(name, cell, real("cft.zip") / "cft/cft.test.human")


@pytest.mark.slow
def test_the_english_readers_score_what_their_records_have(real, tmp_path):
    need_package("en_core_web_lg")
    valid, test = tmp_path / "valid.txt", tmp_path / "test.txt"
    with tarfile.open(real("CBTest*.tgz")) as archive:
        valid.write_bytes(archive.extractfile("CBTest/data/cbtest_NE_valid_2000ex.txt").read())
        test.write_bytes(archive.extractfile("CBTest/data/cbtest_NE_test_2500ex.txt").read())
    table = cells(ROOT / "results/rebuilt/mcr2-table1.json")
    on_valid = table["mcr2", "cbt_ne_valid"]
    holds_its_cell("mcr2-cbt-ne", on_valid, valid)
    holds_its_cell("mcr2-cbt-ne", table["mcr2", "cbt_ne_test"], test)
    holds_its_record("mcr2-cbt", load_run("mcr2-cbt").info.name, on_valid["set"], valid)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "models", "answer"),
    [
        ("mcr2-cbt-ne", ["en_core_web_lg"], "Tom"),
        ("cas-stories", ["zh_core_web_md", "zh_core_web_sm"], "篮子"),
    ],
)
def test_the_readmes_passages_are_answered(name, models, answer):
    for model in models:
        need_package(model)
    (commands,) = (code for _, code in code_blocks("README.md", "sh") if name in code)
    assert json.loads(shell(commands))["answer"] == answer


def test_they_are_small_know_their_language_and_name_missing_vectors(monkeypatch):
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*")) < 6e6
    with pytest.raises(InputError, match="trained on Chinese"):
        load_run("cas-pd").predict([Question("a b", "___")])
    monkeypatch.setattr(spacy_vectors, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="spacy download zh_core_web_md"):
        load_run("cas-pd").predict([Question(["书"], ["XXXXX"])])
    with pytest.raises(InputError, match="spacy download en_core_web_lg"):
        load_run("mcr2-cbt-ne").predict([Question("Tom met Ann", "___", candidates=["Tom", "Ann"])])


def test_without_candidates_the_english_reader_takes_names_and_nouns_and_says_so(cli):
    need_package("en_core_web_lg")
    passage = write("p.txt", "Alice quickly gave Tom a red boat. Then ___ sailed it.")
    done = cli("predict", "mcr2-cbt-ne", passage)
    assert json.loads(done.out)["scores"].keys() == {"Alice", "Tom", "boat"}
    assert "names and nouns" in done.err
    assert cli("explain", "mcr2-cbt-ne", passage).status == 0
    given = cli("predict", "mcr2-cbt-ne", passage, "--candidates", "red,Tom")
    assert json.loads(given.out)["scores"].keys() == {"red", "Tom"} and not given.err
