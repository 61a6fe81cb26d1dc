"""spaCy pipelines: segmenting Chinese, and tagging parts of speech."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module, metadata
from itertools import islice
from pathlib import Path
from typing import Any

from reproduce.common.digests import stamp
from reproduce.common.errors import InputError, missing_extra
from reproduce.common.writing import write_text
from reproduce.datasets.recipes.chinese import Tagged
from reproduce.datasets.text import script, treebank
from reproduce.datasets.text.languages import is_segmented

MODELS = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
_UNUSED = ("parser", "ner", "lemmatizer", "attribute_ruler", "senter")
_PIECE = 2000  # characters
_UP_TO_SENTENCE_END = re.compile(".*[。！？；][”’」』）]*", re.DOTALL)
_UP_TO_PAUSE = re.compile(r".*[，\s]", re.DOTALL)
# A line break inside Chinese text parts nothing. An empty line, or an indent, starts a paragraph.
_LINE_BREAK = re.compile(r"(?<=[^\s!-~])[ \t]*\r?\n ?(?=[^\s!-~])")
_BREAK_INSIDE_SENTENCE = re.compile(r"(?<![。！？；”’」』…\s])" + _LINE_BREAK.pattern)
_BLOCK = 8  # sentences tagged together, so that the tagger has context


def _need(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra("Raw text", "text") from None


@cache
def pipeline(
    language: str, model: str, segmenter: str | None = None, unused: tuple[str, ...] = _UNUSED
) -> Any:
    spacy = _need("spacy")
    if language == "zh":
        _need("spacy_pkuseg")
    try:
        with warnings.catch_warnings(action="ignore"):
            nlp = spacy.load(model, exclude=unused)
    except OSError:
        wanted = model if "_core_" in model and "/" not in model else MODELS[language]
        raise InputError(
            f"The spaCy model '{model}' is not installed. Run `python -m spacy download {wanted}`."
        ) from None
    if nlp.lang != language:
        raise InputError(f"The spaCy model '{model}' is for '{nlp.lang}', not '{language}'.")
    if segmenter:
        nlp.tokenizer.pkuseg_seg = pkuseg(segmenter)
    return nlp


@cache
def pkuseg(folder: str) -> Any:
    if not any(Path(folder).glob("features.*")):
        raise InputError(f"{folder} is not a pkuseg model folder: it has no features file.")
    return _need("spacy_pkuseg").pkuseg(folder)


def segment(text: str, model: str) -> list[str]:
    """Raw Chinese to words, with a spaCy model's segmenter or a pkuseg model folder."""
    text = _LINE_BREAK.sub("", text)
    pieces = in_pieces(script.simplified(text) if script.is_traditional(text) else text)
    if any(Path(model).glob("features.*")):
        words = [word for piece in pieces for word in pkuseg(model).cut(piece)]
    else:
        docs = map(pipeline("zh", model).make_doc, pieces)
        words = [token.text for doc in docs for token in doc if not token.is_space]
    return _as_written(words, text)


def _as_written(words: Sequence[str], text: str) -> list[str]:
    """The text's own characters, cut where its simplified words are."""
    characters = iter("".join(text.split()))
    return ["".join(islice(characters, len("".join(word.split())))) for word in words]


def in_pieces(paragraph: str) -> Iterator[str]:
    """Long Chinese text, cut at sentence ends: a segmenter's memory grows with what it is given."""
    start = 0
    while start < len(paragraph):
        piece = paragraph[start : start + _PIECE]
        if start + _PIECE < len(paragraph):
            ended = _UP_TO_SENTENCE_END.match(piece) or _UP_TO_PAUSE.match(piece)
            piece = ended[0] if ended else piece
        yield piece
        start += len(piece)


def tag_chinese(text: str, model: str, segmenter: str | None) -> list[Tagged]:
    """Each paragraph's words, with the nouns marked. Segmented text keeps its words."""
    nlp = pipeline("zh", model, segmenter)
    segmented, traditional = is_segmented(text), script.is_traditional(text)
    if not segmented:
        text = _BREAK_INSIDE_SENTENCE.sub("", text)
    lines = [line.strip() for line in text.splitlines() if line.strip()]

    def words_of(line: str) -> list[str]:
        line = script.simplified(line) if traditional else line
        if segmented:
            return line.split()
        return [token.text for token in nlp.tokenizer(line) if not token.is_space]

    docs = nlp.pipe((as_doc(nlp, words_of(line)) for line in lines), batch_size=32)
    paragraphs = []
    for line, doc in zip(lines, docs, strict=True):
        words = _as_written([token.text for token in doc], line)
        is_noun = [token.tag_ in ("NN", "NR") for token in doc]
        paragraphs.append(list(zip(words, is_noun, strict=True)))
    return paragraphs


def as_doc(nlp: Any, words: list[str]) -> Any:
    return _need("spacy.tokens").Doc(nlp.vocab, words=words)


def tag_english(sentences: list[list[str]], model: str) -> list[list[str]]:
    """Each token's Penn Treebank part of speech."""
    nlp = pipeline("en", model)
    blocks = (sentences[at : at + _BLOCK] for at in range(0, len(sentences), _BLOCK))
    docs = (as_doc(nlp, [treebank.untokenise(w) for s in block for w in s]) for block in blocks)
    tags = (token.tag_ for doc in nlp.pipe(docs, batch_size=32) for token in doc)
    return [list(islice(tags, len(sentence))) for sentence in sentences]


def versions(model: str) -> list[str]:
    """Of an installed model, or for a folder what changes when its files do."""
    if Path(model).is_dir():
        return [str(stamp(Path(model)))]
    return [found.version for found in metadata.distributions(name=model)]


def cached_english_tags(sentences: list[list[str]], model: str, cache_dir: Path) -> list[list[str]]:
    key = hashlib.sha256(json.dumps([model, versions(model), sentences]).encode()).hexdigest()[:16]
    path = cache_dir / "tagged" / f"{key}.json"
    if not path.exists():
        write_text(path, json.dumps(list(map(" ".join, tag_english(sentences, model)))))
    return [line.split() for line in json.loads(path.read_bytes())]
