"""Several blanks, distractors, sparse columns, nested ids, tagged words and producers' credits."""

import json

import pytest

from reproduce import InputError, read_questions
from reproduce.datasets.recipes import gutenberg
from tests.helpers import write


def read(*rows, **how):
    return list(read_questions(write("q.jsonl", "\n".join(map(json.dumps, rows))), **how))


CLOTH = {
    "id": "high7",
    "article": "Uma was cold, so she lit a  _ . Then she boiled some  _  for tea.",
    "options": [["fire", "pond"], ["stones", "water"]],
    "answers": ["A", "B"],
}


def test_each_blank_of_a_passage_is_a_question_that_shows_no_other_answer():
    first, second = read(CLOTH)
    assert [(one.id, one.answer) for one in (first, second)] == [
        ("high7-1", "fire"),
        ("high7-2", "water"),
    ]
    assert first.candidates == ("fire", "pond") and "lit" in first.query and "tea" in second.query
    assert not {"fire", "water"} & {*first.document, *first.query, *second.document, *second.query}


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"article": "One _ alone."}, "1 blanks .* 2 lists"), ({"answers": ["A"]}, "each of 2")],
)
def test_blanks_options_and_answers_must_be_as_many(change, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(CLOTH, CLOTH | change)


def test_an_answer_joins_its_distractors_in_an_order_that_does_not_tell_it():
    row = {"sentence": "Cows give **blank**.", "answer": "milk", "distractors": ["wool", "eggs"]}
    (question,) = read(row)
    assert (question.candidates, question.answer) == (("eggs", "milk", "wool"), "milk")


def test_a_column_that_most_rows_leave_empty_is_not_the_document():
    row = {"sentence": "Jo beat Al since _ was quick.", "option1": "Jo", "option2": "Al"}
    noted = row | {"note": "The quicker of the two runners usually wins the race."}
    assert len(read(noted, row | {"note": ""}, row | {"note": None})) == 3
    with pytest.raises(InputError, match="'note' may be it"):
        read(noted, noted, row | {"note": ""})


def test_an_unknown_blank_gets_the_known_ones():
    with pytest.raises(InputError, match=r"no blank \(XXXXX, ___, \[MASK\]"):
        read({"sentence": "Cows give {gap}.", "options": ["milk", "wool"]})


def test_a_nested_id_is_an_id(capfd):
    row = {"passage": "Ada rang Bo.", "query": "@placeholder left."}
    found = read(*(row | {"idx": {"passage": 4, "query": number}} for number in (8, 9)))
    assert [one.id for one in found] == ["4-8", "4-9"] and "not read" not in capfd.readouterr().err


def test_a_tagged_word_is_never_an_answer():
    text = "uma/PERSON sang/O ./O they/O heard/O uma/PERSON"
    with pytest.raises(InputError, match="tags"):
        list(read_questions(write("q.txt", text), format="lambada"))
    with pytest.raises(InputError, match="tags"):
        read({"document": text.split(), "query": ["XXXXX", "left/O"], "answer": "uma/PERSON"})
    assert read({"document": "Say and/or now .", "query": "Say ___ .", "answer": "and/or"})


def test_first_index_is_obeyed_or_the_questions_are_refused():
    row = {"sentence": "Cows give ___.", "options": ["milk", "wool"], "answer": 0}
    with pytest.raises(InputError, match="--first-index is 1, but"):
        read(row, first_index=1)


def test_the_credits_after_gutenbergs_marker_are_no_part_of_the_book():
    credits = "E-text prepared by A. Reader\nand others.\n\nNote: Project\nGutenberg has pictures."
    story = "THE POND\n\nIt was produced by the rain."
    start, end = (
        f"*** {word} OF THIS PROJECT GUTENBERG EBOOK POND ***" for word in ("START", "END")
    )
    (text,) = gutenberg.texts(f"{start}\n\nProduced by B. Scribe\n\n{credits}\n\n{story}\n\n{end}")
    assert text.strip() == story
