"""Parts: the settings that name code, by `_target_`. They are checked without importing Keras."""

import ast
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from reproduce.common import value_types
from reproduce.common.errors import InputError, suggestion
from reproduce.config.checks import typed
from reproduce.config.schema import Part, Settings

# The project gives a function these, so they are no settings.
HANDED_OVER = ("self", "inputs", "embed", "document", "query", "outputs", "batch")


def parts_of(settings: Settings) -> Iterator[tuple[str, Part]]:
    """Each part, with its key."""
    model = settings.model
    every: dict[str, Part | None] = {"model.encoder": model.encoder, "model.head": model.head}
    every |= {f"model.loss.{name}": term for name, term in model.loss.items()}
    every["optimizer"] = settings.optimizer
    for key, part in every.items():
        if part and "_target_" in part:
            yield key, part


def is_users(target: str) -> bool:
    return target.partition(".")[0] not in ("reproduce", "keras")


def function_name(target: str) -> str:
    return target.rpartition(".")[2]


def check_arguments(key: str, part: Part) -> None:
    """Against the annotations of one of our functions. Any other is checked when it is wired."""
    target, own_keys = str(part["_target_"]), {"_target_"}
    if key.startswith("model.loss.") and "weight" in part:
        part["weight"] = typed(part["weight"], float, f"{key}.weight")
        own_keys.add("weight")
    if not target.startswith("reproduce."):
        return
    types = argument_types(target)
    keep_taken(key, part, [*types, *own_keys])
    for name in part.keys() & types.keys():
        part[name] = typed(part[name], types[name], f"{key}.{name}")


def keep_taken(key: str, part: Part, taken: Collection[str]) -> None:
    """Take out each null that the function has no argument for, and refuse any other such key."""
    others = sorted(part.keys() - {*taken, "_target_"})
    if refused := [name for name in others if part[name] is not None]:
        settable = [name for name in taken if name not in (*HANDED_OVER, "_target_")]
        nearest = suggestion(f"{key}.{refused[0]}", [f"{key}.{name}" for name in settable])
        raise InputError(
            f"{part['_target_']} takes no {' or '.join(refused)}. It takes: "
            f"{', '.join(settable) or 'nothing'}.{nearest} To take out an argument that a file "
            f"gives, set it to null, as in {key}.{refused[0]}=null."
        )
    for name in others:
        del part[name]


@cache
def argument_types(target: str) -> dict[str, Any]:
    """Of a function or class of ours. They are read from its source, which would import Keras."""
    definition = _definition(target)
    if isinstance(definition, ast.ClassDef):
        methods = (node for node in definition.body if isinstance(node, ast.FunctionDef))
        definition = next(method for method in methods if method.name == "__init__")
    names = vars(value_types) | {"Literal": Literal}
    return {
        argument.arg: eval(ast.unparse(argument.annotation), names)
        for argument in definition.args.args
        if argument.annotation and argument.arg not in HANDED_OVER
    }


def _definition(target: str) -> ast.FunctionDef | ast.ClassDef:
    module, _, name = target.rpartition(".")
    with suppress(ModuleNotFoundError):
        spec = find_spec(module)
        source = Path(spec.origin).read_bytes() if spec and spec.origin else b""
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
                return node
    raise InputError(f"{module} defines no {name}.")
