"""`export` and `export-data`: a reader or a dataset, for use in another system."""

import os
from argparse import Namespace

from reproduce.cli.opening import import_modules
from reproduce.common import writing
from reproduce.common.errors import MissingData, unknown
from reproduce.common.progress import say
from reproduce.runs.stored.run import load_run


def reader(options: Namespace) -> int:
    # Beside a GPU, Keras would put cuDNN's operation into the graph, and no CPU could run it.
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    from reproduce.export import saved_model

    run = load_run(options.run, options.vectors)
    import_modules(options.imports)
    saved_model.export(run, options.output)
    print(options.output.absolute())
    return 0


def data(options: Namespace) -> int:
    """A split whose data is missing is reported, and the others are written."""
    from reproduce.cli.overrides import composing
    from reproduce.export import splits
    from reproduce.runs.planning.data import Data

    composer, overrides = composing(options)
    settings = composer.settings(overrides)
    names = options.split or list(settings.dataset.splits)
    for name in names:
        if name not in settings.dataset.splits:
            raise unknown(f"split of {settings.dataset.name}", name, settings.dataset.splits)
    paths = {name: options.output / f"{name}.{options.format}" for name in names}
    if not options.force:
        writing.refuse_taken(paths.values())
    writing.require_writable(options.output.absolute())

    sets, status = Data(), 0
    for name, path in paths.items():
        try:
            prepared = sets.split(settings, name)
        except MissingData as error:
            say(f"{name} is not written. {error}")
            status = 1
            continue
        if not settings.dry_run:
            splits.export(prepared.open(), name, path)
        print(f"{path}: {prepared.questions:,} questions")
    return status
