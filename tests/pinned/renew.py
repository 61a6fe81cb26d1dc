"""`make renew`: declares today's code to be the released code, once the pinned figures hold.

Every stored run and record then stays in use. With `--raise`, each reader whose figures have moved
gets a new method number and new figures, and its records must be made again.
"""

import json
import os
import sys
import tempfile
from contextlib import chdir, redirect_stderr
from io import StringIO

from joblib import Parallel, delayed

from reproduce.common import backend
from reproduce.common.digests import source_digests
from reproduce.runs.identity import our_code
from tests.pinned.cases import CASES, FIGURES, differing, measure, pinned


def measured(name):
    """The case's reader, and its figures."""
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), redirect_stderr(StringIO()):
        os.environ.update(REPRODUCE_DATA=scratch, REPRODUCE_OFFLINE="1")
        backend.choose_onednn(False)  # as in the tests: its padding changes what dropout draws
        run, figures = measure(CASES[name])
        return our_code.reader_of(run.info.config), figures


def renewed_methods(methods, readers, moved):
    """`readers` has each case's reader, and `moved` the cases whose figures have changed."""
    latest = max(methods.values(), default=1)
    changed = {readers[name] for name in moved}
    if any(CASES[name].of_any_reader for name in moved):
        changed = set(readers.values())
    return {
        reader: latest + 1 if reader in changed else methods.get(reader, latest)
        for reader in sorted(set(readers.values()))
    }


def main(arguments):
    files, before = source_digests(*our_code.COMPUTING), pinned()
    outcomes = dict(zip(CASES, Parallel(-1)(map(delayed(measured), CASES)), strict=True))
    readers = {name: reader for name, (reader, _) in outcomes.items()}
    now = {name: figures for name, (_, figures) in outcomes.items()}
    moved = {name: kinds for name in now if (kinds := differing(now[name], before.get(name, {})))}
    for name, kinds in moved.items():
        print(f"{name}: its {' and '.join(kinds)} have moved")
    if moved and arguments != ["--raise"]:
        print("Nothing was renewed. If the change is meant, run `make renew RAISE=1`.")
        return 1

    methods = json.loads(our_code.RELEASED.read_bytes())["methods"]
    renewed = renewed_methods(methods, readers, moved)
    released = {"methods": renewed, "files": files}
    our_code.RELEASED.write_text(json.dumps(released, indent=1) + "\n")
    kept = {name: now[name] if name in moved else before.get(name, now[name]) for name in now}
    lines = [f"{json.dumps(name)}: {json.dumps(figures)}" for name, figures in kept.items()]
    FIGURES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    raised = [
        reader for reader in renewed if renewed[reader] != methods.get(reader, renewed[reader])
    ]
    print(
        f"Make the records of these again: {', '.join(raised)}." if raised else "All records stay."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
