"""Other systems' predictions, as those systems write them."""

import json

import pyarrow
import pytest
from pyarrow import parquet

from reproduce import Question, load_run
from reproduce.datasets.formats.predictions import PredictionRow
from reproduce.readers.imported_order import id_key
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
        lambda q, word, at: {"Output": word},
        lambda q, word, at: {"pred": word, "guess": "?"},
        lambda q, word, at: {"text": q.document, "offered": q.candidates, "said": word},
        lambda q, word, at: {"prediction": [word, q.candidates[1 - at]]},
        lambda q, word, at: {"weights": [1.0 - at, 0.5]},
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
        *(
            (
                lambda q, word, at, gold=gold: {gold: q.answer, "generated": word},
                f"'{gold}', 'generated' could each be",
                ["--column", "prediction=generated"],
            )
            for gold in ("output", "response", "label")
        ),
        (
            lambda q, word, at: {"answer": q.answer, "best": [word, q.candidates[1 - at]]},
            "'best'",
            ["--column", "prediction=best"],
        ),
        (lambda q, word, at: {"answer": q.answer, "correct": word == q.answer}, "'correct'", None),
        (lambda q, word, at: {"text": q.document, "truth": q.answer}, "gold answer", None),
        (lambda q, word, at: {"order": [at, 1 - at]}, "a ranking, or scores", None),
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


def test_first_index_is_obeyed_or_the_file_is_refused(cli):
    path = saved(lines(lambda q, word, at: {"prediction": at}))
    assert accuracy(cli, path, "--first-index", "0") == 75
    refused = cli("evaluate", path, "q.jsonl", "--first-index", "1")
    assert refused.status == 2 and "count from 0" in refused.err


def test_a_table_whose_header_has_no_known_name(cli):
    path = write("p.csv", "mine\n" + "".join(lines(lambda q, word, at: f"{word}\n")))
    assert accuracy(cli, path) == 75


SENTENCES = [
    {"sentence": f"{first} saw {second}, and _ ran.", "option1": first, "option2": second}
    | {"answer": str(right + 1)}
    for (first, second), right in zip(NAMES, RIGHT, strict=True)
]


@pytest.fixture
def sentences():
    write("q.jsonl", "".join(json.dumps(row) + "\n" for row in SENTENCES))


def test_rows_that_repeat_their_query_are_matched_by_it(sentences, cli):
    rows = [
        {"asked": row["sentence"].replace("_", "[MASK]"), "prediction": "AB"[at]}
        for row, at in zip(SENTENCES, CHOSEN, strict=True)
    ]
    assert accuracy(cli, saved([rows[1], rows[0], *rows[2:]])) == 75
    other = saved([{"asked": "Another _ sentence.", "prediction": "A"}, *rows[1:]])
    assert "line 1: its text is no question's" in cli("evaluate", other, "q.jsonl").err
    prompts = [row | {"asked": f"Fill the blank: {row['asked']}"} for row in rows]
    assert accuracy(cli, saved(prompts)) == 75
    assert "does not hold its question's" in cli("evaluate", saved(prompts[::-1]), "q.jsonl").err


def test_a_row_whose_text_is_not_that_of_its_id_is_refused(cli):
    rows = lines(lambda q, word, at: {"id": q.id, "text": q.document, "prediction": word})
    rows[0]["text"], rows[1]["text"] = rows[1]["text"], rows[0]["text"]
    assert "not that of its id's question" in cli("evaluate", saved(rows), "q.jsonl").err


def logged(responses):
    """As lm-evaluation-harness writes them, and as several devices leave them."""
    rows = []
    for number, (doc, at, right) in enumerate(zip(SENTENCES, CHOSEN, RIGHT, strict=True)):
        row = {"doc_id": number, "doc": doc, "target": NAMES[number][right]}
        rows.append(row | {"filtered_resps": responses(number, at), "acc": float(at == right)})
    return saved(rows[::2] + rows[1::2])


@pytest.mark.parametrize(
    "responses",
    [
        lambda number, at: [[str(-1.5 - at), "False"], ["-2.0", "False"]],
        lambda number, at: [f" {NAMES[number][at]}"],
        lambda number, at: [["-1.5", str(at == RIGHT[number])]],
    ],
)
def test_the_samples_of_lm_evaluation_harness(responses, sentences, cli):
    assert accuracy(cli, logged(responses)) == 75


def test_samples_whose_scores_have_an_order_of_their_own_are_refused(sentences, cli):
    path = logged(lambda number, at: [["-2.0", "False"], [str(-1.5 - at), "False"]])
    assert "do not follow the candidates' order" in cli("evaluate", path, "q.jsonl").err


@pytest.mark.parametrize(("key", "is_id"), [("questionID", True), ("MODEL_SAID", False)])
def test_a_word_that_happens_to_end_in_id_is_no_id(key, is_id):
    rows = [PredictionRow(at, {key: word}) for at, word in enumerate(["Ada", "Bo"])]
    assert (id_key(rows, [key], [None, None]) == key) == is_id
