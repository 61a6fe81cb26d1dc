"""Validation and test questions that training has seen."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

import reproduce
from reproduce import InputError, Question, load_run
from reproduce.config.composer import Composer
from reproduce.datasets import seen
from reproduce.datasets.formats import cbt
from reproduce.datasets.overlap import WINDOW, overlap
from reproduce.datasets.token_store import in_memory
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.points import own_files
from tests.helpers import ROOT, made_up, run_of, write, write_questions


def from_a_book(sentences, seed=0):
    """As in CBT, each question's query is the next one's last sentence."""
    rng = random.Random(seed)
    book = [["Bo", *(f"w{rng.randrange(500)}" for _ in range(7)), "."] for _ in range(sentences)]
    for end in range(20, sentences):
        document = [word for sentence in book[end - 20 : end] for word in sentence]
        yield Question(document, ["XXXXX", *book[end][1:]], "Bo", ["Bo", document[1]])


def filled(question):
    return " ".join((*question.document, *question.query)).replace("XXXXX", question.answer)


def test_no_held_out_query_of_one_book_stands_in_a_training_document():
    path = write_questions("book.jsonl", from_a_book(320))
    settings, data = Composer().settings(own_files({"train": path}, [])), Data()
    train, valid = (data.split(settings, name).open() for name in ("train", "valid"))
    text = " | ".join(filled(train.question(at)) for at in range(len(train)))
    assert len(valid) == 30 and len(train) > 240
    assert not [at for at in range(30) if " ".join(valid.question(at).query[1:]) in text]


def test_nor_if_the_file_is_shuffled():
    questions = list(from_a_book(320)) + made_up(900)
    random.Random(0).shuffle(questions)
    settings = Composer().settings(own_files({"train": write_questions("q", questions)}, []))
    train, valid = (Data().split(settings, name).open() for name in ("train", "valid"))
    assert len(train) > 800 and not overlap(valid, train)[0].any()


@given(st.integers(0, 99), st.lists(st.integers(0, 59), max_size=4))
def test_overlap_is_a_search_for_the_text_around_the_blank(seed, chosen):
    questions = list(from_a_book(80, seed))
    others = [*made_up(3), *(questions[at] for at in chosen)]
    around = []
    for question in questions:
        end = len("".join(question.document).replace(".", "")) + len("Bo") + 18
        around.append(re.sub(r"\W", "", filled(question))[end - WINDOW : end])
    texts = [re.sub(r"\W", "", filled(other)) for other in others]
    asked, telling = overlap(in_memory(questions), in_memory(others))
    assert asked.tolist() == [any(one in text for text in texts) for one in around]
    assert telling.tolist() == [False] * 3 + [True] * len(chosen)


def test_a_file_that_repeats_training_is_refused_beyond_one_in_twenty(cli):
    train = made_up(50, "train")
    own = ["train", "--train", write_questions("train", train), "dry_run=true"]
    few = cli(*own, "--valid", write_questions("valid", [train[0], *made_up(19)]))
    assert few.status == 0 and "1 of 20 questions" in few.err
    for option in ("--valid", "--test"):
        many = cli(*own, option, write_questions("many", [*train[:2], *made_up(18)]))
        assert many.status == 2 and "2 of 20 questions" in many.err


def test_a_published_split_is_reported_and_passes(cli):
    text = "".join(cbt.render([q.document], q) for q in from_a_book(24))
    for name in ("train", "valid_2000ex"):
        write(Path(f"data/CBTest/data/cbtest_NE_{name}.txt"), text)
    done = cli("train", "dataset=cbt_ne", "dry_run=true")
    assert done.status == 0 and "4 of 4 questions of cbt_ne valid" in done.err


def test_a_query_that_was_cut_out_of_its_passage_is_found_in_another_questions():
    lines = [[f"word{line}.{at}" for at in range(12)] for line in range(5)]

    def without(cut):
        document = [word for at, line in enumerate(lines) if at != cut for word in line]
        return in_memory([Question(document, ["XXXXX", *lines[cut][1:]], lines[cut][0])])

    assert overlap(without(1), without(3))[0].all()


def test_evaluate_and_compare_count_the_questions_that_a_run_has_seen(smoke, cli):
    reader, counting = run_of(smoke, "as"), run_of(smoke, "frequency")
    file = write_questions("q", [*made_up(30, "train"), *made_up(70, "new")])
    found = json.loads(cli("evaluate", reader, file, "--json").out)
    assert (found["seen"], found["unseen"]["n"]) == (30, 70)
    assert found["unseen"]["accuracy"] == pytest.approx(
        load_run(reader).accuracy(made_up(70, "new")), abs=1e-3
    )
    compared = cli("compare", reader, counting, file).out
    assert "30 stand in its training text" in compared and "70 questions that neither" in compared
    assert b"holds" not in (reader / seen.SEEN).read_bytes()


@pytest.mark.slow
def test_the_guard_covers_what_every_earlier_run_trained_on(smoke):
    settings = {"training.max_steps": 1}
    later, valid = made_up(40, "later"), made_up(9, "valid")
    second = reproduce.train(later, valid, init_from=run_of(smoke, "as"), settings=settings)
    with pytest.raises(InputError, match="9 of 9 questions"):
        reproduce.train(
            made_up(40, "last"), valid, made_up(9, "train"), init_from=second, settings=settings
        )


def test_the_hashes_find_exactly_what_the_text_does_however_large_the_set(monkeypatch):
    monkeypatch.setattr(seen, "_MOST_PENDING", 100)
    monkeypatch.setattr("reproduce.datasets.overlap._CHUNK", 1000)
    questions = list(from_a_book(420))
    train = in_memory(questions[:200:2])
    hashes = seen.hashes_of(train, np.arange(100))
    found = seen.among(hashes, in_memory(questions))
    assert found[:199].all() and not found[199:].any()
    assert found.tolist() == overlap(in_memory(questions), train)[0].tolist()
    assert not seen.among(hashes, in_memory(from_a_book(220, seed=1))).any()


STORY = "小猫 在 图书馆 里 看书 。 外面 下着 大雨 。 老师 也 走进 了 XXXXX ， 找到 一个 座位 。"
TALE = "Ada -LRB- who did n't wait -RRB- went down to the river , and XXXXX found the boat ."


@pytest.mark.parametrize(
    ("text", "answer", "twin", "its_answer"),
    [
        (STORY, "图书馆", OpenCC("s2t").convert(STORY), "圖書館"),
        (STORY, "图书馆", OpenCC("s2tw").convert(STORY), "圖書館"),
        (STORY, "图书馆", " ".join(STORY.replace(" ", "")).replace("X X X X X", "XXXXX"), "图书馆"),
        (TALE, "Ada", TALE.upper().replace("-LRB-", "(").replace("DID N'T", "didn’t"), "ada"),
    ],
)
def test_a_leak_is_found_whatever_its_script_or_segmentation(text, answer, twin, its_answer):
    train = in_memory([Question(["start"], text.split(), answer)])
    asked = in_memory(Question(["start"], twin.split(), one) for one in (its_answer, "other"))
    assert overlap(asked, train)[0].tolist() == [True, False]
    assert seen.among(seen.hashes_of(train, np.arange(1)), asked).tolist() == [True, False]


def test_what_a_run_without_hashes_has_seen_is_unknown(smoke, cli):
    reader = run_of(smoke, "as")
    file = write_questions("q", [*made_up(30, "train"), *made_up(70, "new")])
    earlier = ROOT / "tests/stored/1/runs/9d2129cdb151"
    compared = cli("compare", reader, earlier, file).out
    assert "neither" not in compared and f"{earlier}: which questions it has" in compared
    (difference,) = json.loads(cli("compare", reader, earlier, file, "--json").out)["differences"]
    assert difference["unseen"] is None
    with_a_sample = cli("evaluate", ROOT / "tests/stored/3/runs/ae6cb1643c58", file).out
    assert "30 stand in its training text. Of the others it is unknown." in with_a_sample
