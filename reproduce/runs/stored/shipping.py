"""The trained readers that come with the package, and how one is made from a run.

`python -m reproduce.runs.stored.shipping RUN NAME` writes one. The run must have frozen spaCy
vectors.
"""

import io
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from reproduce.common import digests, json_files, writing
from reproduce.datasets.features.rows import FIRST_WORD_ROW
from reproduce.readers.info import ABOUT
from reproduce.readers.neural import MODEL, WORDS
from reproduce.runs.stored.folder import SHIPPED
from reproduce.runs.stored.run import Run, load_run

_WEIGHTS = "model.weights.h5"


def export(run: Run, folder: Path) -> None:
    """Without its word table, the reader looks every word up as it does a new one."""
    info, config = run.info, run.info.config
    frozen = config["model"]["embedding"]["frozen"] and not info.unknown_symbols
    if not (frozen and info.vectors and info.vectors.spacy and info.training):
        raise ValueError(f"{run.folder} needs its word table.")
    layers = run.model.get_config()
    (embedding,) = (layer for layer in layers["layers"] if layer["name"] == "embedding")
    embedding["config"]["words"] = FIRST_WORD_ROW
    model = type(run.model).from_config(layers)
    for new, old in zip(model.weights, run.model.weights, strict=True):
        new.assign(old.numpy()[: new.shape[0]])
    words, weights = folder / WORDS, folder / MODEL
    writing.write_text(words, "[]\n")
    model.save(weights)
    _halve(weights)
    files = {path.name: digests.digest(path) for path in (words, weights)}
    shipped = replace(info, training=replace(info.training, words=0), files=files)
    json_files.write(folder / ABOUT, "run", shipped)


def _halve(path: Path) -> None:
    """Keras casts weights back to float32 as it loads them."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    halved = io.BytesIO()
    with h5py.File(io.BytesIO(parts[_WEIGHTS])) as old, h5py.File(halved, "w") as new:

        def copy(name: str, item: h5py.HLObject) -> None:
            if isinstance(item, h5py.Group):
                new.require_group(name).attrs.update(item.attrs)
            else:
                new[name] = item[()].astype(np.float16) if item.dtype == np.float32 else item[()]

        old.visititems(copy)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | {_WEIGHTS: halved.getvalue()}).items():
            archive.writestr(name, content)


if __name__ == "__main__":
    export(load_run(sys.argv[1]), SHIPPED / sys.argv[2])
