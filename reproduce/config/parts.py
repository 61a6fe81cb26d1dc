"""Parts: the settings that name code, by `_target_`. They are checked without importing Keras."""

import ast
from collections.abc import Collection, Iterator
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
    """Of a function or class of ours."""
    arguments = _arguments(target)
    if arguments is None:
        raise InputError(f"There is no {target}.")
    names = vars(value_types) | {"Literal": Literal}
    return {
        one.arg: eval(ast.unparse(one.annotation), names) for one in arguments if one.annotation
    }


def argument_names(target: str) -> list[str]:
    """Of a function or class of ours or of the user's."""
    arguments = None if target.startswith("keras.") else _arguments(target)
    return [one.arg for one in arguments or ()]


def _arguments(target: str) -> list[ast.arg] | None:
    """They are read from the source, since importing it would import Keras."""
    module, _, name = target.rpartition(".")
    try:
        spec = find_spec(module)
        body = ast.parse(Path(spec.origin).read_bytes()).body if spec and spec.origin else []
    except (ImportError, SyntaxError, ValueError):  # wiring it will say what is wrong
        return None
    for node in body:
        if isinstance(node, ast.ClassDef) and node.name == name:
            body, name = node.body, "__init__"
            break
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            every = [*node.args.args, *node.args.kwonlyargs]
            return [one for one in every if one.arg not in HANDED_OVER]
    return None
