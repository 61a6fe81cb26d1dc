"""The commands on a user's file: `inspect` and `predict`."""

import json
from argparse import Namespace

from reproduce.build.note import built_files
from reproduce.cli.opening import name_of, on_disk, opened, reading_of
from reproduce.common import json_files
from reproduce.datasets.statistics import inspect_file
from reproduce.datasets.text.tokeniser import Tokeniser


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
