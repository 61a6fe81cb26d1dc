"""Listing runs, naming them, and deleting them."""

import io
import json
import shlex
import shutil
import signal
from pathlib import Path

import keras
import pytest

import reproduce
from reproduce import InputError, clean, disk_use, list_runs
from reproduce.common.locks import exclusive
from reproduce.readers import counting
from tests.helpers import made_up, write, write_questions

COUNTING = ["train", "profile=smoke", "model=frequency"]


@pytest.fixture
def copied(smoke):
    for name in ("runs", "results", "data"):
        shutil.copytree(smoke / name, name)


@pytest.mark.slow
def test_a_run_is_listed_as_running_then_stopped_and_its_command_resumes_it(cli, here):
    states = []

    def look_and_stop(step, logs):
        if step == 2:
            states.extend(run["state"] for run in list_runs("my runs"))
            signal.raise_signal(signal.SIGINT)

    settings = {"profile": "smoke", "training.max_steps": 5, "runs_dir": "my runs"}
    stopping = keras.callbacks.LambdaCallback(on_train_batch_end=look_and_stop)
    with pytest.raises(KeyboardInterrupt):
        reproduce.train(settings=settings, callbacks=[stopping])
    listed = cli("list", "runs_dir=my runs", "state=stopped").out
    assert states == ["running"] and "stopped, cas_avg on pd, step 3 of 5" in listed
    resumed = cli(*shlex.split(listed.split("To resume: ")[1])[3:])
    assert "resuming at step 3" in resumed.err
    (run,) = list_runs("my runs")
    assert (run["state"], list(run["scores"])) == ("finished", ["valid"])


def test_a_failed_run_is_listed_with_its_cause_until_it_succeeds(cli, here):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(counting.BASELINES, "frequency", lambda *given: given[-1] * float("nan"))
        assert cli(*COUNTING).status == 1
    (run,) = json.loads(cli("list", "--json", "state=failed").out)["runs"]
    assert run["error"] == "the reader's scores are NaN"
    assert cli(*shlex.split(run["resume"])[3:]).status == 0
    assert [run["state"] for run in list_runs()] == ["finished"]


def test_runs_are_ranked_within_each_validation_set_and_can_be_filtered(cli, here):
    files = {count: write_questions(f"v{count}.jsonl", made_up(count)) for count in (6, 60)}
    for model, count in (("frequency", 6), ("random", 6), ("word_distance", 60)):
        cli("train", "--train", files[count], "--valid", files[count], f"model={model}")
    sections = [part.splitlines() for part in cli("list", "dataset=files").out.split("\n\n")]
    assert [lines[0].partition(", set")[0] for lines in sections] == [
        "Runs ranked on v60.jsonl (60 questions",
        "Runs ranked on v6.jsonl (6 questions",
    ]
    assert [line.split()[1] for line in sections[1][3:]] == ["random", "frequency"]
    assert [run["model"] for run in list_runs(model="random")] == ["random"]
    assert cli("list", "state=done").status == 2


def test_a_name_works_wherever_the_folder_does_and_is_no_part_of_the_identity(copied, cli, here):
    done = cli("train", "profile=smoke", "model=as_reader", "name=base")
    folder, file = done.out.splitlines()[-1], write_questions("q.jsonl", made_up(20))
    assert "1 done, 0 to do" in done.err
    assert cli("evaluate", "base", file).out == cli("evaluate", folder, file).out != ""
    assert cli("evaluate", "runs/base", file).out == cli("evaluate", folder, file).out
    assert "1 to do" in cli("train", "--init-from", "base", "dry_run=true").out
    assert [run["folder"] for run in list_runs() if run["names"]] == [f"runs/{Path(folder).name}"]
    assert "<title>base on q.jsonl" in cli("explain", "base", file, "-o", "-").out

    assert "overwrite=true moves it" in cli(*COUNTING, "name=base").err
    assert cli(*COUNTING, "name=base", "overwrite=true").status == 0
    assert reproduce.load_run("base").info.model == "frequency" and Path(folder).is_dir()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*COUNTING, "name=../x"], "use letters"),
        ([*COUNTING, "name=cas-pd"], "something else"),
        ([*COUNTING, "name=tables"], "something else"),
        (["train", "-m", "profile=smoke", "seed=1,2", "name=a"], "several runs"),
        (["table5", "profile=smoke", "name=a"], "one run"),
    ],
)
def test_a_name_that_cannot_be_given_is_refused_before_training(arguments, cause, cli):
    refused = cli(*arguments)
    assert refused.status == 2 and cause in refused.err and not list_runs()


def test_a_plan_says_which_runs_have_a_record_but_no_weights(copied, cli):
    table = ["table5", "profile=smoke", "seeds=[1,2]", "rows=[as,frequency]"]
    assert "no weights" not in cli(*table, "dry_run=true").out
    shutil.rmtree("runs")
    assert cli(*table, "dry_run=true").out.count("done (record, no weights)") == 2
    assert "2 have records, but no weights here" in cli(*table).err


def everything():
    return {path for path in Path().rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_clean_shows_sizes_asks_and_deletes_only_what_it_is_told_to(copied, cli, monkeypatch):
    write("data/cft.zip", "a download")
    cli(*COUNTING, "name=counting")
    before = everything()
    sizes = {one["name"]: one for one in json.loads(cli("clean", "--json").out)}
    folder = Path("runs/counting").resolve().relative_to(Path.cwd())
    assert sizes[folder.name]["bytes"] == sum(path.stat().st_size for path in folder.iterdir())
    assert sizes["prepared"]["bytes"] > 100_000

    for answer in ("", "n\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        asked = cli("clean", "counting", "prepared")
        assert folder.name in asked.err and everything() == before
    for outside in ("results", "results/smoke/records", "data/cft.zip", "runs", "."):
        assert cli("clean", outside, "--yes").status == 2 and everything() == before
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert cli("clean", "counting", "prepared").status == 0
    gone = before - everything()
    assert {path.parts[:2] for path in gone} == {folder.parts, ("data", "prepared")}
    assert not Path("runs/counting").is_symlink()


def test_clean_leaves_a_running_run_and_the_caches_that_it_may_read(copied):
    folder, before = Path(list_runs()[0]["folder"]), everything()
    with exclusive(folder):
        for name in (folder, "prepared"):
            with pytest.raises(InputError, match="is running"):
                clean([name], lambda _: True)
        assert clean(["stopped"], lambda _: True) == []
    assert everything() == before and disk_use()[0]["state"] == "finished"
