import json
import shutil
from pathlib import Path

import keras
import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import reproduce
from reproduce import InputError, Question
from reproduce.common import backend
from reproduce.datasets.features.word_pieces import together
from reproduce.models.bert import backbones_in
from reproduce.readers.bert_inputs import BertInputs
from tests import tiny_models
from tests.helpers import made_up, write, write_questions

keras_hub = pytest.importorskip("keras_hub")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_models.encoder(tmp_path_factory.mktemp("bert"))


def test_the_blank_is_the_mask_and_states_are_cached(tiny):
    document, query = ["name11", "holds", "thing2", "."] * 4, ["XXXXX", "holds", "é!"]
    bert = BertInputs(tiny, None, Path("cache"))
    assert bert.apart([query])["token_ids"][0, :3].tolist() == [2, 4, 7]
    assert len(bert.apart([document])["token_ids"]) == 2
    states = bert.states(document)
    assert states.shape == (16, 8)
    for path in Path("cache/bert").iterdir():
        np.save(path, 2 * np.load(path))
    np.testing.assert_array_equal(bert.states(document), 2 * states)


def test_a_folders_contents_name_the_run_and_its_path_does_not(tiny, cli):
    def run_id(folder):
        own = ["model=mcr2_bert", f"model.encoder.preset={folder}", "dry_run=true"]
        return cli("train", "profile=smoke", "dataset=cbt_ne", *own).out.splitlines()[2].split()[0]

    assert run_id(shutil.copytree(tiny, "moved")) == run_id(tiny)
    keras_hub.models.BertBackbone(19, 1, 2, 8, 16, 0.0, 16).save_to_preset("moved")
    assert run_id("moved") != run_id(tiny)


@pytest.mark.slow
@pytest.mark.parametrize("fine_tune", ["true", "false"])
def test_a_bert_reader_trains_and_predicts(fine_tune, tiny, cli, here):
    own = [f"model.encoder.preset={tiny}", f"model.encoder.fine_tune={fine_tune}"]
    done = cli("train", "profile=smoke", "dataset=cbt_ne", "model=mcr2_bert", *own)
    assert done.status == 0, done.err
    folder, file = done.out.splitlines()[-1], write_questions("q", made_up(3, candidates=True))
    assert "--vectors" in cli("predict", folder, file).err  # a run cannot choose what is loaded
    for line in cli("predict", folder, file, "--vectors", tiny).out.splitlines() or [""]:
        assert sum(json.loads(line)["scores"].values()) == pytest.approx(1)
    from reproduce import load_run

    original = keras_hub.models.BertBackbone.from_preset(tiny).token_embedding.embeddings.numpy()
    inside = [w for w in load_run(folder).model.weights if "token_embedding" in w.path]
    assert [bool((w.numpy() != original).any()) for w in inside] == [True] * (fine_tune == "true")


