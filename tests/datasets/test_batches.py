import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from reproduce import InputError, Question
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import in_parts, scoring_batches, training_batches
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.statistics import printed_ceiling
from reproduce.datasets.token_store import in_memory, open_store, prepare, with_digest
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.readers.counting import counted
from reproduce.readers.scoring import Scorer
from tests.helpers import made_up, write


def asked(document, query="XXXXX", answer=None, candidates=None):
    return Question(document.split(), query.split(), answer, candidates)


def as_set(*questions):
    return QuestionSet(in_memory(questions), lowercase=True)


def baseline_scorer(name, questions):
    return Scorer(questions, partial(counted, name, questions), share_ties=True)


def batcher(questions, known=("a",), closed=False):
    return Batcher(as_set(*questions), Vocabulary(known, closed, True, 4, 1), ["in_query"])


def test_a_store_gives_back_its_questions_and_is_made_once():
    questions = made_up(20, candidates=True)
    folder = prepare(Path("cache"), "key", lambda: questions)
    assert prepare(Path("cache"), "key", lambda: 1 / 0) == folder
    store = open_store(folder)
    assert [store.question(index) for index in range(20)] == questions
    assert store.digest == in_memory(questions).digest != in_memory(questions[1:]).digest
    (folder / "tokens.bin").write_bytes(b"")
    with pytest.raises(InputError, match="Delete that folder"):
        open_store(folder)


def test_questions_on_one_passage_share_its_id():
    one, two = asked("a XXXXX b a", answer="b"), asked("XXXXX b b a", answer="a")
    assert in_memory([one, asked("c", answer="c"), two]).passages.tolist() == [0, 1, 0]


def test_unknown_words_are_numbered_by_appearance_and_wrap_after_ten():
    question = asked("z a y z x w v u t s r q p", "y XXXXX")
    batch = batcher([question], closed=True).for_scoring([0])
    rows = batch["word_rows"]
    assert rows[batch["document"][0]].tolist() == [2, 12, 3, 2, 4, 5, 6, 7, 8, 9, 10, 11, 2]
    assert rows[batch["query"][0]].tolist() == [3, 1]
    # z and p share a symbol, and stay two options.
    assert sorted(batch["mentions"][0].sum(axis=1)) == [1] * 11 + [2]


def test_a_new_word_has_one_vector_whatever_stands_beside_it():
    alone = batcher([asked("a zed")]).for_scoring([0])["new_vectors"]
    among = batcher([asked("new a zed")]).for_scoring([0])["new_vectors"]
    assert (alone[0] == among[1]).all() and (among[0] != among[1]).any()


def test_neither_candidate_order_nor_the_answer_reaches_a_batch():
    question = asked("a b c b", "b XXXXX", "c", ["a", "b", "c"])
    first = batcher([question]).for_scoring([0])
    assert first["in_query"].tolist() == [[0, 1, 0, 1]]
    for other in (replace(question, candidates=["c", "a", "b"]), replace(question, answer=None)):
        np.testing.assert_equal(batcher([other]).for_scoring([0]), first)


@pytest.mark.parametrize(("by_words", "lone_lee"), [(False, 0), (True, 1)])
def test_a_phrase_stands_where_all_of_it_does_but_in_who_did_what(by_words, lone_lee):
    question = asked("Ann Lee met lee and Bo", candidates=["Ann Lee", "Bo", "bo"])
    mentions = batcher([replace(question, by_words=by_words)]).for_scoring([0])["mentions"][0]
    assert mentions.astype(int).tolist() == [[1, 1, 0, lone_lee, 0, 0], [0, 0, 0, 0, 0, 1]]


def test_large_questions_make_small_batches():
    store = in_memory([Question(["a"] * 19_000, ["XXXXX"])] * 32 + [asked("a " * 2000)] * 32)
    assert [*map(len, in_parts(store, np.arange(32), None))] == [4] * 8
    assert [*map(len, in_parts(store, np.arange(32, 64), None))] == [32]
    assert {*map(len, scoring_batches(store, np.arange(32), 64))} == {1}


