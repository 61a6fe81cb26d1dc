"""`evaluate` and `compare`, on runs and on anyone's predictions."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from reproduce import Question, compare, load_run, read_questions, train
from tests.helpers import cells, made_up, run_of, write, write_questions

QUESTIONS = [replace(q, id=f"q{at}") for at, q in enumerate(made_up(40, candidates=True))]


def wrong(question):
    return next(word for word in question.candidates if word != question.answer)


def predictions(name, rows):
    return write(name, "".join(json.dumps(row) + "\n" for row in rows))


def right_on(chosen):
    return [{"answer": q.answer if at in chosen else wrong(q)} for at, q in enumerate(QUESTIONS)]


@pytest.fixture(autouse=True)
def _questions(_scratch):
    write_questions("q.jsonl", QUESTIONS)


def chosen(at, question):
    return question.answer if at < 30 else wrong(question)


@pytest.mark.parametrize(
    "row",
    [
        lambda q, word: {"answer": word.upper()},
        lambda q, word: {"scores": {c: -1 - (c != word) for c in q.candidates}},
        lambda q, word: {"scores": [float(c == word) for c in q.candidates]},
        lambda q, word: {"query": "kept", "answer": q.answer, "prediction": word},
    ],
)
def test_predictions_are_matched_by_order_or_by_id(row, cli):
    rows = [row(q, chosen(at, q)) for at, q in enumerate(QUESTIONS)]
    named = [one | {"id": q.id} for one, q in zip(rows, QUESTIONS, strict=True)]
    for every in (rows, named[::-1]):
        found = json.loads(cli("evaluate", predictions("p", every), "q.jsonl", "--json").out)
        assert (found["accuracy"], found["n"]) == (75, 40)
        assert found["interval"] == pytest.approx([75 - 13.4, 75 + 13.4], abs=2)  # the binomial's


def test_an_answer_outside_the_options_scores_only_if_it_is_right(cli):
    write_questions("q", [Question(["a", "b"], ["XXXXX"], answer) for answer in "aazz"])
    rows = [{"answer": "z"}, {"answer": None}, {"answer": "z"}, {"scores": {"a": 1, "y": 2}}]
    assert cli("evaluate", predictions("p", rows), "q").out == "25.00% of 4 questions\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[1:], "39 predictions for 40 questions"),
        (
            lambda rows: [rows[0] | {"id": "q99"}, *rows[1:]],
            "line 1: the id 'q99' is no question's",
        ),
        (lambda rows: [rows[1], *rows[1:]], "line 2: the id 'q1' stands twice"),
        (lambda rows: [{"id": "q0", "answer": True}, *rows[1:]], "must be the chosen word"),
        (lambda rows: [{"id": "q0", "scores": [1]}, *rows[1:]], "1 scores for"),
        (lambda rows: [row | {"query": "a"} for row in rows], "no 'prediction' or 'scores'"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(change, cause, cli):
    rows = [{"id": q.id, "answer": q.answer} for q in QUESTIONS]
    refused = cli("evaluate", predictions("p", change(rows)), "q.jsonl")
    assert refused.status == 2 and cause in refused.err


def test_compare_pairs_the_questions(cli):
    sets = {"a": range(30), "b": range(20), "c": range(25, 35)}
    files = [predictions(name, right_on(some)) for name, some in sets.items()]
    found = json.loads(cli("compare", *files, "q.jsonl", "--json").out)
    assert [(s["accuracy"], s["alone_right"]) for s in found["systems"]] == [
        (75, 5),
        (50, 0),
        (25, 5),
    ]
    first = found["differences"][0]
    assert (first["difference"], first["only_first_right"], first["only_second_right"]) == (
        25,
        10,
        0,
    )
    assert first["interval"] == pytest.approx([25 - 13.4, 25 + 13.4], abs=2)
    assert "only first right" in cli("compare", *files, "q.jsonl").out


def test_a_runs_own_predictions_score_as_the_run_and_its_table_do(smoke, cli):
    run = run_of(smoke, "cas_avg")
    write("p", cli("predict", run, write_questions("t", made_up(100))).out)
    found = json.loads(cli("compare", run, "p", "t", "--json").out)
    expected = cells(smoke / "results/smoke/table5.json")["cas_avg", "pd_test"]["by_seed"][0]
    assert [one["accuracy"] for one in found["systems"]] == [expected] * 2
    assert found["differences"][0]["interval"] == [0, 0]


def test_slices(smoke, cli):
    asked = [("name1 a name1", "XXXXX name1", "name1"), ("new b b", "XXXXX", "new")]
    write_questions("q", [Question(*question) for question in asked])
    by = [word for name in ("frequency", "in_query", "query_length") for word in ("--by", name)]
    found = json.loads(cli("evaluate", run_of(smoke, "frequency"), "q", "--json", *by).out)
    assert [(s["slice"], s["n"], s["accuracy"]) for s in found["slices"]] == [
        *(("1", 1, 0), ("2", 1, 100), ("yes", 1, 100), ("no", 1, 0), ("0–9", 2, 50))
    ]
    seen = json.loads(cli("evaluate", run_of(smoke, "as"), "q", "--json", "--by", "unseen").out)
    assert [(s["slice"], s["n"]) for s in seen["slices"]] == [("seen", 1), ("unseen", 1)]


def test_the_ten_commonest_answers_each_have_a_slice(smoke, cli):
    right = [Question("others others b", "XXXXX", "others")] * 3
    wrong = [Question(f"b b name{at}", "XXXXX", f"name{at}") for at in [*range(11), 10]]
    write_questions("q", [*wrong, *right])
    scored = cli("evaluate", run_of(smoke, "frequency"), "q", "--json", "--by", "answer")
    found = [(s["slice"], s["n"], s["accuracy"]) for s in json.loads(scored.out)["slices"]]
    once = [(f"'name{at}'", 1, 0) for at in range(8)]
    assert found == [("'others'", 3, 100), ("'name10'", 2, 0), *once, ("others", 2, 0)]


def test_list_shows_ones_own_runs(smoke, cli):
    run = run_of(smoke, "cas_avg")
    (line,) = (
        one for one in cli("list", f"runs_dir={run.parent}").out.splitlines() if run.name in one
    )
    table = cells(smoke / "results/smoke/table5.json")
    scores = [f"{table['cas_avg', name]['by_seed'][0]:.2f}" for name in ("pd_valid", "pd_test")]
    assert line.split()[-6:] == ["cas_avg", "pd", "profile=smoke", "seed=1", *scores]


def test_a_table_that_is_cut_short_does_not_stop_list(cli):
    write("results/smoke/table5.json", '{"format": "tab')
    listed = cli("list")
    assert listed.status == 0 and "(damaged)" in listed.out


def test_the_filtered_baseline_passes_over_short_words_and_those_of_the_query():
    run = train(model="filtered_frequency", settings={"profile": "smoke"})
    question = Question("的 的 的 的 …… …… …… 小猫 小猫 小猫 小鱼 小鱼 池塘", "小猫 吃 ___")
    assert run.predict([question])[0].answer == "小鱼"


def test_compare_by_a_column_or_a_function_gives_each_groups_paired_difference(cli):
    rows = [json.loads(line) for line in Path("q.jsonl").read_text().splitlines()]
    predictions("q.jsonl", [row | {"genre": "ab"[at // 20]} for at, row in enumerate(rows)])
    files = [predictions("mine", right_on(range(30))), predictions("theirs", right_on(range(20)))]
    found = json.loads(cli("compare", *files, "q.jsonl", "--by", "genre", "--json").out)
    same, better = found["slices"]
    assert (same["slice"], same["difference"], same["interval"]) == ("a", 0, [0, 0])
    assert (better["slice"], better["n"], better["difference"]) == ("b", 20, 50)
    assert better["interval"] == pytest.approx([50 - 21.9, 50 + 21.9], abs=4)  # the binomial's
    alone = found["systems"][0]["alone_right_on"]
    assert alone == [{"number": at + 1, "id": f"q{at}"} for at in range(20, 30)]
    assert (
        "mine minus theirs, in each group" in cli("compare", *files, "q.jsonl", "--by", "genre").out
    )

    def genre(question):
        return question.extra["genre"]

    assert compare([*map(load_run, files)], read_questions("q.jsonl"), by=[genre]) == found
    assert "Did you mean 'genre'" in cli("compare", *files, "q.jsonl", "--by", "gener").err


def test_a_slice_that_a_reader_cannot_give_does_not_stop_the_others(cli):
    mine = predictions("mine", right_on(range(30)))
    done = cli("evaluate", mine, "q.jsonl", "--by", "unseen", "--by", "in_query", "--json")
    assert [one["by"] for one in json.loads(done.out)["slices"]] == ["in_query"]
    assert "since mine keeps no training words" in done.err


def test_explain_sets_two_readers_side_by_side_where_they_disagree(cli):
    tokens = ["``", "Ada", "did", "n't", "ring", "-LRB-", "Bo", "-RRB-", ".", "''"]
    write_questions("q", [Question(tokens, ["So", "XXXXX", "left", "."], "Bo", ["Ada", "Bo"])] * 3)
    files = write("mine", "Bo\nBo\nAda\n"), write("theirs", "Bo\nAda\nAda\n")
    assert json.loads(cli("explain", *files, "q", "--json").out)["shown"] == [2]
    page = Path("explain.html").read_text("utf-8")
    text = html.unescape(re.sub("<[^>]+>", "", page))
    assert "mine: Bo, right" in text and "theirs: Ada, wrong" in text
    assert text.count('"Ada didn\'t ring (Bo)."') == text.count("So _____ left.") == 2
