"""The user's own code that a run's settings name: which files it is in, and digests of them."""

import ast
import hashlib
import site
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from reproduce.common.errors import InputError, at_line
from reproduce.config import parts
from reproduce.config.schema import Settings

_first_seen: dict[Path, bytes] = {}


def own_targets(settings: Settings) -> dict[str, str]:
    """Each setting that names code of the user's, and that code."""
    named = {key: str(part["_target_"]) for key, part in parts.parts_of(settings)}
    if "." in settings.model.kind:
        named["model.kind"] = settings.model.kind
    return {key: target for key, target in named.items() if parts.is_users(target)}


def syntax_digest(settings: Settings) -> str:
    """Of all of it, whatever its comments, docstrings and layout. Empty if there is none."""
    files = [path for key, name in own_targets(settings).items() for path in _files(key, name)]
    if not files:
        return ""
    if any(map(_edited_since_import, files)):
        return uuid.uuid4().hex[:16]  # the files no longer say what would run
    code = "\n".join(ast.unparse(_without_docstrings(_syntax(path))) for path in files)
    return hashlib.sha256(code.encode()).hexdigest()[:16]


def text_digests(settings: Settings) -> dict[str, str]:
    """Of each setting's code, as the identity of a run of format 1 or 2 holds them."""
    digests = {}
    for key, target in own_targets(settings).items():
        lines = [line for path in _files(key, target) for line in path.read_bytes().splitlines()]
        digests[key.removeprefix("model.")] = hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]
    return digests


def _files(key: str, target: str) -> list[Path]:
    """The module that holds `target`, and each module of the user's that it imports."""
    first = _module_file(target.rpartition(".")[0])
    if not first:
        raise InputError(
            f"{key} is '{target}', which names nothing in a module that is installed or in "
            "--config-dir."
        )
    packages_above = target.count(".") if first.stem == "__init__" else target.count(".") - 1
    root = first.parents[packages_above]
    is_installed = str(root) in (*site.getsitepackages(), site.getusersitepackages())
    within = root / target.partition(".")[0] if is_installed else root
    files = [first]
    for file in files:  # it grows as imports are found
        imported = {path for path in _imported(file, root) if path.is_relative_to(within)}
        files.extend(sorted(imported - set(files)))
    return files


def _module_file(module: str) -> Path | None:
    with suppress(ImportError, ValueError):
        spec = find_spec(module)
        if spec and spec.origin and spec.has_location:
            return Path(spec.origin)
    return None


def _imported(file: Path, root: Path) -> Iterator[Path]:
    """The files under `root` that a module's import statements may name."""
    for node in ast.walk(_syntax(file)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        dots, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
        for alias in node.names:
            steps = f"{module}.{alias.name}".strip(".").split(".")
            if not dots and not parts.is_users(steps[0]):
                continue
            folder = file.parents[dots - 1] if dots else root
            for step in steps:
                folder /= step
                yield from filter(Path.is_file, (folder / "__init__.py", folder.with_suffix(".py")))


def _syntax(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes() if file.suffix == ".py" else b"")
    except SyntaxError as error:
        raise at_line(file, error.lineno or 1, error.msg) from None


def _without_docstrings(module: ast.Module) -> ast.Module:
    for node in ast.walk(module):
        has_a_body = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if has_a_body and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return module


def _edited_since_import(file: Path) -> bool:
    """As in a notebook, where a module stays as it was until it is reloaded."""
    content = file.read_bytes()
    modules = list(sys.modules.values())
    if not any(getattr(module, "__dict__", {}).get("__file__") == str(file) for module in modules):
        _first_seen[file] = content
    return _first_seen.setdefault(file, content) != content
