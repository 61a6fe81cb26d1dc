"""Pretrained models that are small enough for a test, with weights that no library draws."""

import numpy as np
import pytest

_PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "name", "thing", "holds", "."]
_PIECES += [f"##{digit}" for digit in range(10)]


def _drawn(shapes, scale):
    draw = np.random.RandomState(0)
    return [scale * draw.standard_normal(shape).astype("float32") for shape in shapes]


def encoder(folder):
    """A keras-hub BERT, so short that each document takes several segments."""
    keras_hub = pytest.importorskip("keras_hub")
    bert = keras_hub.models.BertBackbone(len(_PIECES), 1, 2, 8, 16, 0.0, 16)
    bert.set_weights(_drawn([weight.shape for weight in bert.weights], 0.5))
    bert.save_to_preset(str(folder))
    keras_hub.tokenizers.BertTokenizer(_PIECES, lowercase=True).save_to_preset(str(folder))
    return str(folder)


def causal(folder, words, context):
    transformers = pytest.importorskip("transformers")
    sizes = {"n_embd": 8, "n_layer": 2, "n_head": 2, "n_positions": context}
    config = transformers.GPT2Config(vocab_size=len(_PIECES) + len(words), **sizes)
    _save(folder, transformers.GPT2LMHeadModel(config), words)


def masked(folder, words, context):
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    sizes |= {"intermediate_size": 16, "max_position_embeddings": context}
    config = transformers.BertConfig(vocab_size=len(_PIECES) + len(words), **sizes)
    _save(folder, transformers.BertForMaskedLM(config), words)


def _save(folder, network, words):
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    weights = [weight for _, weight in sorted(network.named_parameters())]
    for weight, values in zip(weights, _drawn([w.shape for w in weights], 0.5), strict=True):
        weight.data = torch.from_numpy(values)
    network.save_pretrained(folder)
    pieces = {word: at for at, word in enumerate([*_PIECES, *words])}
    transformers.BertTokenizer(pieces).save_pretrained(folder)
