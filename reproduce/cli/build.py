"""`build`: cloze questions from raw or tagged text, split by document."""

import re
from argparse import Namespace
from functools import partial
from itertools import chain

from reproduce.build import inputs, pieces, splits
from reproduce.build.note import BUILD_NOTE, Note
from reproduce.build.parallel import ordered_map
from reproduce.build.pieces import Recipe
from reproduce.common import json_files, writing
from reproduce.common.errors import InputError
from reproduce.common.progress import say, track
from reproduce.datasets.recipes import english
from reproduce.datasets.text import tagging

_FORMATS = {"zh": ("pd", "jsonl"), "en": ("cbt", "jsonl")}
_NEEDS = {
    "zh": "a noun that stands twice in a passage",
    "en": "21 sentences, the last with a noun that the other twenty have too",
}


def run(options: Namespace) -> int:
    if not 0 <= options.held_out < 0.5:
        raise InputError("--held-out must be at least 0 and under 0.5.")
    texts = inputs.find_texts(options.inputs, options.seed)
    language, texts = inputs.in_one_language(texts, options.encoding, options.language)
    recipe, folder = _recipe(options, language), options.output
    paths = {name: folder / f"{name}.{recipe.format}" for name in splits.SPLITS}
    outputs = [folder / BUILD_NOTE, *paths.values()]
    if not options.force:
        writing.refuse_taken(outputs)
    writing.require_writable(folder.absolute())
    writing.discard_scratch(folder, "|".join(re.escape(path.name) for path in outputs))
    stream = (
        piece
        for path in track(texts, "Reading files", len(texts))
        for piece in pieces.pieces(path, options.encoding, language)
    )
    made = ordered_map(partial(pieces.passages, recipe=recipe), stream, options.jobs)
    counts = splits.write(chain.from_iterable(made), paths, options.held_out)
    if not counts.questions:
        raise InputError(f"The text gives no question. Each needs {_NEEDS[language]}.")
    segmenter = (recipe.segmenter or recipe.model) if language == "zh" else None
    names = {name: paths[name].name for name in counts.questions}
    note = Note(language, segmenter, names, recipe.seed, **vars(counts))
    json_files.write(folder / BUILD_NOTE, "build", note)
    for name, questions in counts.questions.items():
        print(f"{paths[name]}: {questions:,} questions from {counts.documents[name]:,} documents")
    say(f"Duplicate passages dropped: {counts.duplicates:,}")
    return 0


def _recipe(options: Namespace, language: str) -> Recipe:
    form = options.format or _FORMATS[language][0]
    if form not in _FORMATS[language]:
        raise InputError(f"For '{language}', --format is {' or '.join(_FORMATS[language])}.")
    of_other_language = options.segmenter if language == "en" else options.kind
    if of_other_language:
        raise InputError(
            f"--segmenter is for Chinese and --kind for English; this is '{language}'."
        )
    model, kinds = options.model or tagging.MODELS[language], options.kind or list(english.KINDS)
    return Recipe(language, form, model, options.segmenter, kinds, options.max_tokens, options.seed)