def test_entity_ids_are_shuffled_for_each_example_in_training():
    entities = [f"@entity{n}" for n in range(9)]
    question = asked("@entity0 a @entity1 @entity0", "XXXXX @entity1", "@entity0", entities[:2])
    batch = batcher([question] * 8, ["a", *entities]).for_training(
        range(8), np.random.default_rng(0)
    )
    document = batch["word_rows"][batch["document"]]
    assert len(set(document[:, 0])) > 2 and (document[:, 1] == 12).all()
    assert (document[:, 0] == document[:, 3]).all() and (document[:, 0] != document[:, 2]).all()
    assert (batch["query"][:, 1] == batch["document"][:, 2]).all()


def test_an_epoch_has_each_question_once_with_little_padding():
    lengths = np.random.default_rng(0).gamma(9, 10, 9000).astype(int) + 1
    store = in_memory(Question(["a"] * n, ["XXXXX"] * (1 + n % 7)) for n in lengths)
    batches = training_batches(store, np.arange(9000), 32, 1, 0)
    assert sorted(np.concatenate(batches)) == list(range(9000))
    assert lengths.sum() / sum(len(b) * lengths[b].max() for b in batches) > 0.9
    assert batches[0].tolist() != training_batches(store, np.arange(9000), 32, 1, 1)[0].tolist()


def test_counting_baselines_share_ties_and_keep_unanswerable_questions():
    questions = as_set(
        asked(", , , a a b b c", answer="a"),
        asked("a b", answer="absent"),
        asked("a a b", "", answer="a"),
    )
    assert baseline_scorer("frequency", questions).score().by_question.tolist() == [0.5, 0, 0]
    assert baseline_scorer("random", questions).score().by_question.tolist() == [0.25, 0, 0]


def test_word_distance_prefers_the_mention_that_the_query_fits():
    text = "bo ran . bo sat . bo hid . . . . . al ate figs"
    questions = as_set(asked(text, "XXXXX ate figs", "al", ["al", "bo"]))
    weights = baseline_scorer("word_distance", questions).score().outcomes[0].probabilities
    assert weights[0] / weights[1] == pytest.approx(11)  # penalties of 0 and 5 + 5


def test_as_printed_a_rival_with_two_more_mentions_always_wins():
    questions = as_set(asked("a b b", answer="a"), asked("a b b b", answer="a"))
    assert printed_ceiling(questions) == 50
    assert printed_ceiling(as_set(asked("a", "no blank", "a"))) == 0


def test_a_store_is_found_by_its_digest_and_one_of_another_layout_is_not():
    folder = prepare(Path("cache"), "key", lambda: made_up(3))
    digest = open_store(folder).digest
    write("cache/older/store.json", json.dumps({"version": 1, "digest": digest}))
    assert with_digest(Path("cache"), digest) == folder


def test_a_batch_says_where_each_text_ends_and_where_its_blank_is():
    batch = batcher([asked("a b c", "b XXXXX"), asked("a", "XXXXX c d")]).for_scoring([0, 1])
    assert batch["document_mask"].tolist() == [[True] * 3, [True, False, False]]
    assert batch["query_mask"].tolist() == [[True, True, False], [True] * 3]
    assert batch["blank"].tolist() == [1, 0]


@pytest.mark.parametrize("with_candidates", [False, True])
def test_each_training_label_points_at_its_answers_mentions(with_candidates):
    questions = made_up(200, candidates=with_candidates)
    batch = batcher(questions).for_training(np.arange(200), np.random.default_rng(0))
    for question, mentions, label in zip(
        questions, batch["mentions"], batch["answer"], strict=True
    ):
        expected = [at for at, word in enumerate(question.document) if word == question.answer]
        assert np.flatnonzero(mentions[label]).tolist() == expected
