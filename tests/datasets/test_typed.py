"""Questions as people type and export them give what the tokenised ones give."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
from dataclasses import replace
from importlib.util import find_spec

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from reproduce import InputError, Question, load_run, read_questions, train
from reproduce.datasets import formats
from reproduce.datasets.formats import cbt, pd
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.text import tagging
from reproduce.datasets.text.languages import looks_typed
from reproduce.datasets.text.tokeniser import Tokeniser
from tests.datasets.samples import CNN, PD
from tests.helpers import need_package, packed, run_of, write

TYPED = 'Zoë rang Bo, and Bo\'s aunt said "Hello." Then Bo left Zoë.'
TOKENS = "Zoë rang Bo , and Bo 's aunt said `` Hello . '' Then Bo left Zoë ."
CLEAN = Question(TOKENS.split(), ["Zoë", "missed", "XXXXX", "."], "Bo", ["Zoë", "Bo"])
ROW = {"document": TYPED, "query": "Zoë missed ___.", "answer": "Bo", "candidates": ["Zoë", "Bo"]}


@pytest.fixture
def frequency(smoke):
    return run_of(smoke, "frequency")


def read(name, content, **options):
    return list(read_questions(write(name, content), **options))


def as_table(rows, delimiter=",", candidates="|".join):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(row | {"candidates": candidates(row["candidates"])} for row in rows)
    return out.getvalue()


def as_parquet(rows):
    out = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows), out)
    return out.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


EXPORTS = {
    "q.jsonl": as_lines,
    "q.json": lambda rows: json.dumps(rows, indent=1),
    "one-line.json": json.dumps,
    "q.csv": lambda rows: "\ufeff" + as_table(rows),
    "pandas.csv": lambda rows: as_table(rows, ",", repr),
    "titled.csv": lambda rows: "My questions\n\n" + as_table(rows, ";", ", ".join) + ";;;\n",
    "q.tsv": lambda rows: as_table(rows, "\t"),
    "no-suffix": as_table,
    "q.parquet": as_parquet,
    "q.csv.gz": lambda rows: gzip.compress(as_table(rows).encode()),
    "q.jsonl.bz2": lambda rows: bz2.compress(as_lines(rows).encode()),
    "q.jsonl.xz": lambda rows: lzma.compress(as_lines(rows).encode()),
    "q.zip": lambda rows: packed({"q.csv": as_table(rows)}),
}
names = st.sampled_from(["Ada", "Bo", "Zoë", "O'Neil"])
clauses = st.tuples(names, st.sampled_from(["met", "saw"]), names, st.sampled_from(".?!,"))


@given(st.lists(clauses, min_size=1, max_size=4), st.sampled_from(sorted(EXPORTS)), st.booleans())
def test_the_same_question_in_every_format_typed_or_tokenised(story, name, typed):
    story = [*story, ("Ada", "met", "Bo", ".")]
    sentences = [f"{a} {verb} {b}{'' if typed else ' '}{end}" for a, verb, b, end in story]
    tokens = [word for clause in story for word in clause]
    expected = Question(tokens, ["Ada", "met", "XXXXX", "."], "Bo", ["Ada", "Bo"])
    query = "Ada met ___." if typed else "Ada met XXXXX ."
    row = {"document": " ".join(sentences), "query": query, "answer": "Bo"}
    assert read(name, EXPORTS[name]([row | {"candidates": ["Ada", "Bo"]}] * 2)) == [expected] * 2
    lines = [sentence.split() for sentence in sentences]
    assert read("q.cbt", cbt.render(lines, replace(expected, query=query.split()))) == [expected]


@pytest.mark.parametrize("name", EXPORTS)
def test_quotes_clitics_and_decomposed_letters(name):
    assert read(name, EXPORTS[name]([ROW | {"document": TYPED.replace("ë", "e\u0308")}])) == [CLEAN]


@pytest.mark.slow
def test_pythons_question_takes_typed_text_and_scores_alike(smoke):
    run = load_run(run_of(smoke, "cas_avg"))
    assert run.predict([Question(**ROW)]) == run.predict([CLEAN])


@pytest.mark.parametrize(
    "blank", ["XXXXX", "_", "_____", "＿＿", "[MASK]", "@placeholder", "@ placeholder"]
)
def test_every_format_takes_every_blank(blank):
    assert read("q", as_lines([ROW | {"query": f"Zoë missed {blank}."}])) == [CLEAN]
    assert read("q", PD.replace("XXXXX", blank)) == read("clean", PD)
    assert read("q.question", CNN.replace("@placeholder", blank)) == read("c.question", CNN)


def test_beside_our_blank_the_others_are_text():
    row = {"document": "a ___ b [MASK] =SUM(A1) <b>f(x)</b>", "query": "snake_case ___ XXXXX"}
    assert read("q", as_lines([row])) == [Question(*(text.split() for text in row.values()))]


def test_the_first_cfts_blank_may_be_glued():
    assert read("old", PD.replace("XXXXX 。", "X。")) == read("new", PD)


def test_typed_chinese_is_cut_by_the_runs_segmenter(monkeypatch):
    if not find_spec("zh_core_web_sm"):
        pytest.skip("zh_core_web_sm is not installed")
    row = {"document": "老师在图书馆看书。学生也来到了___。", "query": "学生也来到了___。"}
    (question,) = read("q", as_lines([row]))
    assert {"老师", "图书馆", "XXXXX"} <= {*question.document} and question.query[0] == "学生"
    typed = f"1 ||| {row['document']}\n2 ||| {row['query']} ||| \n"
    assert read("q.pd", typed) == read("cut.pd", pd.render(question)) == [question]
    monkeypatch.setattr(tagging, "segment", lambda text, model: list(text))
    assert Tokeniser("letters").question(question).query[:2] == ("学", "生")
    with pytest.raises(InputError, match="--segmenter"):
        Tokeniser("letters", trusted=False).question(question)


def test_the_hubs_cbt_columns_in_any_case_and_the_id_comes_back(frequency, cli):
    sentences = ["Zoë rang and rang and rang Bo .", "Bo left ."]
    row = {"ID": 7, "Sentences": sentences, "question": "XXXXX left", "options": ["Zoë", "Bo"]}
    found = cli("predict", frequency, write("q", as_lines([row, row | {"answer": "Zoë"}])))
    first, second = map(json.loads, found.out.splitlines())
    assert (first["id"], first["answer"], "correct" in first) == (7, "Bo", False)
    assert second["correct"] is False


def test_an_unread_key_is_named_and_can_be_mapped(frequency, cli):
    write("q", as_lines([{"document": "a a b", "query": "___", "picks\x1b[2J": ["b", "c"]}] * 2))
    unread = cli("predict", frequency, "q")
    assert unread.err.count("--column candidates=picks\\x1b[2J") == 1 and "\x1b" not in unread.err
    mapped = cli("predict", frequency, "q", "--column", "candidates=picks\x1b[2J")
    assert [json.loads(done.out.splitlines()[0])["answer"] for done in (unread, mapped)] == [*"ab"]


@pytest.mark.parametrize(
    ("document", "answer", "candidates", "accuracy"),
    [
        ("Ada met Bo . Bo left .", "bo", ["ada", "bo"], 100),
        ("Ada met Bo . Bo left .", "bo", None, 100),
        ("Rose had a rose and a rose .", "Rose", ["Rose", "rose"], 0),
        ("the door was shut", "Ann", ["Ann", "Zed"], 0),
        ("the cat and the dog saw Rex", "Rex", ["Rex", "the zebra"], 100),
        ("Rome , Rome and New York", "Rome", ["New York", "Rome"], 100),
        ("Bo's hat, Bo's hat and Ada.", "Bo's hat", ["Ada", "Bo's hat"], 100),
        ("图书 馆 和 图书 馆 和 老师", "图书馆", ["图书馆", "老师"], 100),
        ("the rapist , the rapist and Bo", "Bo", ["therapist", "Bo"], 100),
    ],
)
def test_what_counts_as_a_mention(document, answer, candidates, accuracy, frequency):
    question = Question(document, "___ left", answer, candidates)
    assert load_run(frequency).accuracy([question]) == accuracy


@pytest.mark.parametrize("row", ["random", "as"])
def test_an_absent_answer_earns_nothing_through_a_tie(row, smoke):
    assert (
        load_run(run_of(smoke, row)).accuracy([Question("a b", "___", "Ann", ["Ann", "Zed"])]) == 0
    )


def test_a_typed_passage_takes_candidates(frequency, cli):
    passage = write("p.txt", "The cat saw the big dog. The big dog saw Rex. Then ___ barked.")
    found = json.loads(cli("predict", frequency, passage, "--candidates", "Rex,big dog").out)
    assert found["scores"] == pytest.approx({"big dog": 2 / 3, "Rex": 1 / 3})


def test_a_quotation_ends_a_passages_sentence_as_in_cbt():
    (question,) = read("p.txt", 'Bo ran. "Where?" cried ___.', format="passage")
    assert question.query == ("cried", "XXXXX", ".")


def test_three_lines_and_lambada():
    three = "@placeholder won\n@entity1\n@entity0 beat @entity1 .\n\n" * 2
    assert [q.candidates for q in read("q", three)] == [("@entity0", "@entity1")] * 2
    row = as_lines([{"text": "Bo hid it. Ada looked at Bo"}])
    expected = Question(["Bo", "hid", "it", "."], ["Ada", "looked", "at", "XXXXX"], "Bo")
    assert read("q", row, format="lambada") == [expected]
    with pytest.raises(InputError, match=r"'document' and 'query' are missing.*--format lambada"):
        read("q", row)


def test_a_tsv_that_a_script_wrote_keeps_its_quotes():
    (question,) = read("q.tsv", 'document\tquery\n"Go," said Bo.\t___ spoke\n')
    assert question.document == ("``", "Go", ",", "''", "said", "Bo", ".")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("q.pd", PD.replace("XXXXX", "什么"), "has a blank"),
        (
            "q",
            as_lines([{"document": "New York", "query": "___", "answer": "New York"}]),
            "several words",
        ),
        ("q.csv", "document,query\na,b,c\n", "line 2: the row has 3 cells"),
        ("q.csv", 'document,query\n"a,___\n', "line 2: the row's quotes"),
        ("q.csv", "first,second\na,___\n", "'document', 'query' is missing"),
        ("q.json", '[{"document": "a", "query": "___"}, 3]', "item 2: expected a JSON object"),
        ("q.parquet", as_parquet([ROW])[:-9], "not a sound Parquet file"),
        ("q.xlsx", packed({"sheet": ""}), "Save it as CSV"),
        ("q.jsonl", gzip.compress(b"{}"), "suffix .gz"),
        ("q.bz2", b"BZh9 not so", "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_true_cause(name, content, cause, frequency, cli):
    for command in (["evaluate", frequency], ["train", "--train"]):
        refused = cli(*command, write(name, content))
        assert refused.status == 2 and cause in refused.err


@pytest.mark.parametrize("start", ["", '{"document": "', "[{", "1 ||| ", "document,query\n"])
def test_an_endless_line_is_refused_before_it_is_read(start, frequency, cli):
    block = gzip.compress(b"a" * 10_000_000)
    refused = cli("predict", frequency, write("q.gz", gzip.compress(start.encode()) + block * 300))
    assert refused.status == 2 and "limit" in refused.err


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("我在 Google 工作，用 Python 写代码。", True),
        ("中华人民共和国 成立 了 。", False),
        ("学生 看 书。 老师 来 了。", False),
        ("Mr. Bo met Prof. Ada , and they left .", False),
        ("Bo left.", True),
        ("the dog's bone", True),
        ("the dog 's bone", False),
    ],
)
def test_typed_text_is_told_from_tokenised(text, typed):
    assert looks_typed(text) == typed


@pytest.mark.parametrize(
    "text",
    [
        "Ada read 'Bo' here and 'Bo' there",
        "ada rang bo. nobody saw bo. ada",
        "Ada , of course , rang Bo, and (Bo) left .",
        "Ada rang ‘Bo’ and *Bo*",
        "Bo—and Ada--Bo",
    ],
)
def test_typed_names_have_their_mentions(text):
    tokens = Tokeniser().question(Question(text, "___ hid")).document
    assert [token.lower() for token in tokens].count("bo") == 2


def test_the_official_files_keep_their_tokens_when_a_user_reads_them(real):
    file = real("CBTest*.tgz") / "CBTest/data/cbtest_NE_valid_2000ex.txt"
    verbatim = formats.read(file, Reading(tokeniser=Tokeniser(verbatim=True)))
    assert list(read_questions(file)) == list(verbatim)


def test_a_numbered_passage_is_no_cbt_file(frequency, cli):
    passage = write("p", "1 Ada rang Bo. Bo woke. Then ___ left.")
    assert json.loads(cli("predict", frequency, passage).out)["answer"] == "Bo"


@pytest.mark.parametrize(
    ("passage", "answer"),
    [
        ("孩子在博物\n馆画画。博物馆很热闹。妈妈也走进\n了___。", "博物馆"),
        ("孩子在博物館畫畫。博物館很熱鬧。媽媽也走進了___。", "博物館"),
    ],
)
def test_wrapped_and_traditional_chinese(passage, answer, frequency):
    need_package("zh_core_web_sm")
    (found,) = load_run(frequency).predict([passage.replace("。", "！", 1)])
    assert found.answer == answer and found.tied is None
    (words,) = tagging.tag_chinese(passage.replace("___", "家"), "zh_core_web_sm", None)
    assert words.count((answer, True)) == 2


def test_a_reader_of_simplified_text_scores_traditional_text_alike():
    need_package("zh_core_web_sm"), need_package("zh_core_web_md")
    run = load_run("cas-pd")
    (simplified,) = run.predict("学生在图书馆看书。图书馆很安静。老师也来到了___。")
    (traditional,) = run.predict("學生在圖書館看書。圖書館很安靜。老師也來到了___。")
    assert traditional.scores["圖書館"] == pytest.approx(simplified.scores["图书馆"])


def test_a_chinese_candidate_is_reached_however_the_segmenter_cuts(frequency, cli, monkeypatch):
    monkeypatch.setattr(tagging, "segment", lambda text, model: re.findall("..?", text))
    row = {"document": "小狐狸看见小狐狸和兔子", "query": "___跑了", "answer": "狐狸"}
    assert load_run(frequency).accuracy([Question(**row, candidates=["狐狸", "老虎"])]) == 100
    row["document"] = "小狐狸看见兔子"
    assert load_run(frequency).accuracy([Question(**row, candidates=["狐狸", "老虎"])]) == 100
    done = cli("evaluate", frequency, write("q", as_lines([row])), "--json")
    assert json.loads(done.out)["unanswerable"] == 1 and "the segmenter" in done.err


def test_candidates_on_the_command_line_replace_a_files_own(frequency, cli):
    row = {"document": "a a a 100 200 200", "query": "___", "candidates": ["a", "100"]}
    found = cli("predict", frequency, write("q", as_lines([row])), "--candidates", "100,200")
    assert json.loads(found.out)["scores"] == pytest.approx({"200": 2 / 3, "100": 1 / 3})


def test_no_code_for_a_bracket_or_quotation_mark_is_an_answer(frequency):
    (found,) = load_run(frequency).predict(['Bo (a) met "Bo" (b) (c). Then ___ left.'])
    assert found.answer == "Bo" and not {"-LRB-", "-RRB-", "``"} & set(found.scores)


@pytest.mark.slow
def test_a_candidate_that_is_never_mentioned_gets_no_probability():
    run = train(
        model="mcr2", settings={"profile": "smoke", "dataset": "cbt_ne", "training.max_steps": 1}
    )
    (found,) = run.predict(["name1 holds thing1. Then ___ left."], ["name1", "thing1", "name2"])
    assert found.scores["name2"] == 0 and sum(found.scores.values()) == pytest.approx(1)
