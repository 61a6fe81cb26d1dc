"""CBT-style questions from books, for the `rebuilt` profile."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from reproduce.build.parallel import ordered_map
from reproduce.common import archives, text_files
from reproduce.common.errors import MissingData
from reproduce.common.progress import say, track
from reproduce.config.schema import Recipe
from reproduce.datasets.question import Question
from reproduce.datasets.recipes import english
from reproduce.datasets.recipes.english import Book
from reproduce.datasets.recipes.word_kinds import count_words, word_kinds
from reproduce.datasets.text import tagging


def rebuilt_questions(
    path: Path,
    encoding: str,
    recipe: Recipe,
    cache: Path,
    evaluation: Iterable[Path],
    usage: Counter[str] | None,
) -> Iterator[Question]:
    """Questions from the books at `path`, after a report of their overlap with `evaluation`.

    `usage` counts the words of other books. Without it, each book is set against the rest.
    """
    excluded = {english.title_key(title) for title in recipe.exclude or ()}
    books = list(_books(path, encoding))
    held: list[Book] = []
    for other in evaluation:
        with suppress(MissingData):
            held += _books(other, "utf-8")
    for title, other_title, share in english.overlaps(books, held):
        fate = "left out" if english.title_key(title) in excluded else "kept"
        say(f"Overlap: {title} ({fate}) holds {share:.0%} of {other_title}")
    books = [book for book in books if english.title_key(book.title) not in excluded]
    tag = partial(tagging.cached_english_tags, model=recipe.tagger, cache_dir=cache)
    tags = ordered_map(tag, (book.sentences for book in books))
    wanted = recipe.kinds or english.KINDS
    together = count_words(sentence for book in books for sentence in book.sentences)

    def kinds_in(book: Book, tags: list[list[str]]) -> list[str]:
        return word_kinds(book.sentences, tags, usage or together - count_words(book.sentences))

    def questions(book: Book, kinds: list[str]) -> Iterator[Question]:
        made = english.questions(book, kinds, wanted, recipe.per_sentence, recipe.seed)
        return (question for _, question in made)

    kinds = map(kinds_in, books, track(tags, "Tagging books", len(books)))
    if path.suffix == ".txt":
        # As in CBT, a file is one running text: a book's first contexts begin in the book before.
        running = Book(path.name, [sentence for book in books for sentence in book.sentences])
        found = questions(running, list(chain.from_iterable(kinds)))
    else:
        found = chain.from_iterable(map(questions, books, kinds))
    if not recipe.sample:
        return found
    every = list(found)
    chosen = random.Random(recipe.seed).sample(range(len(every)), min(recipe.sample, len(every)))
    return (every[index] for index in sorted(chosen))


def word_usage(path: Path) -> Counter[str]:
    return count_words(sentence for book in _books(path, "utf-8") for sentence in book.sentences)


def _books(path: Path, encoding: str) -> Iterator[Book]:
    if path.suffix == ".txt":
        yield from english.books(path.name, text_files.read_text(path, encoding))
        return
    found = list(archives.walk(path, ".txt"))
    if not found:
        raise MissingData(f"{path} holds no books")
    held = (english.books(file.name, text_files.decode(file, raw, encoding)) for file, raw in found)
    yield from sorted(chain.from_iterable(held), key=lambda book: english.title_key(book.title))
