"""`build`, on spaCy's real models."""

import json
import random
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce import read_questions
from reproduce.datasets.overlap import overlap
from reproduce.datasets.text import tagging
from reproduce.datasets.token_store import in_memory
from tests.helpers import code_blocks, peoples_daily, read_json, shell, untagged, write

ONE = ["--jobs", 1]


def need(model):
    if not find_spec(model):
        pytest.skip(f"{model} is not installed")


def articles(folder, count, spelled=untagged):
    paragraphs = peoples_daily(8 * count)
    for at in range(count):
        write(f"{folder}/{at}.txt", "\n".join(map(spelled, paragraphs[8 * at : 8 * at + 8])))
    return folder


def filled(question):
    return "".join(question.document).replace("XXXXX", question.answer)


def built(folder="questions"):
    return {path.stem: list(read_questions(path)) for path in Path(folder).glob("[tv]*")}


@pytest.mark.slow
def test_raw_chinese_becomes_an_answer_by_the_readmes_commands():
    need("zh_core_web_sm")
    articles("articles", 10)
    (commands,) = (code for _, code in code_blocks("README.md", "sh") if " build " in code)
    (answer,) = (line for line in shell(commands).splitlines() if line.startswith("{"))
    assert {"学生", "图书馆", "老师"} <= set(json.loads(answer)["scores"])
    assert "Top answers" in Path("explain.html").read_text("utf-8")
    source = "".join(map(untagged, peoples_daily(80)))
    splits = built()
    assert all(filled(q) in source and q.answer in q.document for s in splits.values() for q in s)
    train, valid, test = ({*map(filled, splits[name])} for name in ("train", "valid", "test"))
    assert valid and test and not train & (valid | test)


def test_segmented_text_keeps_its_words(cli):
    need("zh_core_web_sm")
    write("a.txt", "学生 在 图 书馆 看 书 。\n学生 喜欢 图 书馆 。\n")
    assert cli("build", "a.txt", *ONE).status == 0
    assert all({"图", "书馆"} <= set(question.document) for question in built()["train"])


def test_tagged_text_needs_no_model_and_the_seed_decides_the_split(cli, monkeypatch):
    monkeypatch.setattr(tagging, "pipeline", None)
    articles("text", 12, str)
    write(
        "text/copy.txt", "\ufeff" + Path("text/3.txt").read_text("utf-8").replace("\n", "\r\n\r\n")
    )
    for folder, options in {"a": [], "b": ["--format", "jsonl"], "c": ["--seed", 1]}.items():
        assert cli("build", "text", "-o", folder, *ONE, *options).status == 0
    assert built("a") == built("b") != built("c")
    assert read_json("a/build.json")["duplicates"] > 0
    assert sum(read_json("a/build.json")["documents"].values()) == 12
    refused = cli("build", "text", "-o", "a", *ONE, "--seed", 1)
    assert refused.status == 2 and "--force" in refused.err and built("a") == built("b")


def test_english_follows_cbts_format(cli):
    need("en_core_web_sm")
    rng = random.Random(0)
    names = ["Alice", "Robert", "Margaret", "Thomas", "Helen", "George"]
    things = ["basket", "lantern", "horse", "letter", "apple", "boat", "hammer"]
    lines = (f"Then {rng.choice(names)} carried the {rng.choice(things)} home." for _ in range(60))
    assert cli("build", write("story.txt", " ".join(lines)), "--kind", "NE", *ONE).status == 0
    questions = built()["train"]
    assert len(questions) > 30
    assert all(q.answer in names and len(q.candidates) == 10 for q in questions)
    assert all(q.document.count(".") == 20 for q in questions)


def test_what_is_missing_names_its_command(cli, monkeypatch):
    need("spacy")
    write("a.txt", "学生在图书馆看书。")
    absent = cli("build", "a.txt", "--model", "zh_core_web_absent", *ONE)
    assert absent.status == 2 and "python -m spacy download" in absent.err
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert 'pip install ".[text]"' in cli("build", "a.txt", "--model", "other", *ONE).err
    assert not Path("questions").exists()


def test_near_copies_stay_in_one_split_from_folders_of_any_depth_and_suffix(cli):
    paragraphs = peoples_daily(200)
    for at in range(12):
        own = paragraphs[16 * at : 16 * at + 16]
        write(f"text/{at}.txt", "\n".join(own))
        write(f"text/deeper/still/{at}.md", "\n".join(f"又/d {line}" for line in own))
    write("text/picture.png", b"\x89")
    done = cli("build", "text", "--held-out", 0.25, *ONE)
    assert "skipping 1 other files" in done.err
    assert read_json("questions/build.json")["documents"] == {"train": 12, "valid": 6, "test": 6}
    train, valid = (in_memory(built()[name]) for name in ("train", "valid"))
    assert overlap(valid, train)[0].mean() < 0.01


@pytest.mark.parametrize("seed", [0, 1])
def test_two_languages_need_a_choice(seed, cli):
    articles("text", 2, str)
    write("text/story.txt", "Once upon a time there was a hammer.")
    refused = cli("build", "text", "--seed", seed, *ONE)
    assert refused.status == 2 and "story.txt is English" in refused.err
    assert "Skipping 1 files" in cli("build", "text", "--seed", seed, "--language", "zh", *ONE).err
    assert all("hammer" not in q.document for split in built().values() for q in split)


def test_what_a_killed_build_left_is_removed_and_nothing_else(cli):
    for name in (".77.train.pd", ".77.notes"):
        write(f"questions/{name}", "")
    assert cli("build", articles("text", 1, str), *ONE).status == 0
    assert [path.name for path in Path("questions").glob(".*")] == [".77.notes"]


@given(st.text("书看。”，", max_size=60), st.integers(1, 300))
def test_long_text_is_cut_at_sentence_ends_and_loses_nothing(sentence, times):
    text = f"{sentence}。" * times
    pieces = list(tagging.in_pieces(text))
    assert "".join(pieces) == text and all(len(p) <= 2000 and p[-1] in "。”" for p in pieces)
