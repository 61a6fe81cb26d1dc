"""A SavedModel, run by the example on its own page, in a process without this package."""

import json
import re
import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import pytest

from reproduce import Question, load_run, train
from reproduce.models.recurrent import BiGRU
from tests.helpers import need_package, run, run_of, starting_with, write
from tests.models.tools import close, mask_of, normal

pytestmark = pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="TensorFlow")
ASKED = Question(
    ["name1", "holds", "Zither", ".", "name2", "holds", "qqzzx", ".", "Zither", "Tom", "."],
    ["XXXXX", "holds", "Zither"],
    candidates=["name1", "name2", "Zither", "Tom"],
)
# `predict` has its own rules for a phrase, another case and an absent candidate.
REFUSALS = """
for option in ("Ada Bo", "BO", "Cy"):
    try:
        probabilities(["Ada", "Bo"], ["XXXXX"], ["Bo", option])
    except ValueError:
        continue
    raise SystemExit(f"{option} was answered")
"""


def by_its_page(folder):
    page = Path(folder, "README.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    lists = [list(part) for part in (ASKED.document, ASKED.query, ASKED.candidates)]
    script = "import sys; sys.modules['reproduce'] = sys.modules['keras'] = None\n"
    script += f"{example}\n{REFUSALS}\nprint(json.dumps(probabilities(*{lists})))"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def assert_exports(run, cli):
    assert cli("export", run, "-o", "out").status == 0
    (ours,) = load_run(run).predict([ASKED])
    assert by_its_page("out") == pytest.approx(ours.scores, abs=1e-4)


@pytest.mark.slow
def test_a_reader_with_a_shortlist(smoke, cli):
    assert_exports(run_of(smoke, "cas_avg"), cli)


@pytest.mark.slow
def test_a_reader_with_characters_and_a_file_of_vectors(cli):
    vectors = write("v.txt", "holds 1 2 3 4\nzither 4 -3 2 -1\n").absolute()
    settings = {"profile": "smoke", "training.max_steps": 2, "dataset.shortlist": None}
    settings |= {"model.embedding.vectors.path": vectors, "model.embedding.size": 4}
    run = train(
        model="ga", settings=settings | {"model.embedding.rescale": 0.5, "model.encoder.hops": 0}
    )
    assert_exports(run.folder, cli)


@pytest.mark.slow
def test_the_shipped_english_reader(cli):
    need_package("en_core_web_lg")
    assert_exports("mcr2-cbt-ne", cli)


def test_a_users_own_model_with_our_gru_exports():
    import tensorflow as tf

    vectors, mask = keras.Input((None, 3)), keras.Input((None,), dtype="bool")
    model = keras.Model([vectors, mask], BiGRU(32)(vectors, mask))
    model.export("out", verbose=False)
    inputs = [normal(2, 40, 3), mask_of([40, 7])]
    loaded = tf.saved_model.load("out")
    close(loaded.serve(inputs), np.asarray(model(inputs, training=True)))


def test_nothing_is_replaced_and_nothing_is_left_behind(smoke, cli):
    mine = write("out/notes.txt", "mine")
    refused = cli("export", run_of(smoke, "cas_avg"), "-o", "out")
    assert refused.status == 2 and "new or empty folder" in refused.err
    assert [*Path("out").iterdir()] == [mine]
    refused = cli("export", run_of(smoke, "frequency"), "-o", "other")
    assert refused.status == 2 and "has no Keras model" in refused.err
    assert [*Path().glob("*other*")] == []


def test_the_command_hides_the_gpus_before_tensorflow_starts(smoke):
    watching = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "tensorflow":
        print("visible:", os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
        os._exit(0)
sys.addaudithook(watch)
"""
    beside_a_gpu = starting_with(watching, CUDA_VISIBLE_DEVICES="0")
    assert (
        run("export", run_of(smoke, "as"), "-o", "saved", env=beside_a_gpu).out == "visible: -1\n"
    )
