"""spaCy pipelines: segmenting Chinese, and tagging parts of speech."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module, metadata
from itertools import islice
from pathlib import Path
from typing import Any

from reproduce.common.digests import stamp
from reproduce.common.errors import InputError, missing_extra
from reproduce.common.writing import write_text
from reproduce.datasets.recipes.chinese import Tagged
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import is_segmented

MODELS = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
_UNUSED = ("parser", "ner", "lemmatizer", "attribute_ruler", "senter")
_PIECE = 2000  # characters
_ENDS = [re.compile(f".*{end}", re.DOTALL) for end in ("[。！？；][”’」』）]*", r"[，\s]")]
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
    if any(Path(model).glob("features.*")):
        return [word for piece in in_pieces(text) for word in pkuseg(model).cut(piece)]
    docs = map(pipeline("zh", model).make_doc, in_pieces(text))
    return [token.text for doc in docs for token in doc if not token.is_space]


def in_pieces(paragraph: str) -> Iterator[str]:
    """Long Chinese text, cut at sentence ends: a segmenter's memory grows with what it is given."""
    start = 0
    while start < len(paragraph):
        piece = paragraph[start : start + _PIECE]
        if start + _PIECE < len(paragraph):
            ends = (end.match(piece) for end in _ENDS)
            piece = next((found[0] for found in ends if found), piece)
        yield piece
        start += len(piece)


def tag_chinese(text: str, model: str, segmenter: str | None) -> list[Tagged]:
    """Each paragraph's words, with the nouns marked. Segmented text keeps its words."""
    nlp = pipeline("zh", model, segmenter)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    words: Iterable[list[str]]
    if is_segmented(text):
        words = (line.split() for line in lines)
    else:
        words = ([t.text for t in nlp.tokenizer(line) if not t.is_space] for line in lines)
    docs = nlp.pipe((as_doc(nlp, paragraph) for paragraph in words), batch_size=32)
    return [[(token.text, token.tag_ in ("NN", "NR")) for token in doc] for doc in docs]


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
