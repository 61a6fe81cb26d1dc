"""What must hold of each whole baseline, whatever its weights."""

from dataclasses import replace

import keras
import numpy as np
import pytest

from reproduce import Question
from reproduce.config.composer import Composer
from reproduce.datasets.batches import Batcher
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import in_memory
from reproduce.models.steps import training_step
from reproduce.training.wiring import loss_of
from tests.models.every_reader import adam, eager, prepared
from tests.models.tools import close, numpy_lstm, randomise, softmax


def outputs(model, batch):
    found = model({name: batch[name] for name in model.input})
    return {name: keras.ops.convert_to_numpy(value) for name, value in found.items()}


def scorer(name, *overrides):
    model, batcher = prepared(name, *overrides)
    randomise(model, 0.3)

    def scores(question):
        questions = QuestionSet(in_memory([question]), False)
        return eager(model, Batcher(questions, batcher._vocabulary, model.input).for_scoring([0]))[
            0
        ]

    return scores


def test_the_deep_lstm_reads_query_delimiter_and_document_whatever_the_padding():
    model, batcher = prepared("deep_lstm")
    randomise(model, 0.3)
    batch = batcher.for_scoring([0, 400, 401])
    found = np.exp(eager(model, batch))

    def weights(name):
        return model.get_layer(name).get_weights()

    table, blank = weights("embedding")
    words = np.where(batch["word_rows"][:, None] == 1, blank, table[batch["word_rows"]])
    for row in range(3):
        document, query = (
            words[batch[p][row, batch[f"{p}_mask"][row]]] for p in ("document", "query")
        )
        for marker, position in np.argwhere(batch["mentions"][row]):
            document[position] = weights("markers")[0][marker]
        x, ys = np.vstack([query, *weights("delimited"), document]), []
        for k in (1, 2):
            h = numpy_lstm(np.hstack([x, *ys]), *weights(f"lstm_{k}"))
            ys.append(h @ weights(f"y_{k}")[0] + weights(f"y_{k}")[1])
        count = batch["option_mask"][row].sum()
        close(found[row, :count], softmax(weights("marker_scores")[0][:count] @ np.hstack(ys)[-1]))


def test_memnn_sees_nothing_outside_its_windows():
    scores, words = scorer("memnn"), ["John", "holds", "thing1", ".", ".", ".", "left", "Mary"]
    question = Question(words, ["XXXXX", "holds", "thing1", "."], None, ["John", "Mary"])

    def changed(part, at):
        tokens = [*getattr(question, part)]
        return scores(replace(question, **{part: [*tokens[:at], "thing2", *tokens[at + 1 :]]}))

    for far, near in ((("document", 3), ("document", 2)), (("query", 3), ("query", 2))):
        close(changed(*far), scores(question))
        assert np.abs(changed(*near) - scores(question)).max() > 1e-3


@pytest.mark.parametrize("markers", ["appearance", "own"])
def test_renumbering_makes_stanford_blind_to_the_datas_numbers(markers):
    scores = scorer("stanford_ar", f"model.embedding.markers={markers}", "model.encoder.cell=gru")

    def chances(a, b, c):
        question = Question([a, "holds", b, ".", c, "left"], ["XXXXX", "holds", b], None, [a, b, c])
        return scores(question)[[sorted([a, b, c]).index(one) for one in (a, b, c)]]

    moved = chances("@entity1", "@entity2", "@entity3") - chances(
        "@entity7", "@entity3", "@entity1"
    )
    assert (np.abs(moved).max() < 1e-5) == (markers == "appearance")


def test_iaa_with_one_step_trains_neither_its_gates_nor_its_gru():
    model, batcher = prepared("iaa", "model.head.steps=1")
    layer = model.get_layer("alternating")
    parts = [layer.gru, *layer.gates[0], *layer.gates[1], layer.A_d]
    before = [part.get_weights()[0] for part in parts]
    training_step(model, adam(model))([batcher.for_training(range(8), None)], 0.01)
    same = [(part.get_weights()[0] == old).all() for part, old in zip(parts, before, strict=True)]
    assert same == [True] * 5 + [False]


def test_epireader_with_a_silent_reasoner_gives_the_extractors_answer():
    model, batcher = prepared("epireader", "model.head.proposals=2")
    randomise(model, 0.3)
    out = model.get_layer("reasoner").out
    out.assign(np.zeros(out.shape))
    found = outputs(model, batcher.for_scoring(range(20)))
    assert (found["scores"].argmax(1) == found["extracted"].argmax(1)).all()
    assert ((np.exp(found["scores"]) > 0).sum(1) == 2).all()


def test_one_layer_of_ga_is_an_as_reader_that_asks_at_the_blank():
    words = ("model.embedding.size=16", "model.embedding.characters=0", "model.encoder.hidden=16")
    ga, batcher = prepared("ga", *words, "model.encoder.hops=0", "model.encoder.qe_comm=false")
    plain, _ = prepared("as_reader", "model.head._target_=reproduce.models.heads.at_blank")
    randomise(ga, 0.3)
    for name in ("embedding", "document_gru", "query_gru"):
        for ours, theirs in zip(
            *(sorted(m.get_layer(name).weights, key=lambda w: w.path) for m in (plain, ga)),
            strict=True,
        ):
            ours.assign(theirs)
    batch = batcher.for_scoring([0, 400])
    close(np.exp(eager(ga, batch)), softmax(eager(plain, batch)))


def test_attsum_feats_forecasts_see_neither_their_name_nor_any_later_word():
    model, batcher = prepared("attsum_feat_l1", "model.head.order=true")
    randomise(model, 0.3)
    batch = batcher.for_scoring([0]) | dict.fromkeys(
        ("repeat_places", "order_places"), np.full((1, 4), 5, "int32")
    )

    def changed_from(at):
        words = batch["document"].copy()
        words[0, at:] = batch["query"][0, 0]
        found = outputs(model, batch | {"document": words, "story_names": 0 * batch["story_names"]})
        return np.r_[found["repeat"][0, 0, :5], found["order"][0, 0]]

    close(changed_from(5), changed_from(999))
    assert np.abs(changed_from(4) - changed_from(999)).max() > 1e-3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "term"), [("attsum_feat_l1", "repeats"), ("attsum_feat_l2", "order")]
)
def test_attsum_feat_with_no_weight_on_its_further_loss_trains_as_without_it(name, term):
    def costs(name, *overrides):
        model, batcher = prepared(name, "model.encoder.dropout=0")
        loss = loss_of(Composer().settings([f"model={name}", *overrides]))
        train = training_step(model, adam(model), loss)
        return np.array([train([batcher.for_training(range(8), None)], 0.01) for _ in range(3)])

    close(costs(name, f"model.loss.{term}.weight=0"), costs("attsum_feat"))
