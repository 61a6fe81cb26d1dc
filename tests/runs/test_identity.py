"""What makes a run a new one, and what must not."""

import shlex
import shutil
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import get_args

import pytest

from reproduce.cli.arguments import parsers
from reproduce.config import schema
from reproduce.config.composer import Composer
from reproduce.readers.info import Named
from reproduce.runs.identity.settings import identity_hash
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.job import make_job
from reproduce.runs.stored.folder import holds_its_name, read
from tests.helpers import ROOT, made_up, read_json, write, write_questions

OWN_HEAD = "# @package _global_\ndefaults: [as_reader, _self_]\nmodel: {head: {_target_: %s}}"


@pytest.fixture(autouse=True)
def _questions(_scratch):
    write_questions("a.jsonl", made_up(20))
    write_questions("other.jsonl", made_up(21, "other"))
    write_questions("valid.jsonl", made_up(5, "valid"))


def job_for(*more, train="a.jsonl", folder=None):
    splits = [f"dataset.splits.train.path={train}", "dataset.splits.valid.path=valid.jsonl"]
    overrides = ["dataset=files", "profile=own", *splits, *more]
    composer = Composer(folder)
    return make_job(composer.settings(overrides), overrides, composer, Data(), [])


def run_id(*more, **options):
    return job_for(*more, **options).id


def test_settings_and_contents_name_a_run_and_paths_do_not():
    shutil.copy("a.jsonl", "moved.jsonl")
    write("windows.jsonl", "\ufeff" + Path("a.jsonl").read_text().replace("\n", "\r\n"))
    first = run_id()
    places = ("runs_dir=x", "results_dir=y", "data_dir=z", "training.clip_norm=10.0", "test=true")
    machine = ("training.micro_batch=4", "training.threads=8", "training.xla=false")
    off = ("training.among_candidates=false", "training.disguise=0", "optimizer.beta_1=0.9")
    assert {run_id(*places), run_id(*machine), run_id(*off)} == {first}
    assert {run_id(train="moved.jsonl"), run_id(train="windows.jsonl")} == {first}
    changes = ["seed=2", "training.epochs=1", "model.head.merge=max", "training.patience=2"]
    changes += ["optimizer=sgd", "optimizer.beta_1=0.8", "+model.loss.answer.weight=2"]
    assert len({first, run_id(train="other.jsonl"), *map(run_id, changes)}) == len(changes) + 2


def test_the_validation_file_names_a_run_only_if_it_chooses_the_checkpoint():
    other, holdout = "dataset.splits.valid.path=other.jsonl", "training.holdout=5"
    assert run_id(other) != run_id()
    assert run_id(other, holdout) == run_id(holdout)


def test_a_new_setting_that_is_off_orphans_no_run():
    @dataclass
    class Later(schema.Training):
        smoothing: float | None = None

    job = job_for()
    before = identity_hash(job.identity)
    for value, same in ((None, True), (0.25, False)):
        job.settings.training = Later(**vars(job.settings.training) | {"smoothing": value})
        assert (identity_hash(job.identity) == before) == same


def test_a_setting_that_may_be_none_defaults_to_it():
    """Else a stored run that leaves it out could mean either."""
    for section in filter(is_dataclass, vars(schema).values()):
        for one in fields(section):
            if type(None) in get_args(one.type):
                assert one.default is None, one.name


def test_a_users_code_names_the_run_with_all_of_theirs_that_it_imports():
    def with_head(module):
        write("own/model/mine.yaml", OWN_HEAD % f"{module}.head")
        return run_id("model=mine", folder=Path("own"))

    code = "import numpy\nfrom aids import deep\ndef head(inputs, document, query): ...\n"
    for module in ("first_home", "second_home"):
        write(f"own/{module}.py", code)
    write("own/aids/__init__.py", "")
    write("own/aids/deep.py", "from .deeper import SIZE\n")
    write("own/aids/deeper.py", "SIZE = 1\n")
    before = with_head("first_home")
    write("own/unrelated.py", "")
    write("own/aids/deeper.py", '"""A docstring."""\n\nSIZE = 1  # and a comment\n')
    assert with_head("first_home") == before != with_head("second_home")
    write("own/aids/deeper.py", "SIZE = 2\n")
    assert with_head("first_home") != before


