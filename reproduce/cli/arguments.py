"""Each command's arguments and help. Imports nothing heavy."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from pathlib import Path

from reproduce.common.backend import PRECISIONS

EXPERIMENTS = {
    "table1": "CAS paper: statistics of People's Daily and Children's Fairy Tale",
    "table2": "CAS paper: layer sizes and dropout",
    "table3": "CAS paper: statistics of CNN and CBT",
    "table4": "CAS paper: accuracy on CNN and CBT",
    "table5": "CAS paper: accuracy on People's Daily and Children's Fairy Tale",
    "mcr2-table1": "McR² paper: accuracy on CBT and Who-did-What",
    "mcr2-table2": "McR² paper: ablations",
    "mcr2-table3": "McR² paper: the BERT encoder",
    "mcr2-figure2": "McR² paper: accuracy by query and document length",
    "mcr2-figure4": "McR² paper: a case study with its supporting scores",
    "mcr2-time": "McR² paper: training time against -fus",
    "pretrained": "pretrained language models beside trained readers",
    "equal-budget": "every trained reader on the same questions, vectors, width and steps",
    "all": "every experiment, sharing runs between them",
}
LARGE_INPUTS = (
    "pd",
    "cnn",
    "longest",
    "batches",
    "build",
    "segmenter",
    "predict",
    "commands",
    "language-models",
)
SLICES = ("frequency", "answer", "unseen", "in_query", "document_length", "query_length")
_RUN = (
    "a run's folder or name, mcr2-cbt-ne, mcr2-cbt, cas-pd, cas-stories, hf://NAME, "
    "or a file of predictions"
)
_SETTINGS = """settings, written key=value (docs/commands.md has them all):
  profile=paper|rebuilt|demo|smoke   which data and sizes (default: paper)
  model=cas_avg dataset=pd seed=1    for train
  name=NAME                          for train: a name that works wherever the run's folder does
  seeds=[1,2,3] rows=[as,cas_avg]    for a table
  dry_run=true                       list the runs, missing data and time; train nothing
  offline=true                       never download
  data_dir=... runs_dir=... results_dir=...
  +experiment=NAME                   a set of overrides from experiment/NAME.yaml
  hydra/launcher=joblib              or submitit_slurm"""
_DATASET = """settings, written key=value:
  dataset=cbt_ne    which dataset (default: pd)
  profile=rebuilt   which version of it (default: paper)
  data_dir=... offline=true"""
_PLACES = """settings, written key=value:
  profile=...   only this profile (default: each that has results)
  results_dir=... data_dir=... runs_dir=...
  model=... dataset=... state=finished|running|stopped|failed   for list: only such runs"""


def parsers(own_tables: Iterable[str] = ()) -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """The top parser, and each command's. `handler` is a module of this package and a function."""
    start = "Start with: python -m reproduce table5 profile=demo"
    top = ArgumentParser("python -m reproduce", epilog=start)
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def command(
        name: str, handler: str, summary: str, *parts: Callable[[ArgumentParser], None]
    ) -> None:
        parser = commands.add_parser(
            name, help=summary, description=summary, formatter_class=RawDescriptionHelpFormatter
        )
        parser.set_defaults(command=name, handler=handler)
        for add_to in parts:
            add_to(parser)

    for name, summary in (dict.fromkeys(own_tables, "a table of your own") | EXPERIMENTS).items():
        command(name, "experiments:run", summary, _settings, _sweep)
    command(
        "list",
        "results:list_all",
        "list the tables, your runs, and the data that is present",
        _places,
        _json,
    )
    command("clean", "clean:run", "show what runs and caches take, or delete some", _clean, _json)
    command(
        "train",
        "train:run",
        "train one reader, or with -m a sweep of them",
        _settings,
        _sweep,
        _train,
    )
    command(
        "inspect",
        "file_commands:inspect",
        "show a question file's format, counts, lengths and oddities",
        _file,
        _json,
    )
    command(
        "evaluate",
        "scores:evaluate",
        "score a run, or a file of predictions, on your questions",
        _run,
        _file,
        _evaluate,
        _json,
    )
    command(
        "compare",
        "scores:compare",
        "score several runs on the same questions, and test their differences",
        _runs,
        _file,
        _evaluate,
        _json,
    )
    command(
        "predict",
        "file_commands:predict",
        "print a run's answers, as one line of JSON for each question",
        _run,
        _typed_file,
    )
    command(
        "explain",
        "explain:run",
        "write an HTML page that shows where a reader looked, or where two disagree",
        _explain,
        _json,
    )
    command("export", "export:reader", "write a run as a TensorFlow SavedModel", _export)
    command(
        "export-data",
        "export:data",
        "write a dataset's splits as JSON Lines or Parquet",
        _settings,
        _export_data,
    )
    command("build", "build:run", "make cloze questions from raw or tagged text", _build, _encoding)
    command("download", "download:run", "fetch and verify a profile's data", _settings)
    command("report", "results:report", "redraw the results page from the records", _places)
    command(
        "check",
        "results:check",
        "compare results with the papers' and with committed ones",
        _places,
        _check,
        _json,
    )
    command(
        "benchmark",
        "benchmark:run",
        "time the readers against plain Keras and PyTorch",
        _settings,
        _benchmark,
        _json,
    )
    return top, dict(commands.choices)


