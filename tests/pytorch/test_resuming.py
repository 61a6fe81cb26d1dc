import signal

import keras
import pytest

import reproduce

pytestmark = [pytest.mark.torch, pytest.mark.gpu]


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(here):
    settings = {"profile": "smoke", "training.max_steps": 8, "training.restarts": 1}
    settings |= {"model.encoder.dropout": 0.5, "dataset.splits.valid.sample": 10}
    whole = reproduce.train(
        settings=settings | {"runs_dir": "whole", "results_dir": "whole/results"}
    )
    stopping = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda step, logs: step == 2 and signal.raise_signal(signal.SIGINT)
    )
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            reproduce.train(settings=settings, callbacks=[stopping])
    resumed = reproduce.train(settings=settings)
    assert [point.loss for point in resumed.info.curve] == [
        point.loss for point in whole.info.curve
    ]
    assert resumed.info.weights == whole.info.weights
