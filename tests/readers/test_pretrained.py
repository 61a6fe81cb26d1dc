"""Tiny language models with random weights, against plain passes over whole texts."""

import json
from dataclasses import replace

import numpy as np
import pytest

from reproduce import InputError, Question, load_run
from reproduce.common import backend
from reproduce.datasets.text import treebank
from reproduce.datasets.text.detokenise import detokenise
from tests.helpers import cells, made_up, read_json, write, write_questions

torch, transformers = map(pytest.importorskip, ("torch", "transformers"))

WORDS = """[PAD] [UNK] [CLS] [SEP] [MASK] [ ] mask . , ada bo robin morgan met left rang ##na ##bel
小 猫 鱼 吃 。"""
ASKED = Question(
    ["Adana", "met", "Bo", ".", "Bobelna", "rang", "."],
    ["XXXXX", "left", ",", "Bo", "rang", "."],
    "Adana",
    ["Adana", "Bo", "Bobelna"],
)


def saved(folder, kind, config):
    torch.manual_seed(0)
    tokeniser = transformers.BertTokenizer({word: at for at, word in enumerate(WORDS.split())})
    network = kind(config).eval()
    network.save_pretrained(folder), tokeniser.save_pretrained(folder)
    return network, tokeniser


def gpt(folder="gpt", context=64):
    sizes = {"n_embd": 8, "n_layer": 2, "n_head": 2, "n_positions": context}
    config = transformers.GPT2Config(vocab_size=len(WORDS.split()), initializer_range=0.5, **sizes)
    return saved(folder, transformers.GPT2LMHeadModel, config)


def bert(kind="BertForMaskedLM", context=64):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(WORDS.split()),
        max_position_embeddings=context,
        initializer_range=0.5,
        **sizes,
    )
    return saved("bert", getattr(transformers, kind), config)


def logs(network, ids):
    with torch.no_grad():
        return network(torch.tensor([ids])).logits[0].log_softmax(-1).numpy()


def assert_scores(folder, question, expected):
    (found,) = load_run(folder).predict([question])
    total = np.logaddexp.reduce([*expected.values()])
    assert found.scores == pytest.approx(
        {w: np.exp(s - total) for w, s in expected.items()}, rel=1e-3
    )


@pytest.mark.parametrize(
    "text",
    [
        "\"Don't go,\" said Mr. Brown (the cat's owner). 'Why not?' she said--and left; it's 5.30!",
        "The boys' mother wasn't there... \"He said 'no.'\"",
    ],
)
def test_detokenising_undoes_tokenising(text):
    assert detokenise(treebank.tokenise(text)) == text


def test_chinese_is_joined_without_spaces():
    assert detokenise(["小猫", "说", "：", "“", "OK", "”", "。"]) == "小猫说：“OK”。"


@pytest.mark.parametrize("context", [64, 14])
def test_a_causal_model_scores_as_a_pass_over_each_filled_text_does(context):
    network, tokeniser = gpt(context=context)
    texts = {
        w: tokeniser(f"Adana met Bo. Bobelna rang. {w} left, Bo rang.").input_ids
        for w in ASKED.candidates
    }
    cut = max(0, max(map(len, texts.values())) - context)
    expected = {
        word: logs(network, ids[cut:])[range(len(ids) - cut - 1), ids[cut + 1 :]].sum()
        for word, ids in texts.items()
    }
    assert_scores("gpt", ASKED, expected)


def test_a_causal_model_reads_the_document_once(monkeypatch):
    gpt()
    shapes, forward = [], transformers.GPT2Model.forward

    def noted(self, ids, **more):
        shapes.append(tuple(ids.shape))
        return forward(self, ids, **more)

    monkeypatch.setattr(transformers.GPT2Model, "forward", noted)
    load_run("gpt").predict([ASKED])
    assert [rows for rows, _ in shapes] == [1, 3] and shapes[0][1] == 10


def test_a_masked_model_gives_long_candidates_stand_ins_of_one_piece():
    network, tokeniser = bert()
    ids = tokeniser("Robin met Bo. Morgan rang. [MASK] left, Bo rang.").input_ids
    at_mask = logs(network, ids)[ids.index(tokeniser.mask_token_id)]
    names = {"Adana": "robin", "Bo": "bo", "Bobelna": "morgan"}
    assert_scores("bert", ASKED, {w: at_mask[tokeniser.vocab[n]] for w, n in names.items()})


