"""What a `_target_` names, read from its source: importing it would take Keras's seconds."""

import ast
import hashlib
import site
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from reproduce.common import value_types
from reproduce.common.errors import InputError, at_line
from reproduce.config.schema import Part

_LIBRARIES = ("reproduce", "keras")  # whose code has a version, and needs no digest
_HANDED_OVER = ("self", "inputs", "embed", "document", "query", "outputs", "batch")
_TYPES = {"bool": bool, "int": int, "float": float, "str": str} | vars(value_types)


@dataclass(frozen=True)
class Parameter:
    hint: Any
    default: Any  # `...` where there is none, or it is no literal


def is_ours(target: str) -> bool:
    return target.startswith("reproduce.")


def is_users(target: str) -> bool:
    return target.partition(".")[0] not in _LIBRARIES


def instantiate(part: Part, key: str, partial: bool = True) -> Any:
    """Only for settings that the user has just given: a saved run's must never choose code."""
    from hydra import utils
    from hydra.errors import InstantiationException

    try:
        return utils.instantiate(part, _partial_=partial)
    except InstantiationException as error:
        raise InputError(f"{key}: {error.__cause__ or error}") from None


def parameters(target: str) -> dict[str, Parameter] | None:
    """The settings that a function or class takes. None if its source does not say."""
    path = _source(target) if is_ours(target) or is_users(target) else None
    found = _defined(_syntax(path).body, target.rpartition(".")[2]) if path else None
    if isinstance(found, ast.ClassDef):
        found = _defined(found.body, "__init__")
    if not isinstance(found, ast.FunctionDef) or found.args.kwarg or found.decorator_list:
        return None
    given = found.args
    unset = [None] * (len(given.args) - len(given.defaults))
    pairs = zip(
        [*given.args, *given.kwonlyargs], [*unset, *given.defaults, *given.kw_defaults], strict=True
    )
    return {a.arg: _parameter(a, default) for a, default in pairs if a.arg not in _HANDED_OVER}


def code_digest(target: str, key: str) -> str:
    """Of a user's module, and of each module of theirs that it imports."""
    first = _source(target)
    if not first:
        raise InputError(
            f"{key} is '{target}', which names nothing in a module that is installed or in "
            "--config-dir."
        )
    depth = target.count(".") - 1 + (first.stem == "__init__")
    root, paths = first.parents[depth], [first]
    installed = str(root) in (*site.getsitepackages(), site.getusersitepackages())
    within = root / target.partition(".")[0] if installed else root
    for path in paths:
        paths += sorted({p for p in _imported(path, root) if p.is_relative_to(within)} - {*paths})
    lines = (line for path in paths for line in path.read_bytes().splitlines())
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]


def _source(target: str) -> Path | None:
    with suppress(ImportError, ValueError):
        spec = find_spec(target.rpartition(".")[0])
        if spec and spec.origin and spec.has_location:
            return Path(spec.origin)
    return None


def _syntax(path: Path) -> ast.Module:
    try:
        return _parsed(path.read_bytes() if path.suffix == ".py" else b"")
    except SyntaxError as error:
        raise at_line(path, error.lineno or 1, error.msg) from None


@cache
def _parsed(source: bytes) -> ast.Module:
    return ast.parse(source)


def _defined(body: list[ast.stmt], name: str) -> ast.stmt | None:
    return next((node for node in reversed(body) if getattr(node, "name", None) == name), None)


def _parameter(argument: ast.arg, written: ast.expr | None) -> Parameter:
    default, note = ..., argument.annotation
    with suppress(ValueError):
        default = ast.literal_eval(written) if written else ...
    if isinstance(note, ast.Subscript) and ast.unparse(note.value) == "Literal":
        with suppress(ValueError):
            return Parameter(Literal[ast.literal_eval(note.slice)], default)
    if isinstance(note, ast.BinOp) and ast.unparse(note.right) == "None":
        return Parameter(_TYPES.get(ast.unparse(note.left), Any) | None, default)
    guessed = bool if isinstance(default, bool) else Any
    return Parameter(_TYPES.get(ast.unparse(note), Any) if note else guessed, default)


def _imported(path: Path, root: Path) -> Iterator[Path]:
    """The files under `root` that a module's import statements may name."""
    for node in ast.walk(_syntax(path)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
        for alias in node.names:
            steps = f"{module}.{alias.name}".strip(".").split(".")
            folder = path.parents[level - 1] if level else root
            for step in steps if level or is_users(steps[0]) else ():
                folder /= step
                yield from filter(Path.is_file, (folder / "__init__.py", folder.with_suffix(".py")))
