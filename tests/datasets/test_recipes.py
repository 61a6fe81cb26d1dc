from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce.datasets.features.word_pieces import apart
from reproduce.datasets.recipes import chinese, english, stories
from reproduce.datasets.text import treebank

tagged = st.sampled_from([("猫", True), ("狗", True), ("鱼", True), ("吃", False), ("。", False)])
articles = st.lists(st.lists(tagged, max_size=30), max_size=4)


@given(articles, st.integers(3, 20))
def test_passages_keep_every_word_within_the_limit(article, limit):
    found = [[word for s in passage for word in s] for passage in chinese.passages(article, limit)]
    assert [word for passage in found for word in passage] == [w for p in article for w in p]
    assert all(0 < len(passage) <= limit for passage in found)


@given(articles)
def test_every_noun_that_stands_twice_becomes_a_blank(article):
    nouns = Counter(word for paragraph in article for word, noun in paragraph if noun)
    questions = list(chinese.from_corpus(("id", paragraph) for paragraph in article))
    assert Counter(q.answer for q in questions) == {w: n for w, n in nouns.items() if n > 1}
    for question in questions:
        assert question.document.count("XXXXX") == question.query.count("XXXXX") == 1
        assert question.answer in question.document
        assert "".join(question.query) in "".join(question.document)


def test_evaluation_takes_a_seeded_two_blanks_a_sentence():
    def made(seed):
        return list(chinese.from_corpus([("id", [("猫", True)] * 9)], 400, 2, seed))

    assert len(made(0)) == 2
    assert made(0) == made(0) != made(1)


def test_no_passage_spans_two_articles():
    assert not list(chinese.from_corpus([("a", [("猫", True)]), ("b", [("猫", True)])]))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ('"I can\'t," said Mr. Fox.', "`` I ca n't , '' said Mr. Fox ."),
        ("“Tom’s (old) hat”—gone…", "`` Tom 's -LRB- old -RRB- hat '' -- gone ..."),
    ],
)
def test_english_is_tokenised_as_cbt_is(text, tokens):
    assert " ".join(treebank.tokenise(text)) == tokens


def test_an_accent_stays_in_its_word_however_it_is_encoded():
    assert treebank.tokenise("Zoe\u0308 ran") == ["Zo\xeb", "ran"]


def test_english_questions_follow_cbts_rule():
    book = english.Book("b", [[f"Name{n % 12}", "saw", f"thing{n % 3}"] for n in range(25)])
    kinds = ["EVN"] * 25
    named = [q for _, q in english.questions(book, kinds, ["NE"], None, 0)]
    assert [q.answer for q in named] == [f"Name{n % 12}" for n in range(20, 25)]
    for start, question in enumerate(named):
        assert list(question.document) == [w for s in book.sentences[start:][:20] for w in s]
        assert len(set(question.candidates)) == 10 and question.answer in question.candidates
        assert all(word.startswith("Name") for word in question.candidates)
        assert list(question.candidates) == sorted(question.candidates)
    _, common = next(english.questions(book, kinds, ["CN"], None, 0))
    assert {"thing0", "thing1", "thing2"} < set(common.candidates)


def test_overlap_is_the_share_of_an_evaluation_book():
    words = [[a + b + b for a in "abcdefg" for b in "hijk"]]
    training = [english.Book("half", [words[0][:19]]), english.Book("other", [["z"] * 30])]
    found = list(english.overlaps(training, [english.Book("test", words)]))
    assert found == [("half", "test", (3 * 19 - 39) / (3 * 28 - 39))]


@given(st.lists(st.lists(st.text("abc", min_size=1), min_size=1), min_size=1), st.integers(4, 12))
def test_each_word_maps_back_to_its_first_piece(texts, length):
    batch = apart([[list(word.encode()) for word in text] for text in texts], (1, 2), length)
    assert batch["token_ids"].shape[1] <= length and (batch["token_ids"][:, 0] == 1).all()
    for text, places in zip(texts, batch["places"], strict=True):
        first = batch["token_ids"].ravel()[places[: len(text)]]
        assert first.tolist() == [ord(word[0]) for word in text]


def test_a_long_text_is_cut_into_equal_segments():
    batch = apart([[[7]] * 600, [[7]] * 510], (1, 2), 512)
    assert batch["padding_mask"].sum(axis=1).tolist() == [302, 302, 512]


START, END = (
    "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n",
    "*** END OF THE PROJECT GUTENBERG EBOOK A ***\n",
)
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR ETEXTS**START***\nTerms.\n*END*THE SMALL PRINT!*END*\n"
)


@pytest.mark.parametrize(
    ("text", "books"),
    [
        ("One.", ["One"]),
        (f"Terms.\n{START}One.\n{END}Terms.\n{START}Two.\n{END}Terms.", ["One", "Two"]),
        (f"{START}One.\nThe Project Gutenberg eBook of B\nTerms.\n{START}Two.", ["One", "Two"]),
        (f"Terms.\n{START.replace(' A ', ' A,' + chr(10) + 'OR B')}One.\n{END}Terms.", ["One"]),
        (f"Terms.\n{SMALL_PRINT}One.\nEnd of Project Gutenberg's A\nTerms.", ["One"]),
    ],
)
def test_each_gutenberg_book_is_read_without_its_notices(text, books):
    assert [book.sentences for book in english.books("a", text)] == [[[one, "."]] for one in books]


def test_a_story_is_made_whole_and_kept_apart_from_evaluation_text():
    entry = {"context": "甲[BLANK1]丙 [BLANK2]", "choices": ["丁", "戊", "乙"], "answers": [2, 0]}
    assert stories.whole_text(entry) == "甲乙丙丁"
    assert stories.whole_text(entry | {"answers": []}) == "甲丙"
    text = "".join(map(chr, range(0x4E00, 0x4E40)))
    told = [text[:8] + "，" + text[8:17], text[20:36], text[40:][::-1]]
    assert stories.apart_from(told, [text]) == told[1:]


def test_chinese_candidates_are_the_answer_and_other_nouns_of_its_passage():
    nouns = ["猫", "鱼", "狗", "鸟"]
    passage = [[(word, word in nouns) for word in "猫 吃 鱼 。 狗 追 猫 和 鸟 。".split()]]  # noqa: SIM905
    for most, offered in ((3, 3), (10, 4)):
        made = list(chinese.questions(passage, None, seed=0, candidates=most))
        assert [len(set(one.candidates)) for one in made] == [offered] * 2
        assert all(one.answer in one.candidates and {*one.candidates} <= {*nouns} for one in made)
    assert not list(chinese.questions([[("猫", True)] * 2], None, seed=0, candidates=3))
