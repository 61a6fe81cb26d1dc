"""A language model reads typed text as it was written: its scores are those of `transformers`."""

import json
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce import Question, load_run, read_questions
from tests.helpers import write

torch, transformers, tokenizers = map(pytest.importorskip, ("torch", "transformers", "tokenizers"))

WORDS = ["the", "dog", "Rome", "ran", "didn't", '"Go!"', "(a)", "well-fed", "it.", "Then", "5,000"]
SPECIAL = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>", "mask_token": "<mask>"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Each kind's run, network and tokeniser. The pieces keep every space and capital."""
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([" ".join(WORDS)] * 3, 290, special_tokens=[*SPECIAL.values()])
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, **SPECIAL)
    shared = {"vocab_size": len(tokeniser), "initializer_range": 0.5}
    torch.manual_seed(0)
    networks = {
        "causal": transformers.GPT2LMHeadModel(
            transformers.GPT2Config(n_embd=8, n_layer=1, n_head=2, **shared)
        ),
        "masked": transformers.BertForMaskedLM(
            transformers.BertConfig(
                hidden_size=8, num_hidden_layers=1, num_attention_heads=2, **shared
            )
        ),
    }
    found = {}
    for kind, network in networks.items():
        folder = tmp_path_factory.mktemp(kind)
        network.eval().save_pretrained(folder), tokeniser.save_pretrained(folder)
        found[kind] = load_run(folder), network, tokeniser
    return found


def logs(network, ids):
    with torch.no_grad():
        return network(torch.tensor([ids])).logits[0].log_softmax(-1).numpy()


def causal_score(network, tokeniser, before, word, after):
    ids = tokeniser(before + word + after).input_ids
    return logs(network, ids)[range(len(ids) - 1), ids[1:]].sum()


def masked_score(network, tokeniser, before, word, after):
    left, own, right = (tokeniser(text).input_ids for text in (before, word, after))
    found = logs(network, [*left, *[tokeniser.mask_token_id] * len(own), *right])
    return found[range(len(left), len(left) + len(own)), own].mean()


SENTENCE = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)


@pytest.mark.parametrize(("kind", "score"), [("causal", causal_score), ("masked", masked_score)])
@settings(max_examples=25)
@given(
    first=SENTENCE,
    last=SENTENCE,
    word=st.sampled_from([" {}", " un{}", " {}s"]),
    blank=st.sampled_from(["___", "[MASK]", "XXXXX"]),
    as_a_passage=st.booleans(),
)
def test_typed_text_is_scored_as_written(
    kind, score, models, first, last, word, blank, as_a_passage
):
    run, network, tokeniser = models[kind]
    document, opening, closing = f"Then,  {first}.", "It was", f", {last}.\nThe end."
    options, query = ["dog", "Ljubljana", "ran"], opening + word.format(blank) + closing
    asked = f"{document} {query}" if as_a_passage else Question(document, query)
    before = f"{document} {opening}"
    scores = [score(network, tokeniser, before, word.format(one), closing) for one in options]
    expected = np.exp(scores - np.logaddexp.reduce(scores))
    (found,) = run.predict([asked], options)
    assert found.scores == pytest.approx(dict(zip(options, expected, strict=True)), abs=1e-3)


def test_a_lone_sentence_is_answered_from_the_vocabulary(models):
    run, network, tokeniser = models["masked"]
    left, right = tokeniser("Then the").input_ids, tokeniser(" ran.").input_ids
    at_mask = logs(network, [*left, tokeniser.mask_token_id, *right])[len(left)]
    best = tokeniser.decode([at_mask.argmax()]).strip()
    (found,) = run.predict(["Then the ___ ran."])
    assert found.answer == best and found.scores[best] == pytest.approx(np.exp(at_mask.max()))


def test_lambada_is_scored_by_the_greedy_last_word(models, cli):
    _, network, tokeniser = models["causal"]
    network, start = deepcopy(network), "The dog ran. Then it saw"
    ids = tokeniser(f"{start} Zagreb, the end.", return_tensors="pt").input_ids
    optimiser = torch.optim.Adam(network.parameters(), 0.03)
    for _ in range(150):  # until it knows that text by heart
        optimiser.zero_grad()
        network(ids, labels=ids).loss.backward()
        optimiser.step()
    network.save_pretrained("taught"), tokeniser.save_pretrained("taught")
    run, path = load_run("taught"), write("lambada.txt", f"{start} Zagreb\n{start} dog\n")
    answers = [one.answer for one in run.predict(read_questions(path, format="lambada"))]
    assert answers == ["Zagreb", "Zagreb"]
    done = cli("evaluate", run.folder, path, "--format", "lambada")
    assert done.out.startswith("50.00%") and "count as wrong" not in done.err


def test_a_question_whose_tokens_are_replaced_loses_its_text():
    path = write("q.jsonl", json.dumps({"document": "Ada rang, once.", "query": "So ___ left."}))
    (question,) = read_questions(path)
    assert question.written[:2] == ("Ada rang, once. So ", " left.")
    assert replace(question, answer="Ada").written
    assert not replace(question, document=["Bo", "rang"]).written


def test_a_table_scores_a_file_as_evaluate_does_and_tells_it_from_another_order(models, cli, here):
    run, _, _ = models["causal"]
    passages = "The dog ran. Then ___ ran.", "Then ___ ran. The dog ran."
    scored = []
    for at, passage in enumerate(passages):
        row = {"passage": passage, "options": ["dog", "Rome"], "answer": "dog"}
        path = write(f"{at}.jsonl", json.dumps(row))
        own = ["--train", path, "--valid", path, "model=gpt2", f"model.options.name={run.folder}"]
        assert "1 to do" in cli("train", *own).err
        scored.append(run.accuracy(read_questions(path)))
    (listed,) = json.loads(cli("list", "--json").out)["runs"]
    assert [one["accuracy"] for one in listed["sets"]] == scored
