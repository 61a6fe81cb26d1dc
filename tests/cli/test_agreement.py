"""`predict`, `explain`, `evaluate` and `compare` give each question the same verdict."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce import Question, load_run
from tests.helpers import run_of, write, write_questions

words = st.sampled_from(["name1", "name2", "Name2", "bo", "ada"])


@st.composite
def questions(draw):
    """So few words that ties, and answers that the document lacks, are common."""
    document = draw(st.lists(words, min_size=1, max_size=5))
    candidates = draw(st.none() | st.lists(words, min_size=2, max_size=4, unique=True))
    answers = draw(
        st.lists(
            st.sampled_from(candidates) if candidates else words,
            min_size=1,
            max_size=2,
            unique=True,
        )
    )
    return Question(document, ["XXXXX", "left"], answers[0], candidates, other_answers=answers[1:])


@pytest.fixture(params=["frequency", "as", "language model"])
def reader(request, smoke):
    if request.param != "language model":
        return run_of(smoke, request.param)
    from tests.readers.test_pretrained import bert

    bert()
    return "bert"


@settings(max_examples=2)
@given(st.lists(questions(), min_size=25, max_size=25))
def test_every_command_gives_the_same_verdict(reader, cli, asked):
    file = write_questions("q.jsonl", asked)
    predicted = cli("predict", reader, file).out
    lines = [json.loads(line) for line in predicted.splitlines()]
    scores = [line["score"] for line in lines]
    assert [line["correct"] for line in lines] == [score == 1 for score in scores]

    assert cli("explain", reader, file).status == 0
    verdicts = re.findall(r'<section class="(\w+)"', Path("explain.html").read_text("utf-8"))
    assert verdicts == [{1: "right", 0: "wrong"}.get(score, "tied") for score in scores]

    compared = json.loads(cli("compare", reader, write("p", predicted), file, "--json").out)
    evaluated = json.loads(cli("evaluate", reader, file, "--json").out)
    for found in (evaluated, *compared["systems"]):
        assert found["accuracy"] == pytest.approx(100 * sum(scores) / len(scores), abs=1e-3)
    assert [line.score for line in load_run("p").predict(asked)] == scores


def test_a_tie_is_shown_and_shared(smoke):
    (found,) = load_run(run_of(smoke, "frequency")).predict([Question("b a", "___", "a")])
    assert (found.answer, found.tied, found.score, found.correct) == ("a", ["a", "b"], 0.5, False)
