"""An edit that changes behaviour gives a new run, and no other edit does."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reproduce.readers.info import Fingerprint
from reproduce.runs import behaviour
from tests.helpers import ROOT, environment, need_package, read_json

pytestmark = pytest.mark.probes

MCR2 = ["train", "profile=smoke", "model=mcr2", "dataset=cbt_ne", "training.max_steps=2"]


@pytest.fixture
def checkout():
    """A copy of the package, which the commands of `planned` import."""
    ignored = shutil.ignore_patterns("__pycache__", "trained")
    shutil.copytree(ROOT / "reproduce", "checkout/reproduce", ignore=ignored)
    return Path("checkout/reproduce").absolute()


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def planned(checkout, *command):
    arguments = [sys.executable, "-m", "reproduce", *command, "dry_run=true"]
    variables = environment(PYTHONPATH=str(checkout.parent), PYTHONDONTWRITEBYTECODE="1")
    done = subprocess.run(arguments, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_layer_is_told_by_what_it_does(checkout, cli, here):
    name = Path(cli(*MCR2).out.splitlines()[-1]).name
    layers = checkout / "models/relational.py"
    edit(layers, "hidden", "inner")
    edit(layers, "import keras\n", "import keras  # a comment\n")
    layers = layers.rename(layers.with_name("moved.py"))
    edit(checkout / "models/heads.py", "models.relational", "models.moved")
    for file in ("models/heads.py", "conf/model/part/relational.yaml", "conf/arguments.yaml"):
        text = (checkout / file).read_text("utf-8")
        for old in ("def relational", "heads.relational", "\nrelational"):
            text = text.replace(old, old.replace("relational", "renamed"))
        (checkout / file).write_text(text, "utf-8")
    assert f"{name}  done" in planned(checkout, *MCR2)
    edit(layers, "ops.relu", "ops.tanh")
    after = planned(checkout, *MCR2)
    assert "0 done, 1 to do" in after and name not in after


@pytest.mark.slow
def test_an_edited_default_or_recipe_gives_a_new_run_and_old_records_stay_sound(
    checkout, cli, here
):
    command = ["train", "profile=smoke", "training.max_steps=2"]
    assert cli(*command).status == 0
    assert "1 done" in planned(checkout, *command)
    edit(checkout / "config/schema.py", "batch_size: Count = 32", "batch_size: Count = 16")
    assert "0 done" in planned(checkout, *command)
    assert "1 done" in planned(checkout, *command, "training.batch_size=32")
    edit(checkout / "datasets/recipes/generated.py", "randint(3, 5)", "randint(3, 6)")
    assert "0 done" in planned(checkout, *command, "training.batch_size=32")


@pytest.mark.slow
def test_a_run_of_an_earlier_release_is_not_reused_after_an_edit_either(checkout):
    shutil.copytree(ROOT / "tests/stored/2", ".", dirs_exist_ok=True)
    sizes = ["dataset.cas.embedding=4", "dataset.cas.hidden=4", "training.max_steps=50"]
    command = ["train", "profile=smoke", *sizes, "optimizer=rmsprop"]
    edit(checkout / "models/attention.py", "summed = ops.logsumexp(", "summed = ops.max(")
    assert "0 done, 1 to do" in planned(checkout, *command)


def test_a_run_stores_its_name_and_fingerprint(smoke):
    for path in (smoke / "runs").glob("*/run.json"):
        about = read_json(path)
        assert about["name"] == path.parent.name and about["fingerprint"]["figures"]["scores"]
        assert not path.with_name("started.json").exists()


EARLIER = json.loads(behaviour.EARLIER.read_bytes())


@pytest.mark.slow
@pytest.mark.gpu
@pytest.mark.parametrize("entry", EARLIER, ids=lambda entry: " ".join(entry["overrides"]))
def test_each_reader_acts_as_it_did_when_the_committed_records_were_made(entry):
    """If a change is meant, train those runs again and exempt the reader here."""
    if entry["reader"][0] in ("featured", "fine_grained"):
        need_package("en_core_web_sm")
    today = behaviour.smoke_fingerprint(entry["overrides"], "data", behaviour.our_source())
    assert today.figures.keys() == entry["figures"].keys()
    assert behaviour.agree(today, Fingerprint("", entry["figures"], 0.0))


def test_fingerprints_tell_the_readers_apart():
    same = {"model=cas_avg", "model=cas_sum"}  # by default they are one model
    for at, first in enumerate(EARLIER):
        for second in EARLIER[:at]:
            pair = [Fingerprint("", one["figures"], 0.002) for one in (first, second)]
            alike = {*first["overrides"], *second["overrides"]} == same
            assert behaviour.agree(*pair) == alike, (first["overrides"], second["overrides"])