def _settings(parser: ArgumentParser) -> None:
    parser.epilog = _SETTINGS
    add = parser.add_argument
    add("overrides", metavar="KEY=VALUE", nargs="*", help="Hydra overrides")
    add(
        "--config-dir",
        "-cd",
        metavar="DIR",
        type=Path,
        help="a folder of your own YAML files, laid out like conf/",
    )


def _places(parser: ArgumentParser) -> None:
    _settings(parser)
    parser.epilog = _PLACES


def _sweep(parser: ArgumentParser) -> None:
    """Hydra's own flags."""
    add = parser.add_argument
    add(
        "-m",
        "--multirun",
        action="store_true",
        help="make a run for each combination of the listed values",
    )
    add("-c", "--cfg", choices=("job", "hydra", "all"), help="print the config, and run nothing")
    add("--resolve", action="store_true", help="with --cfg: fill in each ${...}")
    add("-p", "--package", help="with --cfg: only this part, such as model.head")
    kinds = ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")
    add("-i", "--info", nargs="?", const="all", choices=kinds, help="print how it was composed")


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", help="the encoding of your files (default: utf-8)"
    )


def _questions(parser: ArgumentParser) -> None:
    _encoding(parser)
    add = parser.add_argument
    add("--format", help="the file's format, such as csv or lambada (default: told from the file)")
    own = "the file's own name for document, query, answer, answers, candidates, id or prediction"
    add("--column", metavar="FIELD=NAME", action="append", default=[], help=own)
    counted = "what answers that are indices count from, where the file does not show it"
    add("--first-index", type=int, choices=(0, 1), help=counted)
    add("--segmenter", metavar="MODEL", help="for typed Chinese: a spaCy model or pkuseg folder")


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", metavar="FILE", type=Path, help="your questions, or a folder from `build`")
    add(
        "--valid",
        metavar="FILE",
        type=Path,
        help="questions that choose the checkpoint (default: the last tenth of --train)",
    )
    add("--test", metavar="FILE", type=Path, help="questions to score once training has ended")
    add("--init-from", metavar="RUN", type=Path, help="start from this finished run's weights")
    _questions(parser)


