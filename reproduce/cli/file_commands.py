"""The commands on a user's file: `inspect`, `predict` and `explain`."""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np

from reproduce.build.note import built_files
from reproduce.cli.opening import name_of, on_disk, opened, reading_of
from reproduce.common import json_files, writing
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.datasets.statistics import inspect_file
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.readers.candidates import with_candidates


def inspect(options: Namespace) -> int:
    reading = reading_of(options, Tokeniser())
    built = built_files(options.file)
    if built:
        found = {name: inspect_file(path, reading) for name, path in built.items()}
        blocks = [{"file": built[name], **facts} for name, facts in found.items()]
    else:
        with on_disk(options.file) as path:
            found = inspect_file(path, reading)
        blocks = [found]
    if options.json:
        print(json.dumps(found))
        return 0
    for facts in blocks:
        for key, value in facts.items():
            if isinstance(value, dict):
                value = "min {min}, mean {mean}, max {max}".format(**value)
            print(f"{key:<32}{'none' if value is None else value}")
    return 0


def predict(options: Namespace) -> int:
    ((run, store),) = opened(options, [options.run])
    for prediction in run.predictions(store, name_of(options.file)):
        print(json.dumps(json_files.plain(prediction), ensure_ascii=False))
    return 0


def explain(options: Namespace) -> int:
    from reproduce.explain.page import MARK, OUTPUTS, page

    output, printed = options.output, str(options.output) in ("-", "/dev/stdout")
    if output.is_dir():
        raise InputError(
            f"-o {output} is a folder. Name a file, such as {output / 'explain.html'}."
        )
    if not printed and output.exists() and not output.is_file():
        raise InputError(f"-o {output} is not a plain file. -o - prints the page.")
    if not printed and not options.force and writing.is_someone_elses(output, MARK):
        raise InputError(f"{output} exists, and is no page of ours. Use another -o, or --force.")
    ((run, store),) = opened(options, [options.run])
    store = with_candidates(store, run.reader, name_of(options.file))
    scorer = run.scorer(store, name_of(options.file), OUTPUTS)
    chosen, kind = np.arange(len(store)), "questions"
    if options.mistakes:
        answered = store.rows["answer"] >= 0
        if not answered.any():
            raise InputError(f"--mistakes needs answers, and {name_of(options.file)} has none.")
        chosen, kind = np.flatnonzero((scorer.score().by_question < 1) & answered), "mistakes"
    shown = chosen[: options.limit]
    title = f"{run.reader.limits.name} on {Path(name_of(options.file)).name}"
    html = page(scorer, shown, f"{title}: {len(shown):,} of {len(chosen):,} {kind}")
    if printed:
        print(html)
    else:
        writing.write_text(output, html)
        say(f"Showing {len(shown):,} of {len(chosen):,} {kind}; --limit sets how many.")
        print(output.absolute())
    return 0
