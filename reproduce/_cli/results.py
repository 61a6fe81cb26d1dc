"""The commands that only read: `list`, `report` and `check`."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from reproduce._cli.overrides import combinations
from reproduce._schema import Settings
from reproduce._settings import Composer, key_of
from reproduce._stored import Json
from reproduce._tables import check as judge
from reproduce._tables.check import FAIL, Finding
from reproduce._tables.files import read_table, table_paths
from reproduce._tables.spec import Table, load_table, table_files
from reproduce.datasets import _download
from reproduce.datasets._errors import InputError


def _open(options: Namespace) -> tuple[Composer, Settings, list[Path]]:
    """The folder of the profile that was named, or else of each profile that has a table."""
    composer, (overrides,) = combinations(options)
    settings = composer.settings(overrides)
    root = Path(settings.results_dir)
    if "profile" in map(key_of, overrides):
        return composer, settings, [root / settings.profile_name]
    return composer, settings, [folder for folder in sorted(root.glob("*/")) if table_paths(folder)]


def list_all(options: Namespace) -> int:
    composer, settings, folders = _open(options)
    rows = []
    for name in table_files(composer.folders):
        done = {folder.name: _done(folder / f"{name}.json") for folder in folders}
        rows.append({"experiment": name, **done, "title": load_table(name, composer.folders).title})
    print(tabulate(rows, "keys"), end="\n\n")
    for group in ("model", "dataset", "profile"):
        print(f"{group}: {', '.join(composer.options(group))}")
    print(f"\nData in {settings.data_dir}:")
    for name, source in settings.sources.items():
        print(f"  {name:<12}{_download.present(source, Path(settings.data_dir)) or 'absent'}")
    return 0


def _done(path: Path) -> str:
    if not path.exists():
        return "-"
    states = Counter(cell["status"] for cell in read_table(path)["cells"])
    return f"{states['measured']} of {states.total() - states['quoted']} cells"


def report(options: Namespace) -> int:
    _, settings, folders = _open(options)
    if not any(map(table_paths, folders)):
        raise InputError(f"{settings.results_dir} holds no table. Run an experiment first.")
    from reproduce._tables.report import write_report

    print(write_report(Path(settings.results_dir), folders))
    return 0


def check(options: Namespace) -> int:
    composer, settings, folders = _open(options)
    if options.against and not any(table_paths(options.against / f.name) for f in folders):
        raise InputError(f"--against {options.against}: it holds no table of the profiles checked.")
    specs = {name: load_table(name, composer.folders) for name in table_files(composer.folders)}
    verdicts: Counter[str] = Counter()
    for folder in folders:
        required = [name for name, spec in specs.items() if spec.for_profile(folder.name).required]
        for name in dict.fromkeys([*(path.stem for path in table_paths(folder)), *required]):
            committed = (options.against or Path("results")) / folder.name / f"{name}.json"
            for finding in _findings(folder / f"{name}.json", specs.get(name), committed):
                verdicts[finding.verdict] += 1
                print(f"{finding.verdict:<9}{folder.name}/{name} {finding.subject}: {finding.why}")
    if not verdicts:
        print(f"{FAIL:<9}{settings.results_dir} holds no table to check")
        return 1
    print(judge.TOLERANCE)
    print(", ".join(f"{verdicts[v]} {v.lower()}" for v in (judge.PASS, FAIL, judge.UNJUDGED)))
    return 1 if verdicts[FAIL] else 0


def _findings(path: Path, spec: Table | None, committed: Path) -> list[Finding]:
    if not path.exists():
        return [Finding(FAIL, "table", "required, but missing")]
    try:
        before: Json | None = None
        if committed.exists() and not committed.samefile(path):
            before = read_table(committed)
        return list(judge.findings(read_table(path), path.parent, spec, before))
    except InputError as error:
        return [Finding(FAIL, "file", str(error))]
    except (KeyError, TypeError, ValueError) as error:
        return [Finding(FAIL, "file", f"{path} is damaged ({error!r})")]
