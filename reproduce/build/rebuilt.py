"""Chinese questions for the `rebuilt` and `demo` profiles: from tagged news, and from stories."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from reproduce.common import archives, text_files
from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say, track
from reproduce.config.schema import Recipe
from reproduce.datasets.formats import tagged
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.recipes import chinese, stories
from reproduce.datasets.text import tagging
from reproduce.datasets.token_store import Store


def from_news(path: Path, encoding: str, recipe: Recipe) -> Iterator[Question]:
    paragraphs = list(tagged.paragraphs(path, encoding))
    if recipe.days:
        if not all(article for article, _ in paragraphs):
            raise InputError(
                f"{path} has paragraphs without a dated id, so it cannot be split by day."
            )
        first, last = recipe.days
        paragraphs = [
            (article, words) for article, words in paragraphs if first <= int(article[6:8]) <= last
        ]
    if recipe.span:
        start, end = (round(share * len(paragraphs)) for share in recipe.span)
        paragraphs = paragraphs[start:end]
    return _questions(paragraphs, recipe)


def from_stories(folder: Path, recipe: Recipe, evaluation: Sequence[Store]) -> Iterator[Question]:
    """From CMRC 2019's files, less the stories that share text with an evaluation set."""
    texts = list(dict.fromkeys(_stories_in(folder)))
    documents = (_filled(question) for store in evaluation for question in store.questions())
    kept = stories.apart_from(texts, documents)
    say(f"Left out {len(texts) - len(kept)} of {len(texts)} stories, for text in an evaluation set")
    paragraphs = (
        (str(number), paragraph)
        for number, text in enumerate(track(kept, "Tagging stories", len(kept)))
        for paragraph in tagging.tag_chinese(text, tagging.MODELS["zh"], segmenter=None)
    )
    return _questions(list(paragraphs), recipe)


def _questions(paragraphs: list[tuple[str, chinese.Tagged]], recipe: Recipe) -> Iterator[Question]:
    return chinese.from_corpus(
        paragraphs,
        recipe.max_tokens,
        recipe.per_sentence,
        recipe.seed,
        recipe.echoes,
        recipe.candidates,
    )


def _stories_in(folder: Path) -> Iterator[str]:
    files = list(archives.walk(folder, ".json"))
    if not files:
        raise MissingData(f"{folder} holds no stories")
    for path, content in files:
        try:
            entries = json.loads(text_files.decode(path, content, "utf-8"))["data"]
            yield from map(stories.whole_text, entries)
        except (json.JSONDecodeError, LookupError, TypeError) as error:
            raise InputError(f"{path} is not in CMRC 2019's layout ({error!r}).") from None


def _filled(question: Question) -> str:
    return "".join(question.document).replace(BLANK, question.answer or "")
