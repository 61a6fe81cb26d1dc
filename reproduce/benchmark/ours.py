"""This project's reader, with the very steps that training and scoring take."""

from reproduce.benchmark.contest import Steps
from reproduce.benchmark.fine_tuning import FineTuning
from reproduce.benchmark.workload import Workload
from reproduce.common import backend


def prepare(load: Workload | FineTuning) -> tuple[Steps, str, str]:
    training = load.settings.training
    backend.take_process(training.threads)
    precision = backend.use_precision(training.precision)
    from reproduce.models.steps import scoring_step, training_step
    from reproduce.training.wiring import loss_of, optimizer_of, wire

    model = wire(load.settings.model, load.words)
    optimiser = optimizer_of(load.settings, model)
    train = training_step(model, optimiser, loss_of(load.settings), precision, training.xla)
    score, rate = scoring_step(model, ["scores"], precision), training.learning_rate
    steps: Steps = {"train": lambda batch: float(train([batch], rate)), "infer": score}
    if isinstance(load, FineTuning):
        steps = {
            "train": lambda parts: float(train(parts, rate)),
            "infer": lambda parts: [*map(score, parts)],
        }
    elif "graphs" in backend.speedups():  # a run records its few shapes once, near its start
        for task, step in steps.items():
            for batch in 2 * load.batches_for(task):
                step(batch)
    return steps, backend.device(), precision
