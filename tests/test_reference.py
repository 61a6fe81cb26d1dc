"""Each public name's docstring: it names the arguments, and its example runs as it is printed."""

import doctest
import inspect
import re
from functools import partial
from importlib import import_module
from pathlib import Path

import keras
import numpy as np
import pytest

import reproduce
from tests.helpers import ROOT
from tests.reference_page import ENTRY, module_of

MODULES = [import_module(f"reproduce.models.{path.stem}") for path in ROOT.glob("models/*.py")]
PUBLIC = {
    name: getattr(module, name)
    for module in (reproduce, *MODULES)
    for name in getattr(module, "__all__", ())
}
# The project makes these itself, so a user gives them no arguments.
MADE_BY_US = ("BatchQuestions", "Cell", "InputError", "Inputs", "Run", "TextReader")


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_its_example_runs(name, here):
    names = PUBLIC | {"keras": keras, "np": np, "partial": partial, "Path": Path}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("name", sorted(PUBLIC.keys() - MADE_BY_US))
def test_it_describes_each_argument(name):
    public = PUBLIC[name]
    functions = [public]
    if isinstance(public, type) and issubclass(public, keras.layers.Layer):
        functions = [public.call, *([public.__init__] if "__init__" in vars(public) else [])]
    arguments = {one for function in functions for one in inspect.signature(function).parameters}
    described = set(re.findall(r"^ +\**(\w+): ", public.__doc__, re.MULTILINE))
    assert arguments - {"self", "kwargs", "training", "_source"} <= described


def test_the_reference_page_lists_them_all():
    listed = ENTRY.findall((ROOT / "docs/reference.md").read_text("utf-8"))
    assert sorted(name for name, _, _ in listed) == sorted(PUBLIC)
    for name, path, summary in listed:
        assert PUBLIC[name].__module__ == module_of(path)
        assert summary.split() == PUBLIC[name].__doc__.split("\n\n")[0].split()
