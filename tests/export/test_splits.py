"""`export-data`: what is written reads back as the very same questions."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce import InputError, Question, read_questions
from reproduce.config.composer import Composer
from reproduce.datasets.token_store import in_memory
from reproduce.export import splits
from reproduce.runs.planning.data import Data
from tests.helpers import ROOT, cells, run_of, write

FORMATS = ["jsonl", "parquet"]
# Each of these would be changed, or refused, in a file that a user had typed.
TOKENS = st.sampled_from(["a", "A", "1", "-1", "[1]", "end.", "书，", "e\u0301", "|", "X", "[]"])


@pytest.mark.parametrize("kind", FORMATS)
@given(data=st.data())
def test_any_tokens_survive(kind, data):
    words = st.lists(TOKENS, min_size=1, max_size=6)
    candidates = data.draw(st.none() | st.lists(TOKENS, min_size=2, max_size=4, unique=True))
    query = data.draw(st.lists(TOKENS | st.just("XXXXX"), max_size=4))
    answer = data.draw(st.sampled_from(candidates) if candidates else TOKENS)
    question = Question(
        data.draw(words), query, answer, candidates, by_words=data.draw(st.booleans())
    )
    splits.export(in_memory([question]), "test", Path(f"q.{kind}"))
    assert list(read_questions(f"q.{kind}")) == [question]


@pytest.mark.parametrize("kind", FORMATS)
def test_cft_human_keeps_its_questions_and_its_score(kind, real, cli, here):
    Path("data").mkdir()
    Path("data/cft.zip").symlink_to(real("cft.zip"))
    assert cli("export-data", "-o", "out", "--format", kind, "--split", "cft_human").status == 0
    file = f"out/cft_human.{kind}"
    committed = cells(ROOT / "results/rebuilt/table5.json")["frequency", "cft_human"]
    assert in_memory(read_questions(file)).digest == committed["set"]
    counting = cli("train", "profile=smoke", "model=frequency").out.splitlines()[-1]
    found = json.loads(cli("evaluate", counting, file, "--json").out)
    assert (found["n"], round(found["accuracy"], 2)) == (1954, committed["accuracy"])


def test_another_systems_predictions_are_matched_by_id(smoke, cli):
    assert cli("export-data", "profile=smoke", "-o", "out").status == 0
    rows = [json.loads(line) for line in Path("out/test.jsonl").read_text("utf-8").splitlines()]
    digest = Data().split(Composer().settings(["profile=smoke"]), "test").digest
    assert rows[6]["id"] == f"test-{digest[:8]}-7"
    write("theirs.json", json.dumps({row["id"]: row["answer"] for row in reversed(rows)}))
    done = cli("compare", "theirs.json", run_of(smoke, "cas_avg"), "out/test.jsonl", "--json")
    in_the_table = cells(smoke / "results/smoke/table5.json")["cas_avg", "pd_test"]["by_seed"][0]
    assert [one["accuracy"] for one in json.loads(done.out)["systems"]] == [100, in_the_table]


def test_files_are_not_replaced_unasked_and_missing_data_is_a_failure(cli):
    mine = write("out/valid.jsonl", "mine")
    assert cli("export-data", "profile=smoke", "-o", "out").status == 2
    assert [*Path("out").iterdir()] == [mine] and mine.read_text() == "mine"
    assert cli("export-data", "profile=smoke", "-o", "out", "--force").status == 0
    missing = cli("export-data", "dataset=cbt_ne", "-o", "other")
    assert missing.status == 1 and "train is not written" in missing.err
    assert "Did you mean 'valid'" in cli("export-data", "-o", "other", "--split", "vaild").err


def test_a_damaged_row_is_refused_with_its_line():
    row = {"document": ["a"], "query": ["XXXXX"], "verbatim": True}
    path = write("q.jsonl", f"{json.dumps(row)}\n{json.dumps(row | {'answer': ['a']})}\n")
    with pytest.raises(InputError, match="line 2: 'answer' must be a str"):
        list(read_questions(path))
