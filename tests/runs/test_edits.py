"""Any edit to code that computes gives a new run, but one to its comments, docstrings or layout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reproduce
from reproduce import InputError, Question
from reproduce.common import digests
from tests.helpers import ROOT, Outcome, cells, environment, read_json, shell, write

MCR2 = ["train", "profile=smoke", "model=mcr2", "dataset=cbt_ne", "training.max_steps=2"]
COUNTING = ["train", "profile=smoke", "model=random"]


@pytest.fixture
def checkout():
    """A copy of the package, which the commands of `in_checkout` import."""
    ignored = shutil.ignore_patterns("__pycache__", "trained")
    shutil.copytree(ROOT / "reproduce", "checkout/reproduce", ignore=ignored)
    return Path("checkout/reproduce").absolute()


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def in_checkout(checkout, *command):
    variables = environment(PYTHONPATH=str(checkout.parent), PYTHONDONTWRITEBYTECODE="1")
    arguments = [sys.executable, "-m", "reproduce", *command]
    done = subprocess.run(arguments, env=variables, capture_output=True, text=True)
    return Outcome(done.returncode, done.stdout, done.stderr)


def planned(checkout, *command):
    done = in_checkout(checkout, *command, "dry_run=true")
    assert done.status == 0, done.err
    return done.out


EDITS = {
    "models/embedding.py": ("uniform(-0.1, 0.1),\n", "uniform(-0.11, 0.1),\n"),
    "datasets/buckets.py": ("default_rng([seed, epoch])", "default_rng([seed, epoch, 1])"),
    "training/loop.py": ("parts, self._schedule", "parts, 0 * self._schedule"),
    "readers/scoring.py": ("best[:1]", "best[-1:]"),
}


@pytest.mark.slow
def test_an_edit_sets_a_run_aside_until_it_is_undone(checkout, cli, here):
    name = Path(cli(*MCR2).out.splitlines()[-1]).name
    layers = checkout / "models/relational.py"
    edit(layers, "import keras\n", "import keras  # a comment\n\n\n")
    edit(layers, '"""', '""" ')
    edit(checkout / "cli/main.py", "error: ", "fault: ")
    assert f"{name}  done" in planned(checkout, *MCR2)
    for file, (right, wrong) in EDITS.items():
        edit(checkout / file, right, wrong)
        after = planned(checkout, *MCR2)
        assert "0 done, 1 to do" in after and name not in after
        assert (
            f"Setting aside 1 stored run of other code. What differs: reproduce/{file}.\n" in after
        )
        edit(checkout / file, wrong, right)
    assert f"{name}  done" in planned(checkout, *MCR2)


@pytest.mark.slow
def test_an_edited_scorer_prints_its_own_score_and_check_judges_that(checkout):
    table = ["table5", "profile=smoke", "rows=[random]"]
    assert in_checkout(checkout, *table).status == 0
    shell("git init -q . && git add results && git -c user.name=a -c user.email=a@b commit -qm a")
    before = cells("results/smoke/table5.json")
    scoring = checkout / "readers/scoring.py"

    edit(scoring, "score = hits / len(chosen)", "score = 0 * hits / len(chosen)")
    broken = in_checkout(checkout, *COUNTING)
    assert "What differs: reproduce/readers/scoring.py." in broken.err
    assert read_json(Path(broken.out.splitlines()[-1], "record.json"))["code"]
    assert broken.out.splitlines()[2].split()[-2] == "0.00"
    assert in_checkout(checkout, *table).status == 0
    assert cells("results/smoke/table5.json") == before
    checked = in_checkout(checkout, "check", "runs_dir=elsewhere")
    assert checked.status == 1 and "a regression" in checked.out

    edit(scoring, "score = 0 * hits", "score = hits")
    assert "1 done, 0 to do" in in_checkout(checkout, *table).err
    assert in_checkout(checkout, "check").status == 0


@pytest.mark.slow
def test_an_edited_default_or_recipe_gives_a_new_run(checkout, cli, here):
    command = ["train", "profile=smoke", "training.max_steps=2"]
    assert cli(*command).status == 0
    edit(checkout / "config/schema.py", "batch_size: Count = 32", "batch_size: Count = 16")
    assert "0 done" in planned(checkout, *command)
    assert "1 done" in planned(checkout, *command, "training.batch_size=32")
    edit(checkout / "datasets/recipes/generated.py", "randint(3, 5)", "randint(3, 6)")
    assert "0 done" in planned(checkout, *command, "training.batch_size=32")


def test_a_digest_follows_the_syntax_alone():
    def digest(code):
        return digests.syntax_digest(write("module.py", code))

    plain = digest("def f(x):\n    return x + 1\n")
    assert digest('"""Module."""\r\ndef f(x,):  # why\r\n  "Text."\r\n  return (x\r\n+ 1)') == plain
    others = ["x + 1.0", "x + True", "x + '1'", "x - 1", "1 + x", "x + 0", "x + None", "x + ''"]
    assert len({plain, *(digest(f"def f(x):\n    return {one}") for one in others)}) == 9


def test_our_code_is_refused_once_it_is_not_what_python_imported(monkeypatch):
    module = write("package/models/layer.py", "SIZE = 1").absolute()
    os.utime(module, (0, 0))
    monkeypatch.setattr(digests, "_PACKAGE", module.parents[1])
    before = digests.source_digests("models")
    write(module, "SIZE = 1  # a comment")
    assert digests.source_digests("models") == before
    write(module, "SIZE = 2")
    with pytest.raises(InputError, match=r"package/models/layer\.py has been edited"):
        digests.source_digests("models")


READER = """
from reproduce import TextReader
class Placed(TextReader):
    def score(self, question, options):
        return [%s * question.document.index(option) for option in options]
"""


def test_in_a_notebook_the_file_is_what_runs(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("own/model/placed.yaml", "# @package _global_\nmodel: {kind: in_notebook.Placed}")

    def trained(slope):
        write("own/in_notebook.py", READER % slope)
        run = reproduce.train(model="placed", settings={"profile": "smoke"}, config_dir="own")
        return run.folder, run.predict([Question("Ada rang Bo", "___")])[0].answer

    first, second, again = trained("+1"), trained("-1"), trained("+1")
    assert (first[1], second[1]) == ("Bo", "Ada") and first[0] != second[0] and again == first
