"""Kills, signals, rivals, full disks and damaged checkpoints, in real processes."""

import os
import random
import resource
import signal
import time
from pathlib import Path

import pytest

from tests.helpers import environment, folders, read_json, run, start, starting_with

# With dropout, so that the generators' states must be resumed too.
TRAIN = ["train", "profile=smoke", "dataset.cas.dropout=0.1", "training.validations_per_epoch=2"]
OFTEN = "checkpoint_seconds=0.05"
# Put on a process's path, this kills its whole group inside a chosen function.
SABOTAGE = """
import os, signal
import numpy
from reproduce.datasets.recipes import generated

def kill():
    os.killpg(0, signal.SIGKILL)

def half_saved(path, save=numpy.savez, **arrays):
    save(path, **arrays)
    if "checkpoint" in path.name and path.with_name("checkpoint.npz").exists():
        os.truncate(path, 1000)
        kill()

def half_read(*recipe, questions=generated.questions):
    yield from list(questions(*recipe))[:50]
    kill()

if os.environ["KILL_WHILE"] == "saving":
    numpy.savez = half_saved
else:
    generated.questions = half_read
"""


def weights(root=Path()):
    (about,) = root.glob("runs/*/run.json")
    found = read_json(about)
    assert found["training"]["best_step"] == found["training"]["steps"], "kept too early to tell"
    return found["weights"]


def wait_for(pattern, process):
    while not (found := list(Path().glob(pattern))):
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    return found[0]


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    """Two processes are asked for the run. Returns its weights' hash, and what both said."""
    root = tmp_path_factory.mktemp("whole")
    both = [start(*TRAIN, *folders(root)) for _ in range(2)]
    said = [process.communicate() for process in both]
    assert [process.returncode for process in both] == [0, 0], said
    return weights(root), said


@pytest.mark.slow
def test_two_processes_train_a_run_once(uninterrupted):
    _, ((first_out, first_err), (second_out, second_err)) = uninterrupted
    assert (first_err + second_err).count("step 100,") == 1
    assert first_out == second_out


@pytest.mark.slow
def test_three_kills_change_no_weight(uninterrupted):
    for moment, leftover in (("preparing", "data/*/*.partial"), ("saving", "runs/*/.*.npz")):
        killed = run(*TRAIN, env=starting_with(SABOTAGE, KILL_WHILE=moment))
        assert killed.status == -signal.SIGKILL and list(Path().glob(leftover))
    process = start(*TRAIN, OFTEN)
    wait_for("runs/*/checkpoint.previous.npz", process)
    kill(process)
    resumed = run(*TRAIN)
    assert resumed.status == 0 and "resuming at step" in resumed.err
    assert weights() == uninterrupted[0]
    assert not list(Path().glob("runs/*/*.npz"))


@pytest.mark.slow
def test_a_run_resumed_on_other_cores_names_both():
    process = start(*TRAIN, OFTEN, env=environment(REPRODUCE_CORES="2"))
    wait_for("runs/*/checkpoint.previous.npz", process)
    kill(process)
    assert run(*TRAIN, env=environment(REPRODUCE_CORES="1")).status == 0
    (record,) = map(read_json, Path().glob("results/*/records/*.json"))
    first, second = record["device"].split(" + ")
    assert first.endswith("2 cores)") and second.endswith("1 core)")
    assert (record["backend"], record["precision"]) == ("tensorflow", "float32")


@pytest.mark.slow
def test_signals_a_full_disk_and_a_damaged_checkpoint_lose_nothing(uninterrupted):
    process = start(*TRAIN, OFTEN)
    wait_for("runs/*/checkpoint.previous.npz", process)
    process.terminate()
    assert "saved at step" in process.communicate(timeout=30)[1] and process.returncode == 1

    (latest,) = Path().glob("runs/*/checkpoint.npz")
    good = latest.read_bytes()
    limit = (len(good) // 2,) * 2
    full = run(*TRAIN, OFTEN, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert full.status == 1 and "File too large" in full.err and "checkpoint.npz" in full.err
    assert latest.read_bytes() == good

    latest.write_bytes(good[:-200])
    damaged = run(*TRAIN)
    assert damaged.status == 1 and "Delete it to resume from the one before it" in damaged.err
    latest.unlink()

    process = start(*TRAIN, OFTEN)
    wait_for("runs/*/checkpoint.npz", process)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal sends Ctrl-C
    said = process.communicate(timeout=30)[1]
    assert "saved at step" in said and "Traceback" not in said

    assert run(*TRAIN).status == 0
    assert weights() == uninterrupted[0]


@pytest.mark.long
def test_compiled_loops_give_the_same_weights_resumed_on_one_core(uninterrupted):
    compiled = [*TRAIN, "training.xla=true"]
    whole = start(*compiled, *folders(Path("whole")), env=environment(REPRODUCE_CORES="2"))
    process = start(*compiled, OFTEN)
    wait_for("runs/*/checkpoint.previous.npz", process)
    kill(process)
    assert "resuming at step" in run(*compiled, env=environment(REPRODUCE_CORES="1")).err
    whole.communicate()
    assert weights() == weights(Path("whole")) != uninterrupted[0]


@pytest.mark.long
def test_twenty_kills_at_seeded_moments():
    once = ["training.epochs=1", "training.validations_per_epoch=1", "training.batch_size=1"]
    longer, rng = [*TRAIN, *once], random.Random(0)
    assert run(*longer, *folders(Path("whole"))).status == 0
    previous = "runs/*/checkpoint.previous.npz"
    for turn in range(20):
        process = start(*longer, OFTEN)
        if turn < 4:  # while it starts or prepares data
            time.sleep(rng.uniform(0.5, 3))
        else:
            since = time.time()
            while not any(saved.stat().st_mtime > since for saved in Path().glob(previous)):
                assert process.poll() is None
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.15))
        assert process.poll() is None
        kill(process)
    assert "resuming at step" in run(*longer).err
    assert weights() == weights(Path("whole"))
