"""What a cluster does: signals to one job, time limits, and parents killed outright."""

import signal
import time
from pathlib import Path

import psutil
import pytest

from reproduce.runs.launching import launch
from tests.helpers import need_package, peoples_daily, start, write

ENDLESS = ["profile=smoke", "training.epochs=9999", "training.patience=null"]


def until(found, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def training(command):
    """The processes of a command's runs."""
    found = psutil.Process(command.pid).children(recursive=True)
    return [one for one in found if alive(one) and "worker import main" in " ".join(one.cmdline())]


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def checkpoints():
    return list(Path().glob("runs/*/checkpoint.npz"))


def logs():
    return "".join(path.read_text() for path in Path().glob("runs/.sweeps/**/*.err"))


@pytest.fixture
def started():
    """Starts a command, and leaves none of its processes behind."""
    commands = []
    yield lambda *arguments: commands.append(start(*arguments)) or commands[-1]
    for command in commands:
        if command.poll() is None:
            for process in psutil.Process(command.pid).children(recursive=True):
                process.kill()
        command.kill()


@pytest.mark.slow
def test_a_job_is_stopped_alone_and_one_at_its_time_limit_is_saved_and_requeued(started):
    need_package("hydra-submitit-launcher")
    command = started("train", "-m", "seed=1,2", *ENDLESS, "hydra/launcher=submitit_local")
    until(lambda: len(checkpoints()) == 2)
    first, second = training(command)
    first.parent().terminate()
    until(lambda: not alive(first))
    time.sleep(1)
    assert alive(second) and logs().count("saved at step") == 1

    second.parent().send_signal(signal.SIGUSR2)
    until(lambda: "resuming at step" in logs())
    assert logs().count("saved at step") == 2
    command.terminate()
    command.communicate(timeout=120)
    assert command.returncode == 1


@pytest.mark.parametrize(
    ("given", "requeues"), [([], 20), (["hydra.launcher.max_num_timeout=0"], 0)]
)
def test_slurm_requeues_by_default(given, requeues, cli, monkeypatch):
    need_package("hydra-submitit-launcher")
    seen = []

    def refuse(plugins, context, task, config):
        seen.append(config.hydra.launcher.max_num_timeout)
        raise OSError("no cluster")

    monkeypatch.setattr(launch.Plugins, "instantiate_launcher", refuse)
    cli("train", "profile=smoke", "hydra/launcher=submitit_slurm", *given)
    assert seen == [requeues]


@pytest.mark.slow
def test_runs_save_and_end_when_their_command_is_killed(started):
    parallel = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    command = started("train", "-m", "seed=1,2", *ENDLESS, *parallel)
    until(lambda: len(checkpoints()) == 2)
    family = psutil.Process(command.pid).children(recursive=True)
    command.kill()
    assert command.communicate(timeout=60)[1].count("saved at step") == 2
    until(lambda: not any(map(alive, family)), 30)


def test_builds_workers_end_when_it_is_killed(started):
    write("texts/news.txt", "\n".join(peoples_daily(20_000)))
    command = started("build", "texts", "--jobs", 2)
    family = until(lambda: len(found := psutil.Process(command.pid).children()) >= 3 and found)
    time.sleep(1)
    command.kill()
    command.wait()
    until(lambda: not any(map(alive, family)), 30)


@pytest.mark.parametrize("force", ["true", "false"])
def test_a_stopped_command_says_whether_it_would_repeat_finished_runs(cli, monkeypatch, force):
    monkeypatch.setattr(launch, "run_in_process", lambda *_: signal.raise_signal(signal.SIGTERM))
    stopped = cli("train", "profile=smoke", f"force={force}")
    assert stopped.status == 1 and "The same command goes on from here" in stopped.err
    assert ("also repeats the runs" in stopped.err) == (force == "true")