def _run(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", type=Path, help=_RUN)
    _beside_a_run(parser)
    _precision(parser)


def _runs(parser: ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", type=Path, nargs="+", help=_RUN)
    _beside_a_run(parser)
    _precision(parser)


def _precision(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--precision",
        choices=PRECISIONS,
        help="of the matrix products; auto takes bfloat16 where the CPU has it, which is faster "
        "and changes a few close answers",
    )


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        metavar="SLICE",
        action="append",
        default=[],
        help=f"also give the figures for each group: {', '.join(SLICES)}, or a column of FILE",
    )


def _beside_a_run(parser: ArgumentParser) -> None:
    add = parser.add_argument
    moved = "where the run's GloVe file, spaCy model or BERT folder is now"
    add("--vectors", metavar="FILE", type=Path, help=moved)
    own = "a module of yours that holds the run's own layers, features or reader"
    add("--import", dest="imports", metavar="MODULE", action="append", default=[], help=own)


def _file(parser: ArgumentParser, nargs: str | None = None) -> None:
    kinds = "a file, folder, archive.zip/member, or - for stdin"
    parser.add_argument("file", metavar="FILE", type=Path, nargs=nargs, default="-", help=kinds)
    _questions(parser)


def _typed_file(parser: ArgumentParser) -> None:
    _file(parser, "?")
    _candidates(parser)


def _candidates(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--candidates", metavar="A,B", help="the options of every question, in place of its own")


def _clean(parser: ArgumentParser) -> None:
    parser.epilog = "settings, written key=value:\n  runs_dir=... data_dir=..."
    what = "a run's folder or name, a cache's name, or `stopped` or `failed` for all such runs"
    parser.add_argument("what", metavar="NAME", nargs="*", help=what)
    parser.add_argument("--yes", action="store_true", help="delete without asking")


def _explain(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", type=Path, help=_RUN)
    rest = "the questions (default: stdin); before them, a second RUN to set beside the first"
    add("more", metavar="[RUN] FILE", type=Path, nargs="*", help=rest)
    for add_to in (_beside_a_run, _precision, _questions, _candidates):
        add_to(parser)
    where = "the page to write, or - to print it (default: explain.html)"
    add("-o", "--output", metavar="PAGE", type=Path, default="explain.html", help=where)
    add("--force", action="store_true", help="replace PAGE even if it is not a page of ours")
    add("--mistakes", action="store_true", help="show only the questions that were missed, or tied")
    add("--limit", metavar="N", type=_positive, default=50, help="questions shown (default: 50)")


def _export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", type=Path, help="a run folder, or a shipped reader's name")
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="a new or empty folder")
    _beside_a_run(parser)


def _export_data(parser: ArgumentParser) -> None:
    parser.epilog = _DATASET
    add = parser.add_argument
    add(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="gets a file for each split"
    )
    add("--format", choices=("jsonl", "parquet"), default="jsonl", help="default: jsonl")
    add("--split", metavar="NAME", action="append", help="only this one (default: all)")
    add("--force", action="store_true", help="replace files that are in DIR already")


def _check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--against",
        metavar="DIR",
        type=Path,
        help="results to compare with (default: results, as git has them)",
    )
    add("--table", metavar="NAME", action="append", help="only this table (default: all)")
    add("--column", metavar="ID", action="append", help="only this column (default: all)")


def _benchmark(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rounds", metavar="N", type=_positive, default=5, help="timed batches (default: 5)")
    add("--scaling", action="store_true", help="also time documents ten times as long")
    add("--large", choices=LARGE_INPUTS, help="time a whole command on a large input instead")


def _build(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="TEXT", type=Path, nargs="+", help="files, or folders of text files")
    where = "where train, valid and test go (default: questions)"
    add("-o", "--output", metavar="DIR", type=Path, default="questions", help=where)
    add("--language", choices=("zh", "en"), help="default: told from the files")
    add("--format", choices=("pd", "cbt", "jsonl"), help="default: pd for zh, cbt for en")
    add("--model", metavar="MODEL", help="a spaCy model's name or folder (default: *_core_web_sm)")
    add("--segmenter", metavar="DIR", help="a pkuseg model folder, in place of the spaCy model's")
    add(
        "--kind",
        choices=("NE", "CN"),
        action="append",
        help="blank English names, or common nouns (default: both)",
    )
    add(
        "--max-tokens",
        metavar="N",
        type=_positive,
        default=400,
        help="the most tokens in a Chinese passage (default: 400)",
    )
    share = "the share of the documents that valid and test each get (default: 0.1)"
    add("--held-out", metavar="SHARE", type=float, default=0.1, help=share)
    add("--seed", type=int, default=0, help="decides the splits and the candidates (default: 0)")
    add("--jobs", metavar="N", type=_positive, help="processes (default: one for each core)")
    add("--force", action="store_true", help="replace questions that are in DIR already")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("expected a whole number above zero")
    return int(text)
