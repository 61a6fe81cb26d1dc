"""Cloze sets in the layouts in which they are published. The questions themselves are invented."""

import csv
import io
import json
import struct

import pyarrow
import pytest
from pyarrow import parquet

from reproduce import InputError, load_run, read_questions
from reproduce.datasets.formats import jsonl
from reproduce.datasets.formats.values import split_candidates
from reproduce.datasets.vectors import vectors_width
from tests.helpers import run_of, write

STORY = {"document": "Ada met Bo . Bo rang . Bo left .", "query": "XXXXX slept ."}
BOTH = {"candidates": ["Ada", "Bo"]}


def saved(rows, suffix="jsonl"):
    if suffix == "parquet":
        parquet.write_table(pyarrow.Table.from_pylist(rows), "q.parquet")
        return "q.parquet"
    if suffix == "csv":
        out = io.StringIO()
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return write("q.csv", out.getvalue())
    return write("q.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def read(rows, suffix="jsonl", **options):
    return list(read_questions(saved(rows, suffix), **options))


LAYOUTS = {
    "WinoGrande": {
        "qID": "x",
        "sentence": "Ada rang Bo, so _ woke.",
        "option1": "Ada",
        "option2": "Bo",
        "answer": "2",
    },
    "MSR": {"id": 1, "question": "Then _____ woke.", "a)": "Ada", "b)": "Bo", "answer": "b"},
    "ReCAM": {
        "article": "Ada met Bo.",
        "question": "@placeholder woke.",
        "option_0": "Ada",
        "option_1": "Bo",
        "label": 1,
    },
    "ChID": {
        "content": "Ada said #idiom# again.",
        "candidates": [["Ada", "Bo"]],
        "groundTruth": ["Bo"],
        "realCount": 1,
    },
    "ReCoRD": {
        "passage": "Ada met Bo.",
        "query": "@placeholder woke.",
        "entities": ["Ada", "Bo"],
        "answers": ["Bo"],
    },
}


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_published_layout(name, suffix):
    (question,) = read([LAYOUTS[name]], suffix)
    assert (question.candidates, question.answers) == (("Ada", "Bo"), ("Bo",))
    assert question.query.count("XXXXX") == 1 and question.document


@pytest.mark.parametrize(
    ("given", "first_index", "answers"),
    [
        (["B", "(a)"], None, ["Bo", "Ada"]),
        ([1, 0], None, ["Bo", "Ada"]),
        ([1, 2], None, ["Ada", "Bo"]),
        (["1.0", "2.0"], None, ["Ada", "Bo"]),
        ([1, 1], 0, ["Bo", "Bo"]),
        ([1, 1], 1, ["Ada", "Ada"]),
        ([0, -1], None, ["Ada", None]),
    ],
)
def test_an_answer_as_a_letter_or_an_index(given, first_index, answers):
    rows = [STORY | BOTH | {"label": one} for one in given]
    assert [question.answer for question in read(rows, first_index=first_index)] == answers


def test_a_letter_is_a_place_all_through_a_file_or_nowhere():
    rows = [STORY | {"options": ["the", "a"], "answer": letter} for letter in "ab"]
    assert [question.answer for question in read(rows)] == ["the", "a"]
    rows = [STORY | {"options": [2, 1], "answer": number} for number in (1, 2)]
    assert [question.answer for question in read(rows)] == ["1", "2"]


def test_an_empty_column_keeps_its_place():
    row = STORY | {"option1": "Ada", "option2": "", "option3": "Bo", "answer": 3}
    assert read([row], "csv")[0].answer == "Bo"


def test_any_of_several_answers_is_right(smoke):
    row = STORY | {"candidates": ["Ada", "Bo", "Cy"], "answers": ["Cy", "Ada", "Bo"]}
    (question,) = read([row])
    assert question.answers == ("Ada", "Bo", "Cy")
    assert list(read_questions(write("again", jsonl.render(question)))) == [question]
    frequency = load_run(run_of(smoke, "frequency"))
    assert frequency.accuracy(read([row, row | {"answers": ["Ada", "Cy"]}])) == 50


def test_one_text_is_read_as_a_raw_passage_is():
    text = "Ada rang Bo. Bo woke. Then ___ left."
    assert read([{"text": text}]) == list(read_questions(write("p", text), format="passage"))
    (sentence,) = read([{"sentence": "Ada rang, so _ woke."}])
    assert sentence.document == sentence.query == ("Ada", "rang", ",", "so", "XXXXX", "woke", ".")


@pytest.mark.parametrize("blank", ["<mask>", "[BLANK]", "#idiom#", "#idiom000012#", "XXXX"])
def test_further_blanks(blank):
    assert read([STORY | {"query": f"{blank} slept ."}]) == read([STORY])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([STORY | BOTH | {"label": 1}], "line 1: .*--first-index"),
        ([STORY | BOTH | {"label": one} for one in (0, 2)], "line 2: .*no place among 2"),
        ([STORY, STORY | {"query": "___ met ___ ."}], "line 2: the query has 2 blanks"),
        ([STORY | {"candidates": ["Bo"]}] * 2, "only one candidate"),
        ([STORY | {"answer": ["Ada", "Bo"]}], "--column answers=answer"),
        ([{"body": "Ada met Bo. Bo rang. Bo left.", "question": "___ slept"}], "document=body"),
        ([{"passage": {"text": "a"}, "qas": [{"query": "___"}]}], "nested inside 'qas'"),
        ([{"data": [STORY]}], "nested inside 'data'"),
    ],
)
def test_what_is_open_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(rows)


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_that_has_lost_its_document_is_refused(order):
    with pytest.raises(InputError, match="line 2: 'document' is missing"):
        read([STORY, {"query": STORY["query"]}][::order])


