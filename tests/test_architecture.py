"""The import arrows, the public surface and quick start-up."""

import ast
import importlib
import re
import subprocess
import sys

import pytest

import reproduce
from reproduce.cli.arguments import EXPERIMENTS, parsers
from reproduce.config.folders import CONF, group
from tests.helpers import ROOT, environment, made_up, write_questions


def imports_of(folder):
    found = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


@pytest.mark.parametrize(
    ("folder", "banned"),
    [
        ("datasets", {"keras", "tensorflow", "torch", "hydra", "omegaconf"}),
        ("models", {"hydra", "omegaconf", "pathlib", "os"}),
    ],
)
def test_datasets_and_models_share_only_the_batch(folder, banned):
    names = imports_of(folder)
    allowed = (f"reproduce.{folder}", "reproduce.common", "reproduce.datasets.features")
    assert not [n for n in names if n.startswith("reproduce.") and not n.startswith(allowed)]
    assert not {name.split(".")[0] for name in names} & banned
    assert not (ROOT / folder / "__init__.py").exists()


# A package may import only from those after it.
LAYERS = ["cli", "tables", "benchmark", "export", "runs", "explain", "build", "training"]
LAYERS += ["readers", "config", "models", "datasets", "common"]


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_one_way(package):
    above = tuple(f"reproduce.{name}." for name in LAYERS[: LAYERS.index(package)])
    assert not [name for name in imports_of(f"reproduce/{package}") if name.startswith(above)]


def test_every_package_has_its_place():
    packages = {path.parent.name for path in ROOT.glob("reproduce/*/*.py")}
    assert packages == {*LAYERS, "conf"}


def test_only_readers_and_training_know_a_kind_of_reader():
    kinds = [f"reproduce.readers.{name}." for name in ("counting", "pretrained")]
    kinds = (*kinds, "reproduce.readers.neural.NeuralReader", "reproduce.training.kinds")
    for folder in ("runs", "tables", "cli", "explain", "config"):
        assert not [name for name in imports_of(f"reproduce/{folder}") if name.startswith(kinds)]


def test_the_public_surface_is_what_the_docs_list():
    docs = (ROOT / "docs/python.md").read_text("utf-8")
    top, _, layers = docs.partition("| In `reproduce.models` |")
    assert sorted(re.findall(r"^\| `(\w+)", top, re.MULTILINE)) == reproduce.__all__
    listed = dict(re.findall(r"^\| `\.(\w+)` \|(.*)", layers, re.MULTILINE))
    for path in (ROOT / "models").glob("*.py"):
        module = importlib.import_module(f"reproduce.models.{path.stem}")
        shown = re.findall(r"`(\w+)[`(]", listed.get(path.stem, ""))
        assert sorted(shown) == getattr(module, "__all__", []), path
        assert all(getattr(module, name).__doc__ for name in shown)
    assert all(getattr(reproduce, name).__doc__ for name in reproduce.__all__)


def test_each_table_is_a_command():
    assert {*group("table", [CONF]), "all"} == set(EXPERIMENTS)


@pytest.mark.parametrize("name", parsers()[1])
def test_each_command_has_help(name, cli, capfd):
    with pytest.raises(SystemExit) as stop:
        cli(name, "--help")
    assert stop.value.code == 0
    assert f"python -m reproduce {name}" in capfd.readouterr().out


def test_reading_commands_import_neither_keras_nor_hydra():
    write_questions("q.jsonl", made_up(2))
    script = f"""
import shutil, sys
from reproduce.cli.main import main
shutil.copytree({str(ROOT / "tests/stored/1/results")!r}, "results")
check = ["check", "--against", {str(ROOT / "tests/stored/1/results")!r}]
for command in (["--help"], ["list"], ["inspect", "q.jsonl"], ["report"], check):
    assert main(command) == 0, command
assert not {{"keras", "tensorflow", "torch", "hydra"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_package_imports_without_what_windows_lacks():
    script = """
import signal, sys
del signal.SIGUSR2
sys.modules["resource"] = None
from reproduce import run_table, train
"""
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
