"""`evaluate`, `predict` and `explain`, and the Python interface, on a finished run."""

import json
import shutil
import tracemalloc
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

from reproduce import InputError, Question, load_run
from tests.helpers import cells, made_up, read_json, run, run_of, write, write_questions

PASSAGE = "name1 holds thing1. name2 holds thing2. name3 holds thing3.\n\n___ holds thing2.\n"


@pytest.fixture
def folder(smoke):
    """A run copied away from its data and results."""
    return Path(shutil.copytree(run_of(smoke, "cas_avg"), "搬走 的 run"))


def test_a_new_process_scores_what_the_table_has(folder, smoke):
    text = write_questions("q.jsonl", made_up(100)).read_text()
    done = run("evaluate", folder, "-", "--json", stdin=text)
    expected = cells(smoke / "results/smoke/table5.json")["cas_avg", "pd_test"]["by_seed"][0]
    found = json.loads(done.out)
    assert (found["accuracy"], found["n"]) == (expected, 100)
    # A slow machine reports its progress.
    assert [line for line in done.err.splitlines() if not line.startswith("Scoring: ")] == []


def test_neither_the_answer_nor_the_order_of_candidates_changes_a_prediction(folder):
    reader = load_run(folder)
    tied = Question(["new", "holds", "new"], ["XXXXX"], "gone", ["gone", "absent"])
    questions = [*made_up(40, candidates=True), tied]
    first = reader.predict(questions)
    for change in (
        lambda q: replace(q, answer=None),
        lambda q: replace(q, candidates=q.candidates[::-1]),
        lambda q: replace(q, candidates=sorted(q.candidates, key=lambda c: c != q.answer)),
    ):
        assert reader.predict(map(change, questions)) == first
    assert (first[-1].answer, first[-1].correct) == (None, False)


def test_predict_keeps_the_order_and_the_questions_that_cannot_be_asked(folder, cli):
    questions = made_up(30)
    write_questions("q.jsonl", questions)
    lines = [json.loads(line) for line in cli("predict", folder, "q.jsonl").out.splitlines()]
    for line, question in zip(lines, questions, strict=True):
        assert set(line["scores"]) == set(question.document)
        assert sum(line["scores"].values()) == pytest.approx(1)
        assert line["answer"] == max(line["scores"], key=line["scores"].get)
    no_blank = Question(["a"], [], "a")
    assert load_run(folder).predict([no_blank])[0].answer is None
    right = replace(questions[0], answer=lines[0]["answer"])
    assert load_run(folder).accuracy([no_blank, right]) == 50
    with pytest.raises(InputError, match="No query of the input has a blank"):
        load_run(folder).accuracy([no_blank])


def test_a_raw_passage_is_tokenised_and_faults_name_their_line(folder, cli):
    found = json.loads(cli("predict", folder, write("p.txt", PASSAGE)).out)
    assert {"name2", "thing2", "."} <= set(found["scores"])
    windows = write("w.txt", "\ufeff" + PASSAGE.replace("\n", " \r\n"))
    assert json.loads(cli("predict", folder, windows).out) == found
    for text, cause in (
        ("No gap here.", "needs a blank"),
        ("A ___ and a ___ .", "line 1: the passage has 2 blanks"),
        ("小明 有 伞 。 他 撑开 ___ 。", "is Chinese, and the run was trained on English"),
    ):
        refused = cli("predict", folder, write("p.txt", text))
        assert refused.status == 2 and cause in refused.err


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (Question(["a"] * 20_001, ["XXXXX"]), "20,001 document tokens"),
        (Question(["a"], ["XXXXX"] * 1001), "1,001 query tokens"),
        (Question(["a"], ["XXXXX"], None, [*map(str, range(100_000))]), "100,000 candidates"),
        (Question("字" * 400_001, "___"), "400,001 characters"),
    ],
)
def test_input_past_a_limit_is_refused(question, cause, folder):
    with pytest.raises(InputError, match=cause):
        load_run(folder).predict([question])


def test_without_candidates_attention_is_summed_as_the_model_sums_it(folder):
    run, questions = load_run(folder), made_up(5)
    listed = [replace(q, candidates=sorted(set(q.document))) for q in questions]
    for free, among in zip(run.predict(questions), run.predict(listed), strict=True):
        assert free.scores == pytest.approx(among.scores, abs=1e-6)


def test_a_long_document_of_distinct_words_takes_little_memory(folder):
    run = load_run(folder)
    run.predict(made_up(1))
    tracemalloc.start()
    (found,) = run.predict([Question([f"w{n}" for n in range(19_000)], ["XXXXX"])])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found.scores) == 19_000 and peak < 50e6  # a table of mentions would take 361 MB


