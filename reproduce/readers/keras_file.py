"""Loading `model.keras` so that the file cannot choose code to run."""

import json
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import keras

import reproduce.models.all_layers  # noqa: F401
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json

_CONFIG = "config.json"
# The parts of Keras that only compute. Its layers that wrap foreign code are left out.
_MODULES = ("keras.layers", "keras.initializers", "keras.regularizers", "keras.constraints")
_WRAPPERS = ("Lambda", "TFSMLayer", "TorchModuleWrapper", "JaxLayer", "FlaxLayer")
_STRUCTURE = {
    ("keras", "DTypePolicy"),
    ("keras", "Sequential"),
    ("keras.src.models.functional", "Functional"),
    *((None, f"__{kind}__") for kind in ("keras_tensor", "tuple", "slice", "ellipsis", "numpy")),
}


def load_model(path: Path, upgrade_layer: Callable[[Json], None] = lambda _: None) -> keras.Model:
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as scratch:
            saved = archive.read(_CONFIG)
            config = json.loads(saved)
            for entry in _objects(config):
                _admit(entry, path)
                upgrade_layer(entry)
            if config == json.loads(saved):
                return keras.saving.load_model(path, compile=False, safe_mode=True)
            archive.extractall(scratch)
            Path(scratch, _CONFIG).write_text(json.dumps(config))
            return keras.saving.load_model(scratch, compile=False, safe_mode=True)
    except InputError:
        raise
    except Exception as error:  # zip, JSON, HDF5 and Keras each have their own errors
        raise InputError(
            f"{path} cannot be opened, and may be damaged ({_cause(error)})."
        ) from error


def _cause(error: BaseException) -> str:
    """Keras wraps an error in others, whose messages start with a whole model's config."""
    while (inner := error.__cause__ or error.__context__) and str(inner):
        error = inner
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def _objects(node: Any) -> Iterator[Json]:
    if isinstance(node, dict) and "class_name" in node:
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _objects(child)


def _admit(entry: Json, path: Path) -> None:
    module, name = entry.get("module"), entry["class_name"]
    registered = keras.saving.get_custom_objects().get(entry.get("registered_name"))
    if isinstance(registered, type) and name == registered.__name__:
        return
    is_operation = str(module).startswith(("keras.src.ops.", "keras.src.activations."))
    is_keras = module in _MODULES or is_operation
    is_plain_class = name[:1].isupper() and name not in _WRAPPERS
    goes_by_its_name = entry.get("registered_name") in (None, name)
    if not (is_keras and is_plain_class and goes_by_its_name) and (module, name) not in _STRUCTURE:
        raise InputError(
            f"{path} uses the class {name} from '{module}', which is not one of this project's. "
            f"If you trust it, register it with Keras and pass --import {module}."
        )
