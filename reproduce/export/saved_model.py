"""A run as a TensorFlow SavedModel, with a page on how to call it."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reproduce.common import backend, writing
from reproduce.common.errors import InputError
from reproduce.datasets import features
from reproduce.datasets.features import rows
from reproduce.datasets.features.core import CORE
from reproduce.runs.stored.run import Run

_IN_THE_EXAMPLE = {*CORE, "in_query", "characters"}


def export(run: Run, folder: Path) -> None:
    if backend.import_quietly() != "tensorflow":
        raise InputError("A SavedModel is written by TensorFlow. Set KERAS_BACKEND=tensorflow.")
    with writing.new_folder(folder) as scratch:
        run.model.export(str(scratch), verbose=False)
        words = list(run.reader.known_words or ())[1:]  # the first is the blank
        (scratch / "vocabulary.json").write_text(json.dumps(words, ensure_ascii=False), "utf-8")
        (scratch / "README.md").write_text(_page(run), "utf-8")


def _page(run: Run) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["python"] = repr  # what a run's files say must stay a value in the example
    info, config = run.info, run.info.config
    embedding = config["model"]["embedding"]
    return templates.get_template("saved_model.md.jinja").render(
        inputs={name: features.named(name) for name in run.model.input},
        outputs=sorted(run.model.output),
        has_example=run.model.input.keys() <= _IN_THE_EXAMPLE,
        rows=rows,
        lowercase=config["dataset"]["lowercase"],
        has_shortlist=info.unknown_symbols,
        language=run.reader.language,
        size=embedding["size"],
        rescale=embedding.get("rescale"),
        fold_case=embedding.get("fold_case"),
        vectors=info.vectors,
        seed=info.seed or 0,
        scale=info.vector_scale,
    )
