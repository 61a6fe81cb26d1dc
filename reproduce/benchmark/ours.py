"""This project's reader, with the very steps that training and scoring take."""

from reproduce.benchmark.contest import Steps
from reproduce.benchmark.workload import Workload
from reproduce.common import backend


def prepare(load: Workload) -> tuple[Steps, str, str]:
    training = load.settings.training
    backend.take_process(training.threads)
    precision = backend.use_precision(training.precision)
    from reproduce.models.steps import scoring_step, training_step
    from reproduce.training.wiring import loss_of, optimizer_of, wire

    model = wire(load.settings.model, load.words)
    optimiser = optimizer_of(load.settings, model)
    train = training_step(model, optimiser, loss_of(load.settings), precision, training.xla)
    steps: Steps = {
        "train": lambda batch: train([batch], training.learning_rate),
        "infer": scoring_step(model, ["scores"], precision),
    }
    return steps, backend.device(), precision
