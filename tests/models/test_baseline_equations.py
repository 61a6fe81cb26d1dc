"""Each baseline's layers on a padded batch, against its equations on one question in NumPy."""

import numpy as np
import pytest
from keras import ops

from reproduce.datasets.features.rows import FIRST_WORD_ROW
from reproduce.models.baselines import (
    attentive,
    attsum_feat,
    epireader,
    fine_grained,
    iaa,
    language_model,
    memnn,
    nse,
    stanford,
)
from reproduce.models.embedding import CharacterBiGRU
from reproduce.models.markers import MarkerScores
from reproduce.models.tools import NEVER
from tests.models.tools import (
    D_REAL,
    Q_REAL,
    ROWS,
    D,
    Q,
    call,
    close,
    normal,
    numpy_gru,
    numpy_lstm,
    numpy_lstm_step,
    padded,
    run,
    sigmoid,
    softmax,
    values,
)
from tests.randomness import RNG

BLANKS = np.array([1, 0, 0], "int32")
# Three options. The last question has one, and the second one that is never mentioned.
MENTIONS = np.array([[0, 1, -1, 2, 0, -1, 1], [1, -1, 0, *[-1] * 4], [0, *[-1] * 6]])
MENTIONS = MENTIONS[:, None, :] == np.arange(3)[None, :, None]


def term(function, outputs, batch):
    outputs, batch = ({k: ops.convert_to_tensor(v) for k, v in d.items()} for d in (outputs, batch))
    return ops.convert_to_numpy(function(outputs, batch))


def dense(layer, x):
    kernel, bias = layer.get_weights()
    return x @ kernel + bias


def test_the_marker_head_chooses_among_the_documents_markers():
    layer, numbers = MarkerScores(), np.array([[7, 0, 3]] * 3, "int32")
    found = np.exp(call(layer, Q[:, 0], numbers, MENTIONS))
    for row, present in enumerate((3, 2, 1)):
        expected = softmax(layer.get_weights()[0][[7, 0, 3][:present]] @ Q[row, 0])
        close(found[row], np.pad(expected, (0, 3 - present)))


def test_attentive_and_with_no_w_the_uniform_reader():
    layer = attentive.AdditiveAttention()
    logs, r = call(layer, D, Q[:, 0], D_REAL)
    A, B, w = values(layer, "A", "B", "w")
    layer.w.assign(0 * w)
    _, uniform = run(layer, D, Q[:, 0], D_REAL)
    for row, d, q in ROWS:
        s = softmax(np.tanh(d @ A + q[0] @ B) @ w[:, 0])
        close(np.exp(logs[row]), padded(s))
        close(r[row], s @ d)
        close(uniform[row], d.mean(0))