def test_code_counts_from_a_package_from_elsewhere_on_the_path_and_as_an_argument(monkeypatch):
    head = "{_target_: nested.heads.head, gate: {_target_: gates.gate}}"
    write("own/model/mine.yaml", OWN_HEAD.replace("{_target_: %s}", head))
    files = {"own/nested/__init__.py": "", "own/nested/heads.py": "import far", "own/gates.py": ""}
    files["elsewhere/far.py"] = ""
    for path, code in files.items():
        write(path, code)
    monkeypatch.syspath_prepend(Path("elsewhere").absolute())
    names = {run_id("model=mine", folder=Path("own"))}
    for path, code in files.items():
        write(path, f"{code}\nSIZE = 1")
        names.add(run_id("model=mine", folder=Path("own")))
    assert len(names) == 5


ENCODER = """
import keras
from reproduce.models.recurrent import BiGRU
def encoder(inputs, embed, hidden, dropout):
    drop = keras.layers.Dropout(0.6)
    return tuple(%s for text in embed())
"""
PLACES = {
    "dropped_before": "BiGRU(hidden)(drop(text.tokens), text.mask)",
    "dropped_after": "drop(BiGRU(hidden)(text.tokens, text.mask))",
}


@pytest.mark.slow
def test_two_encoders_of_one_name_are_two_runs_and_two_rows_of_a_sweep(cli, here):
    for module, body in PLACES.items():
        write(f"own/{module}.py", ENCODER % body)
    short = ["--config-dir", "own", "profile=smoke", "training.max_steps=2"]
    targets = [f"{module}.encoder" for module in PLACES]
    first = cli("train", *short, f"model.encoder._target_={targets[0]}").out.splitlines()[-1]
    swept = cli("train", "-m", *short, f"model.encoder._target_={','.join(targets)}")
    assert "1 done, 1 to do" in swept.err and "Setting aside" not in swept.err
    assert swept.out.count(first) == 1
    settings = swept.out.split("over seeds:")[1].splitlines()[3:]
    assert [line.split()[-2] for line in settings] == ["1", "1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["--train", "我的 a,b.jsonl", "model=frequency", "dataset.lowercase=true"],
        ["--train", "我的 a,b.jsonl", "--valid", "other.jsonl", "training.max_steps=1", "seed=4"],
    ],
)
def test_a_recorded_command_repeats_its_run(arguments, cli, here, tmp_path):
    write_questions("我的 a,b.jsonl", made_up(90))
    write("own/profile/tiny.yaml", "# @package _global_\ndefaults: [smoke, _self_]")
    done = cli("train", *arguments, "--config-dir", tmp_path / "own", "profile=tiny")
    folder = Path(done.out.splitlines()[-1])
    command = read_json(folder / "run.json")["origin"]["command"]
    assert str(tmp_path) not in command
    again = cli(*shlex.split(command)[3:])
    assert "1 done, 0 to do" in again.err and again.out.splitlines()[-1] == str(folder)


def test_a_recorded_command_keeps_the_recipe():
    job = job_for()
    job.overrides += ["dataset.splits.train.build.days=[1,9]", "force=true", "sources.pd.urls=[a]"]
    kept = parsers()[1]["train"].parse_args(shlex.split(job.command)[4:]).overrides
    assert kept == [*job.overrides[:-2], "seed=1", "test=true"]


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("results/**/records/*.json")), ids=lambda p: p.stem
)
def test_every_committed_record_holds_its_name(path):
    stored = read(path, "record", Named, path.stem)
    assert holds_its_name(stored, path.stem)
    assert not holds_its_name(replace(stored, seed=99), path.stem)
