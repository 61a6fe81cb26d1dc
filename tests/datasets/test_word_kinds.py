"""The English recipe's entities, by its rules and against the official validation file."""

from collections import Counter

import pytest

from reproduce import Question
from reproduce.datasets.likeness import blanks_found, character
from reproduce.datasets.recipes.word_kinds import word_kinds
from reproduce.datasets.token_store import in_memory
from tests.helpers import ROOT, cells

OTHER_BOOKS = Counter({"the": 1_000_000, "uncle": 90, "brown": 90, "girl": 500, "house": 900})


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Ada/NNP rang/VBD", "Ada"),
        ("Mr./NNP Ada/NNP Quill/NNP rang/VBD", "Quill"),
        ("Uncle/NNP met/VBD Ada/NNP Brown/NNP and/CC Ada/NNP Girl/NNP", "Uncle Brown Girl"),
        ("The/DT King/NNP saw/VBD the/DT house/NN of/IN Fox/NNP", "King Fox"),
        ("the/DT zither/NN left/VBD the/DT house/NN on/IN Sunday/NNP", "zither left"),
        ("two/CD days/NNS after/IN the/DT first/JJ", "days first"),
    ],
)
def test_which_words_are_entities(text, entities):
    words, tags = zip(*(token.split("/") for token in text.split()), strict=True)
    (kinds,) = word_kinds([words], [tags], OTHER_BOOKS)
    assert [w for w, kind in zip(words, kinds, strict=True) if kind == "E"] == entities.split()


def test_without_other_books_no_noun_is_rare():
    assert word_kinds([["a", "zither"]], [["DT", "NN"]], Counter()) == [" N"]


def test_blanks_found_needs_the_same_document_and_blank():
    def asked(document, query):
        return Question(document.split(), query.split(), "a")

    official = [asked("a b", "XXXXX a"), asked("a b", "a XXXXX"), asked("a c", "XXXXX a")]
    assert blanks_found(in_memory(official[:1]), in_memory(official)) == 33.3


def test_the_official_validation_files_character(real):
    from reproduce import read_questions

    file = real("CBTest*.tgz") / "CBTest/data/cbtest_NE_valid_2000ex.txt"
    assert character(in_memory(read_questions(file))) == {
        "lower_case_answers": 21.4,
        "capitalised_candidates": 4.7,
        "capital_beside_blank": 28.9,
        "most_frequent_right": 32.8,
    }


def committed(row, column):
    return cells(ROOT / "results/rebuilt/table3.json")[row, column]["value"]


def test_the_committed_recipe_finds_the_official_blanks():
    assert committed("blanks_found", "cbt_ne_recipe") >= 90


KNOWN_MISS = pytest.mark.xfail(strict=True, reason="the recipe blanks more names than CBT does")


@KNOWN_MISS
def test_the_committed_recipe_gives_about_as_many_questions_as_the_official_file():
    assert committed("questions", "cbt_ne_train") == pytest.approx(108_719, rel=0.2)


@pytest.mark.parametrize(
    "row",
    [
        "capital_beside_blank",
        pytest.param("lower_case_answers", marks=KNOWN_MISS),
        pytest.param("capitalised_candidates", marks=KNOWN_MISS),
        pytest.param("most_frequent_right", marks=KNOWN_MISS),
    ],
)
def test_the_committed_recipe_is_near_the_official_questions(row):
    official = committed(row, "cbt_ne_valid")
    assert committed(row, "cbt_ne_recipe") == pytest.approx(official, rel=0.1)
