"""What stands behind a method number."""

from itertools import combinations

import pytest

from reproduce.runs.identity import our_code
from reproduce.runs.stored.records import Records
from tests.helpers import ROOT
from tests.pinned.cases import CASES, differing, measure, pinned
from tests.pinned.renew import renewed_methods


def test_the_released_code_is_todays():
    assert not our_code.edits(), "Code that computes has changed. Run `make renew`."


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_pinned_figures_hold(name):
    _, figures = measure(CASES[name])
    assert not differing(figures, pinned()[name]), figures


def test_every_training_setting_of_a_committed_record_is_pinned():
    in_cases = {key for case in CASES.values() for key in case.settings}
    always_set = {"training.batch_size", "training.learning_rate"}
    for path in ROOT.glob("results/**/records/*.json"):
        training = Records(path.parents[1]).read(path.stem).config.get("training", {})
        assert {f"training.{key}" for key in training} <= in_cases | always_set, path


def test_only_the_readers_that_moved_get_a_new_number_unless_they_share_what_moved():
    readers = {"ga": "hops", "dgr": "hops", "mcr2": "fusion", "plateau": "plain", "nse": "new"}
    before = {"hops": 1, "fusion": 2, "plain": 1}
    assert renewed_methods(before, readers, []) == before | {"new": 2}
    assert renewed_methods(before, readers, ["dgr"]) == before | {"hops": 3, "new": 2}
    assert set(renewed_methods(before, readers, ["plateau"]).values()) == {3}


def test_the_pinned_figures_tell_the_cases_apart():
    alike = [
        {first, second}
        for first, second in combinations(CASES, 2)
        if not differing(pinned()[first], pinned()[second])
    ]
    assert alike == [{"cas_avg", "cas_sum"}]  # by default they are one model