def test_the_advice_in_a_message_works(cli):
    nested = [STORY | {"choices": {"text": ["Ada", "Bo"], "label": ["A", "B"]}, "answerKey": "B"}]
    assert "--column candidates=choices.text" in cli("inspect", saved(nested)).err
    assert read(nested, columns={"candidates": "choices.text"})[0].answer == "Bo"
    unusual = [STORY | {"alt_0": "Ada", "alt_1": "Bo"}]
    assert "--column candidates=alt_0,alt_1" in cli("inspect", saved(unusual)).err
    assert read(unusual, columns={"candidates": "alt_0,alt_1"})[0].candidates == ("Ada", "Bo")
    assert cli("inspect", saved(unusual), "--column", "candidates=alt_0").status == 2


@pytest.mark.parametrize("content", ["[]", "document,query\n"])
def test_a_file_without_a_question_is_refused(content, cli):
    refused = cli("inspect", write("q", content))
    assert refused.status == 2 and "holds no question" in refused.err


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(encoding, cli):
    path = write("q", json.dumps(STORY).encode(encoding))
    assert cli("inspect", path).err.strip().endswith(f"--encoding {encoding}.")
    assert list(read_questions(path, encoding)) == read([STORY])


def test_a_fasttext_model_is_named():
    with pytest.raises(InputError, match=r"fastText.*\.vec"):
        vectors_width(write("cc.bin", struct.pack("<2i", 793712314, 12) + bytes(99)))


@pytest.mark.parametrize(
    ("listed", "candidates"),
    [
        ("100,200", ["100", "200"]),
        ("100,200,3000", ["100", "200", "3000"]),
        ("1,000, 2,000", ["1,000", "2,000"]),
        ("1,000|2,000", ["1,000", "2,000"]),
        ("Ada,Bo, New York", ["Ada", "Bo", "New York"]),
    ],
)
def test_a_list_of_candidates(listed, candidates):
    assert split_candidates(listed) == candidates


def repeated(value, count):
    return pyarrow.DictionaryArray.from_arrays(
        pyarrow.repeat(pyarrow.scalar(0, "int32"), count), [value]
    )


@pytest.mark.parametrize(
    "documents",
    [
        lambda: repeated("a " * 150_000, 20_000),
        lambda: repeated("a", 3_000_000),
        lambda: pyarrow.ListArray.from_arrays([0, 20_000], repeated("a" * 300_000, 20_000)),
        lambda: pyarrow.ListArray.from_arrays([0, 10_000_000], repeated("a", 10_000_000)),
    ],
)
def test_a_tiny_parquet_file_that_expands_hugely_is_refused(documents):
    documents = documents()
    table = pyarrow.table({"document": documents, "query": repeated("___", len(documents))})
    parquet.write_table(table, "q.parquet", compression="zstd", store_schema=False)
    with pytest.raises(InputError, match="would expand"):
        next(read_questions("q.parquet"))
