"""`make test-gpu`: all that only a GPU can show, as one page that can be committed.

It runs the tests that need a GPU, times the readers, and trains CI's gate and checks its scores.
On PyTorch it does so with each combination of REPRODUCE_SPEEDUPS, and tries resuming a run.
With `--rehearse` it takes the same steps on the CPU, and its page goes under `runs/`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from reproduce.common import backend, gpu
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.common.writing import write_text
from reproduce.runs.stored import provenance

_ROOT = Path(__file__).parents[1]
_DEVICE = "from reproduce.common import backend; backend.import_quietly(); print(backend.device())"


@dataclass(frozen=True)
class Step:
    title: str
    passed: bool
    seconds: float
    output: str


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rehearse", action="store_true", help="go on without a GPU")
    parser.add_argument("overrides", nargs="*", help="for the benchmark, such as rows=[mcr2]")
    options = parser.parse_args()
    if not options.rehearse and (reason := _why_no_gpu()):
        say(f"error: {reason}")
        return 1

    device = subprocess.check_output([sys.executable, "-c", _DEVICE], text=True).strip()
    library = os.environ.get("KERAS_BACKEND", "tensorflow")
    steps = []
    for speedups in _combinations() if library == "torch" and not options.rehearse else [""]:
        with tempfile.TemporaryDirectory() as scratch:
            commands = _commands(scratch, options.overrides, options.rehearse, speedups)
            steps += [_step(title, one, scratch, speedups) for title, one in commands.items()]
    path = _ROOT / ("runs" if options.rehearse else "results") / f"gpu-{library}.md"
    write_text(path, _page(library, device, steps))
    print(path)
    return 0 if all(step.passed for step in steps) else 1


def _why_no_gpu() -> str | None:
    if not gpu.visible():
        return "This machine has no NVIDIA GPU that `nvidia-smi` lists, so nothing was tested."
    try:
        return gpu.why_unused()
    except InputError as error:
        return str(error)


def _combinations() -> list[str]:
    sizes = range(len(backend.SPEEDUPS) + 1)
    return [",".join(some) for size in sizes for some in combinations(backend.SPEEDUPS, size)]


def _commands(
    scratch: str, overrides: list[str], rehearse: bool, speedups: str
) -> dict[str, list[str]]:
    gate = ["profile=demo", "--config-dir", "tests/gate", f"results_dir={scratch}/results"]
    expected = ["--table", "gate", "--against", "results/expected"]
    ours = ["-m", "reproduce"]
    tests = ["-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "8", "-m", "gpu"]
    if os.environ.get("KERAS_BACKEND") == "torch":
        tests.append("tests/pytorch")
    if not speedups:
        tests.append("tests/models")
    timed = ["rows=[cas_avg,ga,mcr2]", "--rounds", "3" if rehearse else "15"]
    return {
        "Tests": tests if rehearse else [*tests, "--require-gpu"],
        "Benchmark": [*ours, "benchmark", *timed, *overrides],
        "Training": [*ours, "gate", *gate, f"runs_dir={scratch}/runs"],
        "Its scores, against the CPU's": [*ours, "check", *gate, *expected],
    }


def _step(title: str, arguments: list[str], scratch: str, speedups: str) -> Step:
    if speedups:
        title += f", with {speedups}"
    say(f"== {title}")
    started = time.monotonic()
    variables = os.environ | {backend.SPEEDUPS_VARIABLE: speedups}
    if "pytest" in arguments:  # the equations are held to float32's precision
        variables["NVIDIA_TF32_OVERRIDE"] = "0"
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=_ROOT, env=variables, capture_output=True, text=True)
    output = done.stdout if done.returncode == 0 else done.stdout + done.stderr[-4000:]
    libraries = [folder for folder in sys.path if Path(folder).is_absolute()]
    private = (scratch, str(_ROOT), *libraries, sys.prefix, str(Path.home()))
    for folder in private:  # the page is for sharing
        output = output.replace(folder, "...")
    say(output)
    return Step(title, done.returncode == 0, time.monotonic() - started, output.strip())


def _page(library: str, device: str, steps: list[Step]) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in provenance.versions().items())
    parts = [
        f"# {library} on {device}",
        f"`make test-gpu` wrote this on {provenance.today()}, at commit {provenance.commit()}, "
        f"with {versions}.",
    ]
    for step in steps:
        verdict = "passed" if step.passed else "**failed**"
        parts.append(f"## {step.title}: {verdict} in {step.seconds:.0f} seconds")
        parts.append(f"```text\n{step.output}\n```")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    sys.exit(main())
