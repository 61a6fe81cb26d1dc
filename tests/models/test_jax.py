"""The public layers in a user's own Keras model, on JAX."""

import pytest

from tests.helpers import passes_on

TRAINING = """
import keras
import numpy as np
from reproduce.models import attention, matching, relational
from reproduce.models.lstm import BiLSTM
from reproduce.models.recurrent import BiGRU

keras.utils.set_random_seed(1)
document, query = (keras.Input((length,), dtype="int32") for length in (6, 3))
mentions, blank = keras.Input((2, 6), dtype="bool"), keras.Input((), dtype="int32")
options = keras.Input((2,), dtype="bool")
masks = document > 0, query > 0
embedding = keras.layers.Embedding(9, 8)
d, q = BiGRU(4)(embedding(document), masks[0]), BiLSTM(4)(embedding(query), masks[1])
d = matching.GatedAttention()(d, q, masks[1]) + matching.MatchingGRU(4)(d, q, *masks)
d = keras.layers.Dense(8)(matching.SelfMatching()(d, masks[0]))
d = d + keras.layers.Dense(8)(matching.BidirectionalMatching()(d, q, *masks))
attentions = [
    attention.DotAttention()(d, q[:, 0], masks[0]),
    attention.ConsensusAttention()(d, q, *masks)[0],
    attention.AttentionOverAttention()(d, q, *masks)[0],
]
scores = [attention.AttentionSum()(one, mentions) for one in attentions]
scores.append(relational.RelationalReasoning(8)(d, q, blank, mentions, options)[0])
model = keras.Model([document, query, mentions, blank, options], scores)

# The answer is the option that is mentioned by the word 1.
draw = np.random.default_rng(0)
answers = draw.integers(2, size=64)
documents = draw.integers(2, 9, (64, 6)) * (np.arange(6) < 5)
documents[np.arange(64), 2 * answers] = 1
mentioned = np.tile(np.eye(6, dtype=bool)[[0, 2]], (64, 1, 1))
queries = draw.integers(1, 9, (64, 3))
given = [documents, queries, mentioned, np.zeros(64, int), np.ones((64, 2), bool)]
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(0.03), [loss] * 4)
model.fit(given, [answers] * 4, batch_size=64, epochs=60, verbose=0)
assert keras.backend.backend() == "jax"
for found in model.predict(given, batch_size=64, verbose=0):
    assert (found.argmax(1) == answers).mean() > 0.9
"""


@pytest.mark.slow
def test_they_train():
    passes_on("jax", TRAINING)
