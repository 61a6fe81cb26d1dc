"""Stock Keras layers and optimiser on TensorFlow, traced once."""

from collections.abc import Callable
from typing import Any

from reproduce.benchmark import plain
from reproduce.benchmark.contest import Steps
from reproduce.benchmark.plain import Tensor
from reproduce.benchmark.workload import Workload
from reproduce.common import backend


class StockLayers:
    def __init__(self) -> None:
        import keras

        self._stock = keras.layers
        self.made: dict[str, Any] = {}
        self.training = False

    def _once(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self.made:
            self.made[name] = make()
        return self.made[name]

    def embed(self, name: str, ids: Tensor, rows: int, width: int, frozen: bool) -> Tensor:
        return self._once(name, lambda: self._stock.Embedding(rows, width, trainable=not frozen))(
            ids
        )

    def bigru(self, name: str, x: Tensor, real: Tensor, units: int, state: Tensor) -> Tensor:
        stock = self._stock
        layer = self._once(
            name, lambda: stock.Bidirectional(stock.GRU(units, return_sequences=True))
        )
        first = None if state is None else [state[:, :units], state[:, units:]]
        return layer(x, initial_state=first, mask=real, training=self.training)

    def dense(self, name: str, x: Tensor, units: int) -> Tensor:
        return self._once(name, lambda: self._stock.Dense(units))(x)

    def dropout(self, name: str, x: Tensor, rate: float) -> Tensor:
        return self._once(name, lambda: self._stock.Dropout(rate))(x, training=self.training)


def prepare(load: Workload) -> tuple[Steps, str]:
    backend.choose_onednn(load.onednn)
    backend.import_quietly("tensorflow")
    import keras
    import tensorflow as tf

    layers, training = StockLayers(), load.settings.training
    reader = plain.Reader(keras.ops, layers, load.settings.model, load.words)
    first = plain.arrays(load.batches[0])
    reader.probabilities({name: tf.constant(array[:1]) for name, array in first.items()})
    weights = [weight for layer in layers.made.values() for weight in layer.trainable_weights]
    optimiser = keras.optimizers.Adam(training.learning_rate, global_clipnorm=training.clip_norm)
    optimiser.build(weights)
    specs = [{name: tf.TensorSpec([None] * a.ndim, a.dtype) for name, a in first.items()}]

    @tf.function(input_signature=specs)
    def train(x: Tensor) -> Tensor:
        layers.training = True
        with tf.GradientTape() as tape:
            loss = reader.loss(x)
        optimiser.apply(tape.gradient(loss, weights), weights)
        return loss

    @tf.function(input_signature=specs)
    def infer(x: Tensor) -> Tensor:
        layers.training = False
        return reader.probabilities(x)

    steps: Steps = {
        "train": lambda batch: float(train(plain.arrays(batch))),
        "infer": lambda batch: infer(plain.arrays(batch)).numpy(),
    }
    return steps, backend.device()
