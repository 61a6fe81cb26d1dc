"""Other systems' predictions, as those systems write them."""

import json

import pyarrow
import pytest
from pyarrow import parquet

from reproduce import Question, load_run
from tests.helpers import write, write_questions

NAMES = [("Ada", "Bo"), ("Cy", "Di"), ("Ed", "Jr."), ("Fay", "Gus")]
RIGHT = [1, 0, 1, 0]
QUESTIONS = [
    Question([*pair, "ran"], ["XXXXX"], pair[right], pair, id=f"q{at}")
    for at, (pair, right) in enumerate(zip(NAMES, RIGHT, strict=True))
]
CHOSEN = [1, 0, 1, 1]  # three of four are right


@pytest.fixture(autouse=True)
def _questions(_scratch):
    write_questions("q.jsonl", QUESTIONS)


def lines(row):
    """`row` is given a question, the chosen word, and that word's place."""
    pairs = zip(QUESTIONS, CHOSEN, strict=True)
    return [row(question, question.candidates[place], place) for question, place in pairs]


def saved(rows):
    return write("p", "".join(json.dumps(row) + "\n" for row in rows))


def accuracy(cli, path, *options):
    done = cli("evaluate", path, "q.jsonl", "--json", *options)
    assert done.status == 0, done.err
    return json.loads(done.out)["accuracy"]


@pytest.mark.parametrize(
    "row",
    [
        lambda q, word, at: {"answer": q.answer, "pred": word},
        lambda q, word, at: {"label": q.answer, "Output": word},
        lambda q, word, at: {"answer": q.answer, "scores": [1 - at, at]},
        lambda q, word, at: {"answer": "AB"[at]},
        lambda q, word, at: {"answer": f"({'ab'[at]})"},
        lambda q, word, at: {"answer": f"{'AB'[at]}) {word}"},
        lambda q, word, at: {"answer": at},
        lambda q, word, at: {"answer": str(at + 1)},
        lambda q, word, at: {"answer": f' "**{word}**".'},
        lambda q, word, at: {"answer": word if at else "A"},
        lambda q, word, at: {"candidates": q.candidates[::-1], "scores": [at, 1 - at]},
        lambda q, word, at: {"options": q.candidates[::-1], "answer": "BA"[at]},
        lambda q, word, at: {"probs": {"A": 1 - at, "B": at}},
    ],
)
def test_every_way_of_saying_the_same_answers(row, cli):
    assert accuracy(cli, saved(lines(row))) == 75


@pytest.mark.parametrize("key", ["id", "example_id", "uuid", "key"])
def test_ids_are_found_under_any_key(key, cli):
    rows = lines(lambda q, word, at: {key: q.id, "answer": word})
    assert accuracy(cli, saved(rows[::-1])) == 75


def test_tables_a_mapping_bare_lines_and_another_encoding(cli):
    rows = lines(lambda q, word, at: {"id": q.id, "prediction": word})[::-1]
    table = "id;prediction\n" + "".join("{id};{prediction}\n".format(**row) for row in rows)
    parquet.write_table(pyarrow.Table.from_pylist(rows), "p.parquet")
    mapping = json.dumps({row["id"]: row["prediction"] for row in rows}, indent=1)
    bare = "".join(f"{row['prediction']}\n" for row in rows[::-1])
    for path in (
        write("p.csv", table),
        "p.parquet",
        write("p.json", mapping),
        write("p.txt", bare),
    ):
        assert accuracy(cli, path) == 75
    write("q.jsonl", write_questions("q.jsonl", QUESTIONS).read_text().encode("utf-16"))
    assert accuracy(cli, write("p.csv", table.encode("utf-16")), "--encoding", "utf-16") == 75
    assert load_run("p.csv", encoding="utf-16").accuracy(QUESTIONS) == 75


def test_cmrcs_submission_layout(cli):
    write("c.doc_query", "".join(f"1 ||| 书 和 笔\n<qid_{n}> ||| XXXXX 在\n" for n in range(2)))
    write("c.answer", "<qid_0> ||| 书\n<qid_1> ||| 笔\n")
    submitted = write("mine.txt", "<qid_1> ||| 笔\n<qid_0> ||| 书\n")
    assert cli("evaluate", submitted, "c.doc_query").out.startswith("100.00%")


@pytest.mark.parametrize(
    ("row", "cause", "cure"),
    [
        (
            lambda q, word, at: {"answer": q.answer, "mine": word},
            "'mine'",
            ["--column", "prediction=mine"],
        ),
        (
            lambda q, word, at: {"pred": word, "guess": "?"},
            "'guess'",
            ["--column", "prediction=pred"],
        ),
        (
            lambda q, word, at: {"answer": q.answer, "p": [1 - at, at]},
            "gold",
            ["--column", "scores=p"],
        ),
        (lambda q, word, at: {"answer": f"It is {word}"}, "'It is Bo' (line 1)", None),
        (
            lambda q, word, at: {"answer": word, "options": ["x", "y"]},
            "not those of question",
            None,
        ),
    ],
)
def test_what_would_score_wrongly_is_refused_with_its_cure(row, cause, cure, cli):
    path = saved(lines(row))
    refused = cli("evaluate", path, "q.jsonl")
    assert refused.status == 2 and cause in refused.err
    assert not cure or accuracy(cli, path, *cure) == 75


def test_indices_that_do_not_show_where_they_start(cli):
    path = saved([{"answer": 1}] * 4)
    assert "--first-index" in cli("evaluate", path, "q.jsonl").err
    assert accuracy(cli, path, "--first-index", "0") == 50


def test_a_few_answers_that_are_no_option_are_counted(cli):
    rows = lines(lambda q, word, at: {"answer": word})
    done = cli("evaluate", saved([{"answer": "Zed"}, *rows[1:]]), "q.jsonl")
    assert done.out.startswith("50.00%") and "1 of 4 answers are no option" in done.err


def test_the_gold_answer_never_settles_a_tie(cli):
    assert accuracy(cli, saved(lines(lambda q, *_: {"answer": q.answer, "scores": [1, 1]}))) == 50


def test_a_column_without_any_prediction_is_refused(cli):
    path = write("p.csv", "id,prediction\n" + "".join(f"{one.id},\n" for one in QUESTIONS))
    refused = cli("evaluate", path, "q.jsonl")
    assert refused.status == 2 and "every prediction is empty" in refused.err
