"""`make mutants` is not run in CI, so this keeps its faults from going stale."""

import ast

import pytest

from tests.helpers import ROOT
from tests.mutants import FAULTS


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_has_one_place_and_leaves_valid_python(name):
    fault = FAULTS[name]
    source = (ROOT / fault.file).read_text("utf-8")
    assert source.count(fault.right) == 1
    assert ast.dump(ast.parse(source.replace(fault.right, fault.wrong))) != ast.dump(
        ast.parse(source)
    )