def test_a_name_that_the_passage_does_not_have_gets_no_stand_in():
    network, tokeniser = bert()
    one, two = (tokeniser(f"Bo met {masks}.").input_ids for masks in ("[MASK]", "[MASK][MASK]"))
    pieces = [tokeniser.vocab["ada"], tokeniser.vocab["##na"]]
    expected = {"Adana": logs(network, two)[[3, 4], pieces].mean()}
    expected["Bo"] = logs(network, one)[3, tokeniser.vocab["bo"]]
    asked = Question(["Bo"], ["met", "XXXXX", "."], None, ["Adana", "Bo"])
    assert_scores("bert", asked, expected)


def test_only_names_get_stand_ins_and_a_blank_in_the_document_hides_no_query():
    network, tokeniser = bert()
    ids = tokeniser("adana met ___. [MASK] [MASK] left").input_ids
    first = ids.index(tokeniser.mask_token_id)
    two = logs(network, ids)[[first, first + 1], [tokeniser.vocab["ada"], tokeniser.vocab["##na"]]]
    one = logs(network, ids[:first] + ids[first + 1 :])[first, tokeniser.vocab["met"]]
    question = Question(["adana", "met", "XXXXX", "."], ["XXXXX", "left"], None, ["adana", "met"])
    assert_scores("bert", question, {"adana": two.mean(), "met": one})


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("Mamba", {"state_size": 4}),
        (
            "Lfm2",
            {
                "num_attention_heads": 2,
                "num_key_value_heads": 2,
                "layer_types": ["conv", "full_attention"],
            },
        ),
    ],
)
def test_models_with_convolution_or_state_space_layers(kind, sizes):
    sizes |= {"vocab_size": len(WORDS.split()), "hidden_size": 8, "num_hidden_layers": 2}
    config = getattr(transformers, f"{kind}Config")(initializer_range=0.5, **sizes)
    network, tokeniser = saved("other", getattr(transformers, f"{kind}ForCausalLM"), config)
    expected = {}
    for word in ASKED.candidates:
        ids = tokeniser(f"Adana met Bo. Bobelna rang. {word} left, Bo rang.").input_ids
        expected[word] = logs(network, ids)[range(len(ids) - 1), ids[1:]].sum()
    assert_scores("other", ASKED, expected)


@pytest.mark.parametrize("make", [gpt, bert])
def test_questions_that_are_cut_to_fit_are_counted(make, cli, here):
    make(context=16)
    short = Question(["Bo", "."], ["XXXXX", "left"], "Bo", ["Bo", "ada"])
    file = write_questions("q", [short, replace(short, document=["Bo"] * 30)])
    assert json.loads(cli("evaluate", make.__name__, file, "--json").out)["cut"] == 1
    command = ["train", "--train", file, "--valid", file, "model=gpt2"]
    folder = cli(*command, f"model.options.name={make.__name__}").out.splitlines()[-1]
    assert [one["cut"] for one in read_json(f"{folder}/record.json")["sets"].values()] == [1]


def test_without_candidates_a_word_gets_the_mean_over_its_masks_in_the_documents_blank():
    network, tokeniser = bert()

    def mean(word):
        ids = tokeniser(f"小猫吃鱼。{'[MASK]' * len(word)}吃").input_ids
        return logs(network, ids)[
            range(6, 6 + len(word)), [tokeniser.vocab[c] for c in word]
        ].mean()

    question = Question(["小猫", "吃", "鱼", "。", "XXXXX", "吃"], ["XXXXX", "吃"])
    assert_scores("bert", question, {word: mean(word) for word in ("小猫", "吃", "鱼", "。")})


def test_a_long_text_keeps_what_is_near_its_blank_and_a_typed_mask_stays_text():
    network, tokeniser = bert(context=9)
    question = Question(
        [*["rang"] * 99, "ada", "[MASK]", "bo"], ["XXXXX", "left"], None, ["ada", "bo"]
    )
    ids = [tokeniser.vocab[word] for word in "[CLS] ada [ mask ] bo [MASK] left [SEP]".split()]  # noqa: SIM905
    assert_scores(
        "bert", question, {w: logs(network, ids)[6, tokeniser.vocab[w]] for w in ("ada", "bo")}
    )


@pytest.mark.skipif(not backend.has_bfloat16(), reason="the CPU has no bfloat16")
@pytest.mark.parametrize("make", [gpt, bert])
def test_bfloat16_rounds_the_scores_by_little(make):
    make()
    (exact,) = load_run(make.__name__).predict([ASKED])
    (rounded,) = load_run(make.__name__, precision="bfloat16").predict([ASKED])
    assert rounded.scores != exact.scores
    assert rounded.scores == pytest.approx(exact.scores, abs=0.02)


