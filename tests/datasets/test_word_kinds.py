"""The English recipe's entities, by its rules and against the official validation file."""

from collections import Counter
from pathlib import Path

import pytest

from reproduce import Question, read_questions
from reproduce.build.books import rebuilt_questions, word_usage
from reproduce.config.schema import Recipe
from reproduce.datasets.likeness import blanks_found, character
from reproduce.datasets.recipes.word_kinds import word_kinds
from reproduce.datasets.token_store import in_memory
from tests.helpers import ROOT, cells, need_package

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
    file = real("CBTest*.tgz") / "CBTest/data/cbtest_NE_valid_2000ex.txt"
    assert character(in_memory(read_questions(file))) == {
        "lower_case_answers": 21.4,
        "capitalised_candidates": 4.7,
        "capital_beside_blank": 28.9,
        "most_frequent_right": 32.8,
    }


@pytest.mark.slow
def test_the_recipe_on_the_validation_books_beside_the_official_questions(real):
    """It finds most official blanks, and blanks more names than CBT does."""
    need_package("en_core_web_lg")
    archive, books = real("CBTest*.tgz") / "CBTest/data", real("cbt-train-books.tar.xz")
    recipe, usage = Recipe("english", kinds=["NE"]), word_usage(books / "cbt-train-books")
    made = rebuilt_questions(archive / "cbt_valid.txt", "utf-8", recipe, Path(), [], usage)
    ours = in_memory(made)
    official = in_memory(read_questions(archive / "cbtest_NE_valid_2000ex.txt"))
    assert blanks_found(ours, official) >= 90
    found = character(ours) | {"questions": len(ours)}
    assert found["capital_beside_blank"] == pytest.approx(28.9, rel=0.1)
    table3 = cells(ROOT / "results/rebuilt/table3.json")
    assert found == pytest.approx(
        {row: table3[row, "cbt_ne_recipe"]["value"] for row in found}, rel=0.01
    )
