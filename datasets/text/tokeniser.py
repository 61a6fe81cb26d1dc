"""The one path from any text to tokens: for every format, raw passages and Python's `Question`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from unicodedata import normalize

from reproduce.common.errors import InputError
from reproduce.datasets.mentions import Mentions
from reproduce.datasets.question import BLANK, MOST_CHARACTERS, Question, Written
from reproduce.datasets.text import tagging, treebank
from reproduce.datasets.text.languages import GLUED, is_as_written, language_of, looks_typed

SPELLINGS = "XXXXX, ___, [MASK], <mask>, [BLANK], **blank**, @placeholder, #idiom# or XXXX"
# The first of these that a query has is its blank. The others are then ordinary text.
_BLANKS = [
    re.compile(pattern)
    for pattern in (
        BLANK,
        r"\[MASK\]",
        "@ ?placeholder",
        r"(?i)<mask>|<blank>|\[mask\]|\[blank\d*\]|\*\*blank\*\*|#idiom\d*#",
        "[_＿]{2,}",
        "(?<![A-Za-z0-9])XXXX(?![A-Za-z0-9])",
        "(?<![A-Za-z0-9])[_＿](?![A-Za-z0-9])",
    )
]
# Loading a segmenter imports a package or unpickles a file, so a saved run may name only these.
PUBLISHED = re.compile(r"zh_core_web_(sm|md|lg|trf)")


class Segmented(tuple[str, ...]):
    """Chinese words that keep their text, for a run whose segmenter is another."""

    text: str
    segmenter: str

    @classmethod
    def of(cls, words: Iterable[str], text: str, segmenter: str) -> "Segmented":
        segmented = cls(words)
        segmented.text, segmented.segmenter = text, segmenter
        return segmented


def blank_in(text: str) -> re.Pattern[str] | None:
    return next((pattern for pattern in _BLANKS if pattern.search(text)), None)


def split_tokens(text: str) -> list[str]:
    """Split at any white space, and free a blank that is glued to its neighbours."""
    return text.replace(BLANK, f" {BLANK} ").split()


@dataclass(frozen=True)
class Tokeniser:
    """Tokenised text keeps its tokens. Typed English is cut as CBT is, and typed Chinese by
    `segmenter`. An official file is `verbatim`: only its blank is respelled.
    """

    segmenter: str | None = None
    trusted: bool = True  # false if a saved run names the segmenter
    verbatim: bool = False

    def question(self, written: Question, alike: bool = False) -> Question:
        """`alike` says that the query is tokenised if the document is."""
        document, query = self._tokens(
            self._uncut(written.document), self._uncut(written.query), alike
        )
        candidates = [word for word in map(self.phrase, written.candidates or ()) if word]
        if isinstance(document, Segmented):
            document = _cut_around(candidates, document)
        given = [written.answer or "", *written.other_answers]
        answers = [word for word in map(self.phrase, given) if word]
        if not self.verbatim:
            answers = [as_spelled(answer, candidates or document) for answer in answers]
        question = replace(written, document=document, query=query, candidates=candidates or None)
        if len(answers) > 1:  # training learns the first, so that should be one it can point at
            mentions = Mentions(question)
            answers = sorted(dict.fromkeys(answers), key=lambda word: not mentions.has(word))
        question = replace(
            question, answer=answers[0] if answers else None, other_answers=answers[1:]
        )
        return question.made_from(written.written or self._as_written(written))

    def _as_written(self, question: Question) -> Written | None:
        """A document that holds the query stands alone. Any other is followed by it."""
        parts = question.document, question.query
        if self.verbatim or any(_is_tokens(part) for part in parts):
            return None
        document, query = map(self._text, parts)
        blank = blank_in(query)
        if not blank or len(blank.findall(query)) > 1:
            return None
        if len(blank.findall(document)) == 1 and query.strip() in document:
            text = document
        else:
            is_parted = document[-1:].isspace() or language_of(document[:200]) == "zh"
            text = blank.sub("___", document) if blank.pattern == BLANK else document
            text += query if is_parted else f" {query}"
        *_, place = blank.finditer(text)
        return Written(text[: place.start()], text[place.end() :]) if is_as_written(text) else None

    def words(self, text: str, language: str) -> Sequence[str]:
        """Typed text, whose blank is `XXXXX`."""
        if language == "en":
            return split_tokens(" ".join(treebank.tokenise(text)))
        if not self.trusted and not PUBLISHED.fullmatch(self._model):
            raise InputError(
                f"this run's text was segmented by {self._model}. Name it with --segmenter"
            )
        words = []
        for piece in re.split(f"({BLANK})", text):
            words += [BLANK] if piece == BLANK else tagging.segment(piece, self._model)
        return self.segmented(words, text)

    def segmented(self, words: Iterable[str], text: str) -> Segmented:
        return Segmented.of(words, text, self._model)

    def spaced_words(self, text: str) -> list[str]:
        """Text that looks tokenised. A word that has punctuation glued to it is freed even so."""
        if not self.verbatim and language_of(text[:200]) == "en":
            text = GLUED.sub(lambda glued: " ".join(treebank.tokenise(glued[0])), text)
        return split_tokens(text)

    def phrase(self, text: str) -> str:
        """An answer or candidate, as a question holds it."""
        return " ".join(self._normal(text).split())

    def _tokens(
        self, document: Sequence[str], query: Sequence[str], alike: bool
    ) -> tuple[Sequence[str], Sequence[str]]:
        document_text, query_text = self._text(document), self._text(query)
        if blank := blank_in(query_text):
            document_text, query_text = (
                blank.sub(BLANK, document_text),
                blank.sub(BLANK, query_text),
            )
        document_is_typed = self._is_typed(document, document_text)
        if alike:
            query_is_typed = document_is_typed
        else:  # a query may be too short to tell, and then follows its document
            follows = document_is_typed and isinstance(query, str) and " ." not in query_text
            query_is_typed = follows or self._is_typed(query, query_text)
        language = language_of(document_text[:200])

        def tokens(part: Sequence[str], text: str, is_typed: bool) -> Sequence[str]:
            if is_typed:
                return self.words(text, language)
            if isinstance(part, Segmented):
                return part
            return split_tokens(text) if _is_list_of_words(part, text) else self.spaced_words(text)

        return (
            tokens(document, document_text, document_is_typed),
            tokens(query, query_text, query_is_typed),
        )

    def _text(self, part: Sequence[str]) -> str:
        text = self._normal(part if isinstance(part, str) else " ".join(part))
        if len(text) > MOST_CHARACTERS:
            raise InputError(
                f"the text has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
            )
        return text

    @property
    def _model(self) -> str:
        return self.segmenter or tagging.MODELS["zh"]

    def _uncut(self, part: Sequence[str]) -> Sequence[str]:
        """Words that another segmenter has cut go back to their text."""
        if isinstance(part, Segmented) and part.segmenter != self._model:
            return part.text
        return part

    def _is_typed(self, part: Sequence[str], text: str) -> bool:
        if self.verbatim or isinstance(part, Segmented):
            return False
        return looks_typed(text, listed=_is_list_of_words(part, text))

    def _normal(self, text: str) -> str:
        return text if self.verbatim else normalize("NFC", text)


def _is_tokens(part: Sequence[str]) -> bool:
    """A list of Chinese sentences has no spaces either, but has punctuation inside its items."""
    if isinstance(part, str):
        return False
    text = " ".join(part)
    return _is_list_of_words(part, text) and not looks_typed(text, listed=True)


def _is_list_of_words(part: Sequence[str], text: str) -> bool:
    """And neither a string, nor a list of sentences."""
    return not isinstance(part, str) and len(text.split()) <= len(part)


def _cut_around(candidates: Sequence[str], document: Segmented) -> Segmented:
    """Where the segmenter has hidden a candidate inside other words, they are cut to free it."""
    text = "".join(document)
    cuts = set(accumulate(map(len, document), initial=0))
    blanks = {
        at for found in re.finditer(BLANK, text) for at in range(found.start() + 1, found.end())
    }
    added: set[int] = set()
    for candidate in candidates:
        pattern = re.escape(candidate.replace(" ", ""))
        spans = [set(found.span()) for found in re.finditer(pattern, text)]
        if not any(span <= cuts for span in spans):
            added.update(at for span in spans if not span & blanks for at in span)
    if not added:
        return document
    words = (text[start:end] for start, end in pairwise(sorted(cuts | added)))
    return Segmented.of(words, document.text, document.segmenter)


def as_spelled(answer: str, options: Sequence[str]) -> str:
    """An answer that equals no option means the commonest one that differs only in case."""
    if answer in options:
        return answer
    alike = Counter(option for option in options if option.casefold() == answer.casefold())
    return alike.most_common(1)[0][0] if alike else answer