@pytest.mark.parametrize("name", ["vocabulary.json", "model.keras"])
def test_a_file_of_another_run_is_refused(name, folder, smoke, cli):
    shutil.copy(run_of(smoke, "as") / "model.keras", "model.keras")
    write("vocabulary.json", json.dumps(read_json(folder / "vocabulary.json")[::-1]))
    shutil.copy(name, folder)
    refused = cli("evaluate", folder, write_questions("q.jsonl", made_up(1)))
    assert refused.status == 2 and f"{name} is missing, damaged, or another run's" in refused.err


def test_explain_replaces_only_a_page_of_its_own(folder, cli):
    text = write_questions("q.jsonl", made_up(1)).read_text()
    assert cli("explain", folder, "q.jsonl").status == cli("explain", folder, "q.jsonl").status == 0
    Path("link.html").symlink_to("explain.html")
    for target in ("q.jsonl", "link.html", ".", "/dev/null"):
        assert cli("explain", folder, "q.jsonl", "-o", target).status == 2
    assert Path("q.jsonl").read_text() == text and Path("link.html").is_symlink()
    assert cli("explain", folder, "q.jsonl", "-o", write("old", "a"), "--force").status == 0


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href", "onerror"} & set(dict(attributes))

    def handle_data(self, data):
        self.text += data


def test_markup_stays_text_on_the_page(folder, cli):
    words = ["<script>alert(1)</script>", '"><img/src=x>', "{{7*7}}", "&amp;"]
    write_questions("q.jsonl", [Question(words, [words[1], "XXXXX"], words[0])])
    assert cli("explain", folder, "q.jsonl").status == 0
    page = Page("explain.html")
    assert all(word in page.text for word in words)
    assert (page.tags.count("script"), page.tags.count("button")) == (1, 2)


def test_explain_can_show_only_the_mistakes(folder, cli):
    questions = made_up(10)
    answers = [prediction.answer for prediction in load_run(folder).predict(questions)]
    marked = [replace(q, answer=a) for q, a in zip(questions, answers, strict=True)]
    marked[6] = replace(marked[6], answer="holds")
    cli("explain", folder, write_questions("q.jsonl", marked), "--mistakes")
    page = Page("explain.html")
    assert page.tags.count("section") == 1 and "Question 7: wrong" in page.text


@pytest.mark.parametrize(
    ("module", "name"), [("keras.layers", "Lambda"), ("this", "Zen"), ("keras.layers", "get")]
)
def test_a_run_cannot_name_code_to_load(module, name, folder, cli):
    with zipfile.ZipFile(folder / "model.keras") as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    config = json.loads(parts["config.json"])
    config["config"]["layers"][-1] |= {
        "module": module,
        "class_name": name,
        "registered_name": None,
    }
    with zipfile.ZipFile(folder / "model.keras", "w") as archive:
        for part, content in (parts | {"config.json": json.dumps(config)}).items():
            archive.writestr(part, content)
    write(folder / "run.json", json.dumps(read_json(folder / "run.json") | {"files": None}))
    refused = cli("predict", folder, write_questions("q.jsonl", made_up(1)))
    assert refused.status == 2 and f"--import {module}" in refused.err


@pytest.mark.parametrize("name", ["run.json", "vocabulary.json", "model.keras"])
def test_a_damaged_run_is_named(name, folder, cli):
    write(folder / name, (folder / name).read_bytes()[:50])
    refused = cli("predict", folder, write_questions("q.jsonl", made_up(1)))
    assert refused.status == 2 and name in refused.err and "damaged" in refused.err


@pytest.mark.slow
def test_a_new_word_gets_its_pretrained_vector_or_a_refusal(cli, here):
    vectors = write("v.txt", "holds 1 0 0 0\ntwin 9 -9 9 -9\ndouble 9 -9 9 -9\n").absolute()
    own = ["profile=smoke", "dataset=cbt_ne", "training.max_steps=2", "model.embedding.size=4"]
    folder = cli("train", *own, f"model.embedding.vectors.path={vectors}").out.splitlines()[-1]
    asked = [Question([word, "holds"], ["XXXXX"]) for word in ("twin", "double", "other")]
    twin, double, other = (p.scores["holds"] for p in load_run(folder).predict(asked))
    assert twin == pytest.approx(double) and twin != pytest.approx(other)
    vectors.rename("moved.txt")
    with pytest.raises(InputError, match="--vectors"):
        load_run(folder).predict(asked)
    assert load_run(folder, "moved.txt").predict(asked)[0].scores["holds"] == pytest.approx(twin)
