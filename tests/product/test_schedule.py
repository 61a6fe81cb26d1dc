"""The learning rate of each step, against values worked out by hand."""

import pytest

from reproduce._runs.schedule import Schedule
from reproduce._schema import Training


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
    assert [plan.rate(step) for step in range(plan.steps)] == pytest.approx(eighths)
