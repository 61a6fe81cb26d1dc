import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from reproduce.readers.bert_inputs import BertInputs
from tests.helpers import made_up, write_questions

keras_hub = pytest.importorskip("keras_hub")
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "name", "thing", "holds", "."]
WORDS += [f"##{digit}" for digit in range(10)]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A BERT so short that each document takes several segments."""
    folder = str(tmp_path_factory.mktemp("bert"))
    keras_hub.models.BertBackbone(len(WORDS), 1, 2, 8, 16, 0.0, 16).save_to_preset(folder)
    keras_hub.tokenizers.BertTokenizer(WORDS, lowercase=True).save_to_preset(folder)
    return folder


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
    keras_hub.models.BertBackbone(len(WORDS), 1, 2, 8, 16, 0.0, 16).save_to_preset("moved")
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
