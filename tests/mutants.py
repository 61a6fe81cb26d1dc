"""`make mutants`: puts one fault at a time into a copy of the project, and shows what catches it.

Each copy runs the tests up to their first failure, and trains and checks CI's gate. Name some
faults to try only those.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Fault(NamedTuple):
    file: str
    right: str
    wrong: str


FAULTS = {
    "max-for-sum": Fault("models/attention.py", "summed = ops.logsumexp(", "summed = ops.max("),
    "no-document-mask": Fault(
        "datasets/features/core.py",
        "[np.ones(len(one.document), bool) for one in batch.examples]",
        "[np.ones(max(map(len, batch.documents)), bool) for one in batch.examples]",
    ),
    "blank-off-by-one": Fault(
        "datasets/features/core.py",
        "questions.blank).argmax() for",
        "questions.blank).argmax() + 1 for",
    ),
    "backward-gru-reads-padding": Fault("models/fast_gru/loops.py", "_HOLD = 1e4", "_HOLD = 0.0"),
    "no-clipping": Fault(
        "models/optimizers.py",
        "masked(self._clip_norm / norm, norm > self._clip_norm, 1.0)",
        "ops.ones(())",
    ),
    "qe-comm-zero": Fault(
        "datasets/features/in_query.py",
        "np.isin(one.document, one.query)",
        "np.zeros(len(one.document))",
    ),
    "compare-ignores-rival": Fault(
        "models/relational.py", "own + asked + other", "own + asked + 0 * other"
    ),
    "tenth-of-labels-wrong": Fault(
        "datasets/batches.py",
        '{"answer": np.array(answers, np.int32)}',
        '{"answer": np.array([(one + (at % 10 == 0)) % len(rows) '
        "for one, at, rows in zip(answers, indices, mentions)], np.int32)}",
    ),
    "no-reset-gate": Fault("models/fast_gru/loops.py", "x_n[t] + r * h_n", "x_n[t] + h_n"),
    "word-dropout-drops-nothing": Fault(
        "datasets/batches.py", "np.float32) < word_dropout", "np.float32) < 0 * word_dropout"
    ),
    "learning-rate-never-falls": Fault(
        "reproduce/training/schedule.py", "1 - done / self.round_steps", "1.0"
    ),
}
# The tests nearest to the readers come first, since the first failure ends the search.
NEAREST = [
    *("tests/datasets/test_batches.py", "tests/training/test_schedule.py"),
    *(f"tests/models/test_{name}.py" for name in ("equations", "optimizers", "recurrent")),
    "tests/pinned",
]
# Any edit fails the test of the released code, which would say nothing about this one.
AS_IF_RELEASED = """
import json
from reproduce.runs.identity.our_code import COMPUTING, RELEASED, source_digests
released = json.loads(RELEASED.read_bytes()) | {"files": source_digests(*COMPUTING)}
RELEASED.write_text(json.dumps(released))
"""
GATE = ["profile=demo", "--config-dir", "tests/gate"]


def python(copy, *arguments):
    variables = os.environ | {"PYTHONPATH": str(copy)}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=copy, env=variables, capture_output=True, text=True)


def copy_with(fault, copy):
    for name in (
        "benchmarks",
        "conf",
        "datasets",
        "docs",
        "models",
        "reproduce",
        "results",
        "tests",
    ):
        shutil.copytree(ROOT / name, copy / name, symlinks=True)
    shutil.copytree(ROOT / ".ci", copy / ".ci")
    for file in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(file, copy)
    shutil.rmtree(copy / "results/demo", ignore_errors=True)
    path = copy / fault.file
    path.write_text(path.read_text("utf-8").replace(fault.right, fault.wrong), "utf-8")
    subprocess.run([sys.executable, "-c", AS_IF_RELEASED], cwd=copy, check=True)


def failing_test(copy):
    for chosen in (NEAREST, ["tests"]):
        printed = python(copy, "pytest", "-x", "-q", *chosen).stdout
        if found := re.search(r"^FAILED (\S+)", printed, re.MULTILINE):
            return found[1]
    return None


def failing_cells(copy):
    trained = python(copy, "reproduce", "gate", *GATE)
    if not (copy / "results/demo/gate.json").exists():
        raise SystemExit(f"The gate did not run:\n{trained.stderr}")
    against = ["--table", "gate", "--against", "results/expected", "--json"]
    findings = json.loads(python(copy, "reproduce", "check", *GATE, *against).stdout)["findings"]
    return [
        f"{one['row']} {one['column'] or ''}: {one['why']}"
        for one in findings
        if one["verdict"] == "FAIL"
    ]


def main(names):
    by_gate = by_either = 0
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "project")
            copy_with(FAULTS[name], copy)
            test, cells = failing_test(copy), failing_cells(copy)
        by_gate += bool(cells)
        by_either += bool(test or cells)
        print(name, f"  test: {test or 'none fails'}", sep="\n")
        print(*(f"  gate: {cell}" for cell in cells or ["no cell fails"]), sep="\n", flush=True)
    print(f"{by_either} of {len(names)} are caught, and {by_gate} by the gate alone.")
    return int(by_either < len(names))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(FAULTS)))