def test_without_bfloat16_in_the_cpu_auto_is_float32_and_bfloat16_is_refused(monkeypatch):
    bert()
    monkeypatch.setattr(backend, "has_bfloat16", lambda: False)
    assert load_run("bert", precision="auto").predict([ASKED]) == load_run("bert").predict([ASKED])
    with pytest.raises(InputError, match="AVX-512 BF16"):
        load_run("bert", precision="bfloat16").predict([ASKED])
    with pytest.raises(InputError, match="Did you mean 'bfloat16'"):
        load_run("bert", precision="bf16")


def test_a_run_records_its_precision_and_answers_in_it(cli, here):
    bert()
    command = ["train", "profile=smoke", "model=bert", "model.options.name=bert"]
    folder = cli(*command, "dataset.splits.valid.sample=2").out.splitlines()[-1]
    precision = read_json(f"{folder}/record.json")["precision"]
    assert precision == ("bfloat16" if backend.has_bfloat16() else "float32")
    assert load_run(folder).predict([ASKED]) == load_run("bert", precision="auto").predict([ASKED])


def test_a_model_that_cannot_predict_words_is_refused():
    bert("BertModel")
    with pytest.raises(InputError, match="has no weights for cls"):
        load_run("bert").predict([ASKED])


def test_offline_a_name_is_looked_up_in_the_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    write_questions("q.jsonl", [ASKED])
    refused = cli("evaluate", "hf://someone/tiny", "q.jsonl")
    assert refused.status == 2 and "hf://someone/tiny is not in Hugging Face's cache" in refused.err
    write("hub/models--someone--tiny/refs/main", "abc")
    gpt("hub/models--someone--tiny/snapshots/abc"), gpt()
    found = json.loads(cli("compare", "hf://someone/tiny", "gpt", "q.jsonl", "--json").out)
    assert [one["system"] for one in found["systems"]] == ["hf://someone/tiny", "gpt"]
    assert found["differences"][0]["difference"] == 0


def test_the_setting_offline_overrules_the_variable(cli, here, monkeypatch):
    from reproduce.readers.language_models import loading

    gpt()
    asked, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda name, _: asked.append(name) or load("gpt"))
    command = ["train", "profile=smoke", "model=gpt2", "model.options.name=hf://someone/tiny"]
    done = cli(*command, "dataset.splits.valid.sample=2", "offline=false")
    assert done.status == 0 and asked == ["someone/tiny"]


def test_a_table_labels_a_sample_and_a_run_knows_its_model(cli, here):
    gpt()
    given = ["model=gpt2", "model.options.name=gpt", "dataset.splits.valid.sample=7"]
    columns = {"valid": {"label": "Valid", "dataset": "cbt_ne", "split": "valid"}}
    table = {
        "title": "Mine",
        "columns": columns,
        "rows": {"gpt": {"label": "G", "overrides": given}},
    }
    write("own/table/mine.yaml", repr(table))
    done = cli("mine", "profile=smoke", "--config-dir", "own")
    assert done.status == 0, done.err
    cell = cells("results/smoke/mine.json")["gpt", "valid"]
    assert (cell["n"], cell["ran"]) == (7, "gpt, no training, on a sample of 7 questions")
    assert "on a sample of 7 questions" in done.out
    run = f"runs/{cell['runs'][0]}"
    assert load_run(run).predict(made_up(1))[0].answer
    write("gpt/notes.txt", "changed")
    with pytest.raises(InputError, match="does not hold this run's model"):
        load_run(run).predict(made_up(1))


def test_scoring_resumes_and_a_larger_sample_holds_a_smaller_one(cli, here, monkeypatch):
    from reproduce.readers.language_models import causal

    gpt()
    asked, score = [], causal.score
    monkeypatch.setattr(causal, "score", lambda *given: asked.append(1) or score(*given))
    command = ["train", "profile=smoke", "dataset=cbt_ne", "model=gpt2", "model.options.name=gpt"]
    folder = cli(*command, "dataset.splits.valid.sample=5").out.splitlines()[-1]
    with open(f"{folder}/answered.jsonl", "a") as file:
        file.write('\n{"cut sh')
    resumed = cli(*command, "dataset.splits.valid.sample=8").out
    assert len(asked) == 8
    assert cli(*command, "dataset.splits.valid.sample=8", "force=true").out == resumed
    assert len(asked) > 8 + 7
