"""Candidates for English questions that come without any: the passage's names and nouns."""

from collections import Counter
from dataclasses import replace

from reproduce.common.progress import say
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.recipes.word_kinds import ENTITY, NOUN, word_kinds
from reproduce.datasets.text import tagging, treebank
from reproduce.datasets.token_store import Store, in_memory
from reproduce.readers.interface import Reader
from reproduce.readers.limits import MOST_CANDIDATES, check_lengths

_TAGGERS = ("en_core_web_md", "en_core_web_lg")  # a saved run can name no other code to load


def with_candidates(store: Store, reader: Reader, where: str) -> Store:
    """For a reader that needs candidates. The spaCy model that has its vectors finds them."""
    tagger = reader.spacy_model
    lacking = int((store.rows["candidates"] == 0).sum())
    if not (lacking and reader.limits.needs_candidates and tagger in _TAGGERS):
        return store
    check_lengths(store, reader.limits, where)
    most = reader.limits.max_candidates or MOST_CANDIDATES
    questions = [
        replace(one, id=name, candidates=one.candidates or _names_and_nouns(one, str(tagger), most))
        for name, one in zip(store.ids, store.questions(), strict=True)
    ]
    which = "the question" if len(store) == 1 else f"{lacking:,} of {len(store):,} questions"
    say(f"No candidates were given for {which}, so the passage's names and nouns are taken.")
    return in_memory(questions)


def _names_and_nouns(question: Question, tagger: str, most: int) -> list[str]:
    """By the rules that make CBT's candidates. The most frequent come first."""
    sentences = treebank.sentences(list(question.document))
    kinds = word_kinds(sentences, tagging.tag_english(sentences, tagger), Counter())
    found = Counter(
        word
        for sentence, letters in zip(sentences, kinds, strict=True)
        for word, kind in zip(sentence, letters, strict=True)
        if kind in (ENTITY, NOUN) and word != BLANK
    )
    return [word for word, _ in found.most_common(most)]
