"""Which questions a run trains on, and its learning rates against values worked out by hand."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from reproduce.config.schema import Training
from reproduce.readers.info import Point
from reproduce.training.schedule import Schedule, training_questions


@pytest.mark.parametrize(
    ("schedule", "warmup", "eighths"),
    [
        ("constant", None, [8, 8, 8, 8, 8, 8, 8, 8]),
        ("linear", None, [8, 7, 6, 5, 4, 3, 2, 1]),
        ("halve", None, [8, 8, 8, 8, 4, 4, 2, 2]),
        ("constant", 4, [2, 4, 6, 8, 8, 8, 8, 8]),
        ("linear", 2, [4, 7, 6, 5, 4, 3, 2, 1]),
    ],
)
def test_four_epochs_of_two_steps(schedule, warmup, eighths):
    settings = Training(batch_size=5, learning_rate=8, schedule=schedule, warmup=warmup, epochs=4)
    plan = Schedule(settings, questions=9)
    assert [plan.learning_rate(step) for step in range(plan.steps)] == pytest.approx(eighths)


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_holds_every_smaller_one_and_no_held_out_or_unanswerable_question(seed):
    generator = np.random.default_rng(seed)
    usable = generator.random(7000) < 0.9
    store = SimpleNamespace(rows={"usable": usable})
    allowed = set(np.flatnonzero(usable)[:-300])
    smaller = set()
    for count in sorted([*generator.integers(1, len(allowed), 4), 2000, 2001, len(allowed) - 1]):
        sample = training_questions(store, SimpleNamespace(questions=count, holdout=300))
        assert len(sample) == len(set(sample)) == count
        assert smaller <= set(sample) <= allowed
        smaller = set(sample)


def curve_of(accuracies, every=1):
    return [Point(every * (at + 1), 0, valid, 0) for at, valid in enumerate(accuracies)]


def followed(schedule, accuracies):
    """The rate of each step, and the steps at which a run validates and restarts."""
    rates, curve, restarts, accuracies = [], [], [], iter(accuracies)
    while not schedule.finished(curve):
        if schedule.restarts(len(rates), curve):
            restarts.append(len(rates))
        rates.append(schedule.learning_rate(len(rates), curve))
        if schedule.validates(len(rates), curve):
            curve.append(Point(len(rates), 0, next(accuracies), 0))
    return rates, [point.step for point in curve], restarts


def test_a_plateau_lowers_the_rate_at_each_validation_without_a_new_best():
    schedule = Schedule(Training(learning_rate=1.0, schedule="plateau", decay=0.8), 320)
    curve = curve_of([50, 60, 60, 55, 58, 61])
    rates = [schedule.learning_rate(7, curve[:count]) for count in range(7)]
    assert rates == pytest.approx([1, 1, 1, 0.8, 0.64, 0.512, 0.512])


def test_each_restart_repeats_the_schedule_at_half_the_rate_and_validates_at_its_end():
    settings = Training(batch_size=1, learning_rate=20, schedule="linear", warmup=2, restarts=2)
    plan = Schedule(replace(settings, epochs=1, validations_per_epoch=2), questions=5)
    once = np.array([10, 16, 12, 8, 4])
    rates, validations, restarts = followed(plan, range(9))
    assert rates == pytest.approx([*once, *once / 2, *once / 4])
    assert (validations, restarts) == ([3, 5, 8, 10, 13, 15], [5, 10])


def test_a_restart_forgets_the_plateaus_before_it():
    settings = Training(learning_rate=8, schedule="plateau", epochs=3, validations_per_epoch=1)
    plan = Schedule(replace(settings, restarts=1), questions=32)
    assert followed(plan, [5, 4, 3, 2, 1, 0])[0] == [8, 8, 4, 4, 4, 2]


@pytest.mark.parametrize(("restarts", "rates"), [(None, [8] * 4), (1, [8] * 4 + [4] * 3)])
def test_stopping_early_ends_one_round_and_a_restart_follows(restarts, rates):
    settings = Training(learning_rate=8, validations_per_epoch=1, patience=2, restarts=restarts)
    assert followed(Schedule(settings, questions=32), [1, 5, 4, 5, 6, 3, 3])[0] == rates
