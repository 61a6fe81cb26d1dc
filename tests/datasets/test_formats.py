import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce import InputError, Question, read_questions
from reproduce.datasets.formats import cbt, jsonl, pd
from reproduce.datasets.vectors import read_vectors
from tests.datasets.samples import CBT, CNN, FILES, JSONL, PD, TAGGED, WDW
from tests.helpers import packed, write


def read(name, text, encoding="utf-8"):
    return list(read_questions(write(name, text), encoding))


def test_pd_keeps_the_blanked_sentence_in_the_document():
    (question,) = read("q", PD)
    assert " ".join(question.document) == "老师 带 了 一 本 字典 。 学生 借 走 了 XXXXX 。"
    assert question.query == question.document[7:]
    assert (question.answer, question.candidates) == ("字典", None)


def test_x_is_the_blank_only_where_no_query_has_the_new_one():
    assert read("old", PD.replace("XXXXX", "X")) == read("new", PD)
    assert read("q", PD.replace("一 本", "X 本"))[0].document[3] == "X"


def test_pd_oddities_are_mended_and_counted(cli):
    glued, absent = PD.replace("XXXXX 。", "XXXXX。"), PD.replace("||| 字典", "||| 地图")
    empty = PD.replace("3 ||| 学生 借 走 了 XXXXX 。", "3 |||")
    text = glued + absent + empty + PD.replace("带 了", "带\u3000了")
    questions = read("q", text)
    assert questions[0] == questions[3] == read("clean", PD)[0]
    found = json.loads(cli("inspect", "q", "--json").out)
    assert found["questions"] == 4
    for oddity in ("glued_blank", "answer_absent", "empty_query", "ideographic_spaces"):
        assert found[oddity] == 1


def test_gbk_is_refused_until_it_is_named(cli):
    refused = cli("inspect", write("q", PD.encode("gbk")))
    assert refused.status == 2
    assert "not UTF-8" in refused.err and "--encoding" in refused.err
    assert read("q", PD.encode("gbk"), "gbk") == read("clean", PD)


def test_cmrc_takes_answers_from_the_file_beside_it():
    write("c.answer", "<qid_7> ||| 字典\n")
    text = PD.replace("3 |||", "<qid_7> |||").replace(" ||| 字典", "")
    assert read("c.doc_query", text) == read("q", PD)


def test_cbt_line_numbers_are_not_tokens():
    (question,) = read("q", CBT)
    assert (len(question.document), question.document[0]) == (100, "Bo")
    assert (question.query, question.answer) == (("Then", "XXXXX", "left", "."), "Gus")


def test_a_bar_can_be_a_cbt_candidate():
    (question,) = read("q", CBT.replace("|Jo\n", "||\n"))
    assert question.candidates[8:] == ("Ivy", "|")


@pytest.mark.parametrize(("text", "line"), [(CBT + CBT[:90], 23), (PD + PD[:20], 4)])
def test_a_file_cut_short_names_the_unfinished_question(text, line, cli):
    refused = cli("inspect", write("cut.txt", text))
    assert refused.status == 2 and f"cut.txt, line {line}:" in refused.err


def test_cnn_reads_alike_from_folder_and_archive():
    files = {"cnn/test/b.question": CNN, "cnn/test/a.question": CNN.replace("noon", "dusk")}
    for name, text in files.items():
        write(name, text)
    write("cnn.tgz", packed(files, "tar"))
    questions = list(read_questions("cnn/test"))
    assert questions == list(read_questions("cnn.tgz/cnn/test"))
    assert (questions[1].query[0], questions[1].answer) == ("XXXXX", "@entity0")
    assert questions[1].candidates == ("@entity0", "@entity1")


def test_an_empty_file_of_vectors_is_refused():
    with pytest.raises(InputError, match="is empty"):
        read_vectors(write("v.txt", "\n"), {"the"}, 2)


def test_an_extension_may_be_in_capitals():
    (expected,) = read_questions(write("a.question", CNN))
    for path in (write("in/A.QUESTION", CNN), "in", write("A.ZIP", packed({"A.QUESTION": CNN}))):
        assert list(read_questions(path)) == [expected]


def test_ga_readers_variant_has_candidates_of_several_words():
    text = "url\n\nAda Lee met Bo\n\n@placeholder met\n\nAda Lee\n\nAda Lee\nBo\n"
    assert read("q.question", text)[0].candidates == ("Ada Lee", "Bo")


def test_wdw_keeps_the_deleted_phrase_out_of_the_query():
    (question,) = read("q.xml", WDW)
    assert " ".join(question.query) == "At dawn , XXXXX lit the ovens ."
    assert " ".join(question.document) == "Nora Quill woke early , and Sam Teal slept ."
    assert question.answer == "Nora Quill"


def test_a_tagged_corpus_loses_its_ids_tags_and_brackets():
    queries = [" ".join(question.query) for question in read("t", TAGGED)]
    assert queries == ["市 XXXXX 扩建 。", "XXXXX 很 新 。"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"document": "a"', "JSON"),
        ('{"document": "a", "query": "b"}', "XXXXX"),
        ('{"document": "a", "query": "XXXXX", "anwser": "a"}', "did you mean 'answer'"),
        ('{"document": "a"}', "'query' is missing"),
        ('{"context": "a", "story": "b", "query": "XXXXX"}', "could each be the document"),
        ('{"document": [1], "query": "XXXXX"}', "list of strings"),
    ],
)
def test_bad_json_lines_name_line_and_cause(line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read("q.jsonl", JSONL + line)


SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "stray spaces": lambda text: " " + text.replace("\n", " \n ").replace(" . ", "  .  "),
    "no final newline": str.rstrip,
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_a_file_as_users_save_it_reads_like_the_clean_one(name, how):
    assert read(f"saved/{name}", SAVED[how](FILES[name])) == read(name, FILES[name])


@pytest.mark.parametrize("how", SAVED)
def test_vectors_keep_only_the_wanted_rows_however_saved(how):
    found = read_vectors(write("v.txt", SAVED[how]("a 1 2\nb 3 4\nc 5 6\n")), {"a", "c"}, 2)
    assert {word: list(row) for word, row in found.items()} == {"a": [1, 2], "c": [5, 6]}


letters = st.text("abéZ09-", min_size=1, max_size=6)
words = letters | st.sampled_from([*'。，.,&<\\"', "书", "字典", "n't", "``"])
sentences = st.lists(words, min_size=1, max_size=5)


@given(sentences, sentences, words)
def test_pd_and_json_lines_survive_writing_and_reading(document, query, answer):
    question = Question([".", *document, answer], [*query, "XXXXX"], answer)
    assert read("q", pd.render(question) * 2) == [question] * 2
    assert read("q", jsonl.render(question)) == [question]


@given(sentences, sentences, st.lists(words, min_size=2, max_size=10, unique=True))
def test_cbt_survives_writing_and_reading(sentence, query, candidates):
    context = [["Once", *sentence]] * 20
    question = Question(context[0] * 20, ["XXXXX", *query], candidates[-1], candidates)
    assert read("q", cbt.render(context, question)) == [question]


@pytest.mark.parametrize("name", [*FILES, "q.zip", "q.tgz"])
@given(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4))
def test_damage_gives_questions_or_an_input_error(name, where, removed, added):
    archives = {"q.zip": packed({"m": PD}), "q.tgz": packed({"m": PD}, "tar")}
    content = archives.get(name) or FILES[name].encode()
    at = int(where * len(content))
    path = write(name, content[:at] + added + content[at + removed :])
    with contextlib.suppress(InputError):
        for question in read_questions(path / "m" if name in archives else path):
            assert question.document