def test_impatient_and_with_no_recurrence_the_last_query_token_alone():
    layer = attentive.ImpatientAttention(scale=0.5)
    _, found = call(layer, D, Q, D_REAL, Q_REAL)
    A, B, w, R, U, first = values(layer, "A", "B", "w", "R", "U", "first")
    layer.R.assign(0 * R), layer.U.assign(0 * U)
    R, U = R / 2, U / 2
    _, forgetful = run(layer, D, Q, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        r = first
        for token in q:
            r = softmax(np.tanh(d @ A + r @ R + token @ B) @ w[:, 0]) @ d + np.tanh(r @ U)
        close(found[row], r)
        close(forgetful[row], softmax(np.tanh(d @ A + q[-1] @ B) @ w[:, 0]) @ d)


def test_stanford_and_with_the_identity_the_as_reader():
    layer = stanford.BilinearAttention()
    _, g = call(layer, D, Q[:, 0], D_REAL)
    (W,) = layer.get_weights()
    layer.W.assign(np.eye(6))
    plain, _ = run(layer, D, Q[:, 0], D_REAL)
    for row, d, q in ROWS:
        close(g[row], softmax(q[0] @ W @ d.T) @ d)
        close(np.exp(plain[row]), padded(softmax(d @ q[0])))


def test_the_language_model_scores_as_a_pass_over_each_whole_text_does():
    table, rows = normal(5, 6), np.array([3, 1, 2, 9, 0], "int32")
    stretch = before = np.array([[1, 2, 3, 1], [4, 0, 0, 0]], "int32")
    endings = np.array([[[2, 1, 3], [5, 1, 3]], [[3, 0, 0], [1, 0, 0]]], "int32")
    lstm, output = language_model.Continuations(4), language_model.NextWords(4, others=7)
    states = call(lstm, table, stretch, before, endings)
    learned, scores = call(output, *states, stretch, endings, rows, np.ones((2, 2, 1), bool))

    def likelihood(*parts):
        words = np.array([token - 1 for part in parts for token in part if token])
        logs = np.log(softmax(dense(output, numpy_lstm(table[words], *lstm.get_weights()))))
        logs[:, 0] -= np.log(7)
        return logs[np.arange(len(words) - 1), np.array([3, 1, 2, 0, 0])[words[1:]]].sum()

    for row in range(2):
        close(learned[row], likelihood(stretch[row]))
        wholes = np.array([likelihood(before[row], ending) for ending in endings[row]])
        close(np.exp(scores[row]), softmax(wholes))


def test_an_untrained_language_model_follows_zipfs_law():
    layer = language_model.NextWords(1000, others=1)
    layer.build((None, None, 4))
    shares = softmax(layer.b.numpy())
    by_rank = shares[FIRST_WORD_ROW:]
    close(by_rank[[8, 98]] / by_rank[[18, 198]], [2, 2])
    assert 0.01 < shares[0] < 0.1 and shares[1:FIRST_WORD_ROW].max() < by_rank.min()


def test_memnn():
    vectors, layer = normal(3, 7, 10), memnn.MemoryAttention()
    windows = run(memnn.Windows(), vectors, D_REAL)
    logs = call(layer, windows, Q[:, 0, :2], MENTIONS)
    for row, d, q in ROWS:
        tables = np.pad(vectors[row, : len(d)], ((2, 2), (0, 0))).reshape(-1, 5, 2)
        places = np.flatnonzero(MENTIONS[row].any(0))
        c = np.array([sum(tables[at + j, j] for j in range(5)) for at in places])
        t = np.arange(1, len(c) + 1) / len(c)
        close(np.exp(logs[row, places]), softmax(c @ q[0, :2] + layer.get_weights()[0] * t))


def test_memnn_learns_only_where_a_rivals_memory_is_ahead():
    scores = np.array([[1, 3, NEVER, 0, 2, NEVER, -1]] * 2, "float32")
    batch = {"mentions": MENTIONS[[0, 0]], "answer": np.array([0, 1], "int32")}
    found = term(memnn.self_supervision, {"attention": scores}, batch)
    close(found, [-np.log(softmax(np.array([2, 3, 0, -1]))[0]), 0])


@pytest.mark.parametrize("steps", [1, 3])
def test_iaa(steps):
    layer = iaa.AlternatingAttention(steps, 0.5)
    logs = call(layer, D, Q, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        s = np.zeros(6)
        for _ in range(steps):
            asked = softmax(q @ dense(layer.A_q, s)) @ q
            alpha = softmax(d @ dense(layer.A_d, np.r_[s, asked]))
            seen = np.r_[s, asked, alpha @ d, asked * (alpha @ d)]
            r_q, r_d = (sigmoid(dense(b, dense(a, seen).clip(0))) for a, b in layer.gates)
            (s,) = numpy_gru([np.r_[r_q * asked, r_d * (alpha @ d)]], *layer.gru.get_weights(), s)
        close(np.exp(logs[row]), padded(alpha))


def test_iaa_with_no_query_attention_reads_the_querys_mean():
    layer = iaa.AlternatingAttention(1, 0.0)
    call(layer, D, Q, D_REAL, Q_REAL)
    layer.A_q.set_weights([0 * weight for weight in layer.A_q.get_weights()])
    logs = run(layer, D, Q, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        close(np.exp(logs[row]), padded(softmax(d @ dense(layer.A_d, np.r_[[0] * 6, q.mean(0)]))))


def numpy_nse(layer, d, memory, held=False):
    """Each step's attention, and its chance of being the last."""
    read = write = (np.zeros(6),) * 2
    found, asked, attentions, halts = d[0], memory[0], [], []
    for _ in range(layer.steps):
        read = numpy_lstm_step(np.r_[asked, found], read, *layer.read.get_weights())
        asked = softmax(memory @ read[0]) @ memory
        attentions.append(softmax(d @ asked))
        found, z = attentions[-1] @ d, sigmoid(memory @ read[0])[:, None]
        if layer.steps > 1:
            x = dense(layer.compose, np.r_[asked, found, read[0]]).clip(0)
            write = numpy_lstm_step(x, write, *layer.write.get_weights())
        g = 0 if layer.adaptive else 1 if held else sigmoid(memory @ write[0])[:, None]
        memory = (1 - g) * (z * memory + (1 - z) * found) + g * memory
        halts.append(
            sigmoid(write[0] @ layer.o.numpy()[:, 0])
            if getattr(layer, "o", None) is not None
            else 0
        )
    halts[-1] = 1
    return np.array(attentions), halts * np.cumprod([1, *(1 - np.array(halts[:-1]))])


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize("steps", [1, 4])
def test_nse(steps, adaptive):
    layer = nse.HypothesisTesting(steps, adaptive)
    found = np.exp(call(layer, D, Q, D[:, 0], Q[:, 0], D_REAL, Q_REAL))
    close(found.sum(1), [1, 1, 1])
    for row, d, q in ROWS:
        attentions, chances = numpy_nse(layer, d, q)
        close(found[row], padded(chances @ attentions))


def test_nse_with_an_open_gate_never_changes_its_memory():
    layer, memory = nse.HypothesisTesting(4, False), 10 + np.abs(Q)
    call(layer, D / 20, memory, D[:, 0] / 20, memory[:, 0], D_REAL, Q_REAL)
    kernel, recurrent, bias = layer.write.get_weights()
    layer.write.set_weights([0 * kernel, 0 * recurrent, 0 * bias + 9])  # so w > 0, and g = 1
    found = np.exp(run(layer, D / 20, memory, D[:, 0] / 20, memory[:, 0], D_REAL, Q_REAL))
    attentions, _ = numpy_nse(layer, D[1, :3] / 20, memory[1], held=True)
    close(found[1], padded(attentions[-1]))


def test_epireaders_reasoner():
    layer, sentences = epireader.Reasoner(2, 3, 0.1), np.array([[0, 0, 0, 1, 2, 2, 2]] * 3, "int32")
    found = call(layer, D, Q, D_REAL, Q_REAL, sentences, BLANKS, MENTIONS)
    names = ("for_words", "for_matches", "for_hypothesis", "R", "out", "biases")
    words, matches, hypothesis, R, out, biases = values(layer, *names)

    def convolved(x, kernel, bias):
        x, taps = np.pad(x, ((1, 1), (0, 0))), np.split(kernel, 3, axis=1)
        each = [sum(x[at + j] @ taps[j] for j in range(3)) for at in range(len(x) - 2)]
        return (np.array(each) + bias).clip(0).max(0)

    for row, d, q in ROWS:
        for k in np.flatnonzero(MENTIONS[row].any(1)):
            word, filled = D[row, MENTIONS[row, k]].mean(0), q.copy()
            filled[BLANKS[row]] = word
            b = convolved(filled, hypothesis, biases[1])
            tokens, numbers = np.c_[d, d @ word, (d @ q.T).max(1)], sentences[row, : len(d)]
            kernel = np.r_[words, matches]
            each = (convolved(tokens[numbers == i], kernel, biases[0]) for i in sorted({*numbers}))
            x = [np.r_[a @ R @ b, a, b] for a in each]
            last = numpy_gru(x, *layer.gru.get_weights(), np.zeros(3))[-1]
            close(found[row, k], last @ out[:, 0], 1e-4)
    assert len(layer.losses) == 7  # each matrix has its penalty


def test_epireader_reranks_the_proposals_and_forces_the_answer_in_the_loss_alone():
    p, y = np.array([[0.1, 0.4, 0.2, 0.3]] * 2, "float32"), normal(1, 4).repeat(2, 0) / 9
    scores, combined, proposed = run(epireader.Rerank(3), np.log(p), y)
    close(np.exp(scores[0]), np.r_[0, softmax((y + np.log(p))[0, 1:])])
    close(np.exp(run(epireader.Rerank(3), np.log(p), 0 * y)[0][0]), np.r_[0, p[0, 1:] / 0.9])
    outputs = {"extracted": np.log(p), "combined": combined, "proposed": proposed}
    found = term(epireader.ranking, outputs, {"answer": np.array([2, 0], "int32")})
    for row, kept in enumerate(([2, 1, 3], [0, 1, 3])):
        pi = softmax(combined[row, kept])
        close(found[row], (0.04 - pi[0] + pi[1:]).clip(0).sum())


def test_gas_characters():
    layer, characters = CharacterBiGRU(3), np.array([[*range(1, 13)], [5, 6, *[0] * 10]], "int32")
    found, weights = call(layer, characters), layer.bigru.get_weights()
    for row, word in enumerate((range(1, 11), [5, 6])):
        x, zero = layer.embedding.get_weights()[0][word], np.zeros(25)
        ends = numpy_gru(x, *weights[:3], zero)[-1], numpy_gru(x[::-1], *weights[3:], zero)[-1]
        close(found[row], dense(layer.linear, np.concatenate(ends)), 1e-4)


def test_the_gate_between_word_and_spelling_can_shut_spelling_out():
    layer, spelled = fine_grained.WordOrSpelling(True), normal(3, 7, 6)
    tags, bins = RNG.integers(4, size=(3, 7, 2), dtype="int32"), RNG.integers(5, size=(3, 7))
    found = call(layer, D, spelled, tags, bins)
    v = np.dstack([np.eye(64)[tags[..., 0]], np.eye(4)[tags[..., 1]], np.eye(5)[bins]])
    g = sigmoid(dense(layer, np.dstack([v, D])))
    close(found, np.dstack([g * spelled + (1 - g) * D, v]))
    layer.b.assign(np.full(6, -99))
    close(run(layer, D, spelled, tags, bins)[..., :6], D)


def test_the_gate_between_document_and_query():
    layer, same = fine_grained.ElementwiseGate(True), RNG.random((3, 7, 4)) < 0.3
    found = call(layer, D, Q, same, Q_REAL)
    w, beta, w_query = values(layer, "w", "beta", "w_query")
    for row, d, q in ROWS:
        pairs = np.tanh(d[:, None] * q)
        weights = softmax(
            pairs @ w[:, 0] + beta * same[row, : len(d), : len(q)] + q @ w_query[:, 0]
        )
        close(found[row, : len(d)], np.einsum("ij,ijw->iw", weights, pairs))
    close(found[2, 0], np.tanh(D[2, 0] * Q[2, 0]))  # a query of one token


def test_attsum_feats_input():
    layer, cues = attsum_feat.Featured(), normal(3, 7, 6)
    names, tags = RNG.integers(3, size=(3, 7)), RNG.integers(4, size=(3, 7, 5))
    found = call(layer, D, names, tags, cues)
    markers, table, W = values(layer, "markers", "tags", "W")
    tables = np.split(table, np.cumsum([64, 4, 100, 100]))
    x = np.where(names[..., None] > 0, markers[names], D) + cues @ W
    close(found, np.tanh(x + sum(one[tags[..., at]] for at, one in enumerate(tables))))


def test_attsum_feat_asks_with_the_states_on_either_side_of_the_blank():
    document, query = normal(3, 7, 8), normal(3, 4, 8)
    logs = run(attsum_feat.AroundBlank(), document, query, BLANKS, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        whole = np.r_[document[row, : len(d)], query[row, : len(q)], np.zeros((1, 8))]
        at = len(d) + BLANKS[row]
        u = np.r_[whole[at - 1, 2:4], whole[at + 1, 6:]]
        close(np.exp(logs[row]), padded(softmax(whole[: len(d), [0, 1, 4, 5]] @ u)))


def test_attsum_feats_further_losses():
    names, ahead = np.array([[1, 0, 2, 1, 0, 1, 2]], "int32"), D[0, :, :3]
    places = {"repeat": [3, 5, 6, -1], "order": [0, 2, 3, -1]}
    batch = {f"{k}_places": np.array([v], "int32") for k, v in places.items()}
    layers = {name: attsum_feat.NameForecast(name == "repeat") for name in places}
    outputs = {k: call(layer, D[:1], batch[f"{k}_places"]) for k, layer in layers.items()}
    batch["story_names"], (A,) = names, layers["repeat"].get_weights()
    shares = [
        softmax(ahead[t - 1] @ A @ ahead[:t].T)[names[0, :t] == names[0, t]].sum()
        for t in (3, 5, 6)
    ]
    close(term(attsum_feat.repeated_name, outputs, batch), [-np.log(shares).sum()])
    ranks = softmax(dense(layers["order"], np.array([0 * ahead[0], ahead[1], ahead[2]])))
    close(
        term(attsum_feat.name_order, outputs, batch), [-np.log(ranks[[0, 1, 2], [0, 1, 0]]).sum()]
    )
