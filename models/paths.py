"""Which code computes a layer. The weights are the same on every path.

- TensorFlow on a CPU takes the tuned path, `fast_gru/`.
- PyTorch takes `pytorch/`, on any device.
- TensorFlow on a GPU, and JAX, take Keras's stock layers.
"""

import keras


def on_torch() -> bool:
    return bool(keras.backend.backend() == "torch")


def on_tensorflow() -> bool:
    return bool(keras.backend.backend() == "tensorflow")


def tuned_path_applies() -> bool:
    if not on_tensorflow():
        return False
    import tensorflow as tf

    return not tf.config.get_visible_devices("GPU")
