"""The baselines' features, on texts small enough to work out by eye."""

import tarfile

import numpy as np
import pytest

from reproduce import Question, Vocabulary
from reproduce.datasets.batches import Batcher
from reproduce.datasets.features import Helpers, sentences, story
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.text import tagging
from reproduce.datasets.text.annotations import Annotator
from reproduce.datasets.token_store import in_memory
from tests.helpers import need_package

TALE = Question(
    "Mr. John Smith met Mary . `` Go home , '' said Mary . John left . `` I will . ''".split(),  # noqa: SIM905
    ["Then", "said", "XXXXX", "to", "Mary", "."],
    "John",
    ["Mary", "John", "home", "Then"],
)


def batcher(needs, *questions, helper=None):
    vocabulary = Vocabulary.from_questions(questions, 4, lowercase=True)
    return Batcher(
        QuestionSet(in_memory(questions), True), vocabulary, needs, helpers=Helpers(helper)
    )


@pytest.fixture
def annotator(tmp_path):
    need_package("en_core_web_sm")
    return Annotator("en_core_web_sm", tmp_path)


def test_markers():
    names = ["shuffled_markers", "appearance_markers", "own_markers", "query_mentions"]
    entities = Question(["@entity12", "@entity3"], ["XXXXX"], "@entity3", ["@entity3", "@entity12"])
    made = batcher(names, TALE, entities)
    batch = made.for_scoring([0, 1])  # the options are home, john, mary, then
    assert batch["appearance_markers"][0].tolist() == [2, 0, 1, 3]
    assert batch["own_markers"].tolist() == [[2, 0, 1, 3], [12, 3, 0, 0]]
    assert np.argwhere(batch["query_mentions"]).tolist() == [[0, 2, 4], [0, 3, 0]]
    rng = np.random.default_rng(0)
    drawn = {(*made.for_training([0], rng)["shuffled_markers"][0],) for _ in range(300)}
    assert len(drawn) == 24 and {(*sorted(one),) for one in drawn} == {(0, 1, 2, 3)}


def test_sentence_ends_are_nearly_always_cbts_lines(real):
    with tarfile.open(real("CBTest*.tgz")) as archive:
        text = archive.extractfile("CBTest/data/cbtest_NE_valid_2000ex.txt").read().decode()
    same = []
    for question in text.strip().split("\n\n")[::10]:
        lines = [line.split()[1:] for line in question.splitlines()[:20]]
        theirs = {*np.cumsum([*map(len, lines)])}
        ours = {*np.cumsum(np.bincount(sentences.numbered([w for line in lines for w in line])))}
        same.append(len(ours & theirs) / len(ours | theirs))
    assert np.mean(same) > 0.97


def test_a_name_is_a_persons_first_word_that_is_no_title():
    words = ["mr.", "john", "smith", "met", "mary", "and", "john", "xxxxx"]
    ranks = story.ranked_names(words, np.array([1, 1, 1, 0, 1, 0, 0, 1], bool))
    assert ranks.tolist() == [0, 1, 0, 0, 2, 0, 1, 0]


def test_attsum_feats_features(annotator):
    names = ["story_names", "story_tags", "story_cues", "repeat_places", "order_places"]
    made = batcher(names, TALE, helper=annotator).for_scoring([0])
    ranks, tags, cues, repeats, order = (made[name][0] for name in names)
    assert {at: rank for at, rank in enumerate(ranks) if rank} == {1: 1, 4: 2, 12: 2, 14: 1, 26: 2}
    assert tags[:, 2].tolist() == [0] * 6 + [1] * 8 + [2] * 3 + [3] * 5 + [4] * 6
    assert tags[:, 3].tolist() == [0] * 6 + [1] * 5 + [0] * 6 + [2] * 5 + [0] * 6
    assert tags[[7, 18, 0], 4].tolist() == [2, 1, 0]  # Mary is named after hers, John before his
    assert cues[[4, 5], 0] == pytest.approx([3 / 28, 0])
    assert np.flatnonzero(cues[:, 1]).tolist() == [12] and cues[12, 1] == 0.5  # after "said"
    flags = [np.flatnonzero(column).tolist() for column in cues[:, 2:].T]
    assert flags == [[12, 14, 26], [26], [12], [4]]
    assert (repeats.tolist(), order.tolist()) == ([12, 14, 26, -1], [1, 4, 12, 14])


def test_tags_come_from_the_cased_text_with_its_blank_and_are_kept(
    annotator, tmp_path, monkeypatch
):
    def tags(question, helper):
        names = ["document_tags", "query_tags", "same_lemma"]
        made = batcher(names, question, helper=helper).for_scoring([0])
        return [made[name][0].tolist() for name in names]

    asked = Question(["Mary", "left", "London", "."], ["XXXXX", "leaves", "us", "."], "Mary")
    document, _, same = first = tags(asked, annotator)
    assert [entity for _, entity in document] == [1, 0, 2, 0]
    assert np.argwhere(same).tolist() == [[1, 1], [3, 3]]
    monkeypatch.setattr(tagging, "pipeline", None)
    other_answer = Question(asked.document, asked.query, "London")
    assert tags(other_answer, Annotator("en_core_web_sm", tmp_path)) == first


def test_frequency_bins_are_of_equal_size_and_unseen_words_are_rarest():
    train = Question(
        [f"w{at}" for at in range(500) for _ in range(1 + (500 - at) // 20)], ["XXXXX"]
    )
    asked = QuestionSet(in_memory([Question([*{*train.document}, "new"], ["XXXXX"])]), False)
    batch = Batcher(asked, Vocabulary.from_questions([train], 4), ["frequency_bins"]).for_scoring(
        [0]
    )
    bins = batch["frequency_bins"]
    assert (np.diff(bins) >= 0).all() and bins[-1] == 4 and np.ptp(np.bincount(bins)) < 15


def test_the_language_model_learns_from_the_document_alone():
    made = batcher(["stretch", "before_blank", "endings"], TALE)
    batch = made.for_training([0], np.random.default_rng(0))
    document, query = batch["document"][0] + 1, batch["query"][0] + 1
    assert batch["stretch"][0].tolist() == document.tolist()
    assert batch["before_blank"][0].tolist() == [*document, *query[:2]]
    assert batch["endings"][0, 1].tolist() == [document[1], *query[3:]]
