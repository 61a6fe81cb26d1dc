"""The user's own code that a run's settings name, and all of theirs that it imports."""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from reproduce.common.digests import is_newer_than_this_process, syntax_digest, syntax_of
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.config.parts import is_users
from reproduce.runs.identity.settings import change_parts

_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_as_imported: dict[Path, str] = {}


def own_modules(config: Json) -> list[str]:
    """Those that hold a `_target_` of the user's, or their kind of reader."""
    targets = [config["model"]["kind"]] if "." in config["model"]["kind"] else []

    def note(part: Json) -> Json:
        targets.append(part["_target_"])
        return part

    change_parts(config, note)
    return [target.rpartition(".")[0] or target for target in targets if is_users(target)]


def digests(config: Json) -> dict[str, str]:
    """Of each file, by its module's name as a path. Python will run the files as they are now."""
    files = _files(own_modules(config))
    found = {file: syntax_digest(file) for file in files.values()}
    edited = [file for file in found if found[file] != _as_imported.get(file)]
    if any(map(is_newer_than_this_process, edited)):  # as in a notebook
        for module, file in files.items():
            sys.modules.pop(module, None)
            Path(cache_from_source(str(file))).unlink(missing_ok=True)
    _as_imported.update(found)
    return {f"{module.replace('.', '/')}.py": found[file] for module, file in files.items()}


def _files(modules: list[str]) -> dict[str, Path]:
    """By module. Of the installed libraries, only those that the settings name are followed."""
    for module in modules:
        if module not in dict(_with_parents(module)):
            raise InputError(f"No module '{module}' is installed or in --config-dir.")
    named = {module.partition(".")[0] for module in modules}
    files: dict[str, Path] = {}
    waiting = list(modules)
    for name in waiting:  # it grows as imports are found
        for module, file in _with_parents(name):
            is_library = any(map(file.is_relative_to, _LIBRARIES))
            if is_library and module.partition(".")[0] not in named:
                break
            if module not in files and file.suffix == ".py":
                files[module] = file
                waiting += filter(is_users, _imported(module, file))
    return files


def _with_parents(module: str) -> Iterator[tuple[str, Path]]:
    """The files that importing a module runs. They are found without running any."""
    name, *steps = module.split(".")
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return
    while spec:
        if spec.origin and spec.has_location:
            yield name, Path(spec.origin)
        if not steps or not spec.submodule_search_locations:
            return
        step = steps.pop(0)
        name, spec = (
            f"{name}.{step}",
            PathFinder.find_spec(step, [*spec.submodule_search_locations]),
        )


def _imported(module: str, file: Path) -> Iterator[str]:
    """The modules that a file's import statements may name."""
    packages = module.split(".") if file.stem == "__init__" else module.split(".")[:-1]
    for node in ast.walk(syntax_of(file)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = packages[: len(packages) - node.level + 1] if node.level else []
            home = [*above, node.module] if node.module else above
            yield from (".".join([*home, alias.name]) for alias in node.names)