@pytest.mark.slow
def test_offline_a_name_is_looked_up_in_the_cache(tiny, cli, here, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    command = ["train", "profile=smoke", "dataset=cbt_ne", "model=mcr2_bert"]
    command += ["model.encoder.preset=hf://maker/tiny", "model.encoder.fine_tune=false"]
    assert "not in Hugging Face's cache" in cli(*command).err
    cached = tmp_path / "models--maker--tiny"
    shutil.copytree(tiny, cached / "snapshots" / "abc")
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("abc")
    done = cli(*command)
    assert done.status == 0, done.err


LENGTHS = st.lists(st.integers(1, 3), min_size=1, max_size=30)


@given(st.lists(st.tuples(LENGTHS, LENGTHS, st.integers(0, 29)), min_size=1, max_size=3))
def test_read_together_every_segment_has_the_blank_and_each_word_is_found(shapes):
    documents = [[[100 + at] * n for at, n in enumerate(lengths)] for lengths, _, _ in shapes]
    queries = [[[200 + at] * n for at, n in enumerate(lengths)] for _, lengths, _ in shapes]
    blanks = [blank % len(lengths) for _, lengths, blank in shapes]
    batch = together(documents, queries, blanks, (1, 2), 24)
    ids = batch["token_ids"]
    assert ids.shape[1] <= 24 and ((ids != 0) == batch["padding_mask"]).all()
    for row, (document, query, blank) in enumerate(zip(documents, queries, blanks, strict=True)):
        places = batch["document_places"][row, : len(document)]
        assert ids.flat[places].tolist() == [pieces[0] for pieces in document]
        assert all(200 + blank in segment for segment in ids[places // ids.shape[1]])
        found = ids.flat[batch["query_places"][row, : len(query)]].tolist()
        assert found[blank] == 200 + blank
        fits = sum(map(len, query)) <= 11
        assert all(one == 200 + at or (one == 1 and not fits) for at, one in enumerate(found))


def from_the_hub(name, *files):
    """Its architecture and tokeniser, with one small layer of random weights."""
    torch, transformers, hub = map(
        pytest.importorskip, ("torch", "transformers", "huggingface_hub")
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        for file in ("config.json", "tokenizer_config.json", *files):
            try:
                write(f"model/{file}", Path(hub.hf_hub_download(name, file)).read_bytes())
            except OSError:
                pytest.skip(f"{name} cannot be had")
    config = transformers.AutoConfig.from_pretrained("model")
    config.hidden_size, config.num_hidden_layers, config.num_attention_heads = 8, 1, 2
    config.intermediate_size = config.hidden_dim = 16
    config.initializer_range = 0.5
    torch.manual_seed(0)
    network = transformers.AutoModelForPreTraining.from_config(config).eval()
    if config.model_type == "roberta":  # keras-hub leaves this out, as it is zero in RoBERTa
        network.base_model.embeddings.token_type_embeddings.weight.data.zero_()
    network.save_pretrained("model")
    return network.base_model, transformers.AutoTokenizer.from_pretrained("model")


# Marks that touch, as in `."`, are one of RoBERTa's pieces, and two of our words.
ENGLISH = 'Then Bob met Tobinson, who said "come" to him.', "Later ___ left.", "Bob", "Tobinson"
CHINESE = "小猫 看见 小鱼 。", "XXXXX 跑 了 。", "小猫", "小鱼"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "files", "text"),
    [
        ("FacebookAI/roberta-base", ["vocab.json", "merges.txt"], ENGLISH),
        ("distilbert/distilbert-base-uncased", ["vocab.txt"], ENGLISH),
        ("google-bert/bert-base-multilingual-cased", ["vocab.txt"], CHINESE),
    ],
)
def test_an_encoder_of_the_hub_scores_as_transformers_does(name, files, text):
    network, tokeniser = from_the_hub(name, *files)
    document, query, *candidates = text
    asked = Question(document, query, candidates[0], candidates)
    other = Question(f"{candidates[1]} . {candidates[0]}".split(), ["XXXXX"], candidates[0])
    still = {"training.learning_rate": 1e-12, "training.precision": "float32"}
    settings = still | {"model.encoder.preset": Path("model").absolute()}
    run = reproduce.train([asked] * 2, [other], model="roberta", settings=settings)

    written = f"{document} {query}".replace(" ", "" if text == CHINESE else " ")
    written = written.replace("___", "XXXXX").replace(" XXXXX", "XXXXX")
    pieces = tokeniser(written.replace("XXXXX", tokeniser.mask_token), return_tensors="pt")
    states = network(pieces.input_ids).last_hidden_state[0].detach().numpy()
    blank = states[pieces.input_ids[0].tolist().index(tokeniser.mask_token_id)]
    products = [states[pieces.char_to_token(written.index(one))] @ blank for one in candidates]
    weights = np.exp(np.array(products) / 8**0.5)
    expected = dict(zip(candidates, weights / weights.sum(), strict=True))
    assert run.predict([asked])[0].scores == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_fine_tuning_is_timed_beside_plain_pytorch(cli):
    from_the_hub("FacebookAI/roberta-base", "vocab.json", "merges.txt")
    preset = f"model.encoder.preset={Path('model').absolute()}"
    done = cli("benchmark", "model=roberta", "profile=smoke", preset, "--rounds", "1", "--json")
    assert done.status == 0, done.err
    rows = json.loads(done.out)["rows"]
    assert [row["task"] for row in rows] == ["train", "infer"]
    assert all(row["ours"] > 0 and row["speedup"] > 0 for row in rows)


def test_a_model_that_is_no_encoder_is_refused_with_the_kinds_that_are():
    write("decoder/config.json", json.dumps({"model_type": "t5"}))
    with pytest.raises(InputError, match=r"cannot be loaded as an encoder .* DistilBERT, RoBERTa"):
        reproduce.build_model("roberta", 0, {"model.encoder.preset": "decoder"})


@pytest.mark.slow
@pytest.mark.parametrize("head", ["attention_sum", "consensus", "attention_over_attention"])
def test_it_trains_under_any_head_and_each_run_starts_from_the_preset(head, tiny):
    settings = {"profile": "smoke", "model.encoder.preset": tiny, "training.learning_rate": 0.01}
    settings |= {"model/head": head}
    run = reproduce.train(model="roberta", settings=settings | {"dataset.splits.valid.sample": 4})
    original = reproduce.build_model("roberta", 0, settings).weights
    moved = {
        new.path
        for new, old in zip(run.model.weights, original, strict=True)
        if (new.numpy() != old.numpy()).any()
    }
    assert len(moved) > 10 and not any("token_embedding" in path for path in moved)


@pytest.mark.slow
def test_bfloat16_rounds_the_scores_by_little_and_leaves_the_file_in_float32(tiny):
    if not backend.has_bfloat16():
        pytest.skip("the CPU has no bfloat16")
    settings = {"profile": "smoke", "model.encoder.preset": tiny, "training.precision": "bfloat16"}
    run = reproduce.train(model="roberta", settings=settings | {"dataset.splits.valid.sample": 4})
    assert {layer.dtype_policy.name for layer in run.model._flatten_layers()} == {"float32"}
    exact, rounded = (
        reproduce.load_run(run.folder, tiny, precision=precision).predict(made_up(1))[0].scores
        for precision in ("float32", "bfloat16")
    )
    assert rounded != exact and rounded == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_faster_gelu_is_the_same_function_and_is_not_saved(precision):
    backbone = keras_hub.models.RobertaBackbone(9, 1, 2, 8, 16)
    model = keras.Model(backbone.input, backbone(backbone.input))
    dense = backbone.transformer_layers[0]._feedforward_intermediate_dense
    x = np.linspace(-6, 6, 101, dtype="float32")
    with backbones_in(model, precision):
        assert dense.activation is not keras.activations.gelu
        np.testing.assert_allclose(dense.activation(x), x * scipy.stats.norm.cdf(x), atol=1e-5)
    assert dense.activation is keras.activations.gelu
