"""The commands that only read: `list`, `report` and `check`. They start without Hydra."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from tabulate import tabulate

from reproduce.cli import run_lists
from reproduce.common.cache import default_data_dir
from reproduce.common.errors import InputError, unknown
from reproduce.common.json_files import Json
from reproduce.common.progress import say
from reproduce.config.folders import CONF, config_folders, group, read_yaml
from reproduce.datasets import download
from reproduce.runs.stored.folder import SHIPPED
from reproduce.runs.stored.listing import list_runs
from reproduce.tables import check as judge
from reproduce.tables.check import FAIL, UNJUDGED, Finding
from reproduce.tables.committed import committed_folder, committed_profiles, committed_table
from reproduce.tables.spec import load_table
from reproduce.tables.table_files import latest_path, read_table, table_paths

# The last is taken so that one set of overrides serves every command.
_KEYS = ("profile", "results_dir", "data_dir", "overwrite", "runs_dir", "offline")
_FILTERS = ("model", "dataset", "state")  # of the runs that `list` shows
_GROUPS = ("model", "dataset", "optimizer", "profile", "experiment")


class _Places:
    """The folders that a command reads."""

    def __init__(self, options: Namespace) -> None:
        given = dict(_setting(override, options.command) for override in options.overrides)
        self.filters = {key: given[key] for key in _FILTERS if key in given}
        self.overwrite = given.get("overwrite", "").lower() == "true"
        self.conf = config_folders(options.config_dir)
        self.tables = group("table", self.conf)
        self.data = Path(given.get("data_dir") or default_data_dir()).expanduser()
        self.runs = Path(given.get("runs_dir", "runs")).expanduser()
        self.results = Path(given.get("results_dir", "results")).expanduser()
        # The profile that was named, or else each that has a table.
        self.profiles = [found for found in sorted(self.results.glob("*/")) if table_paths(found)]
        self.names_a_profile = "profile" in given
        if self.names_a_profile:
            profiles = group("profile", self.conf)
            if given["profile"] not in profiles:
                raise unknown("profile", given["profile"], profiles)
            self.profiles = [self.results / given["profile"]]


def _setting(override: str, command: str) -> tuple[str, str]:
    key, equals, value = override.partition("=")
    keys = [*_KEYS, *(_FILTERS if command == "list" else ())]
    if key not in keys or not equals:
        raise unknown(f"setting for {command}", key, [f"{known}=" for known in keys])
    is_quoted = value[:1] in ("'", '"') and value.endswith(value[0])
    return key, value[1:-1] if is_quoted else value


def list_all(options: Namespace) -> int:
    places = _Places(options)
    tables = []
    for name, path in places.tables.items():
        done = {folder.name: _done(folder / f"{name}.json") for folder in places.profiles}
        tables.append({"table": name, **done, "title": read_yaml(path).get("title")})
    runs, data = list_runs(places.runs, **places.filters), _data_present(places.data)
    if options.json:
        everything = {"runs": runs, "tables": tables, "data": data}
        print(json.dumps(everything, ensure_ascii=False, indent=1))
        return 0
    if places.filters:
        print("\n\n".join(run_lists.sections(runs)) or "There is no such run.")
        return 0
    print(tabulate(tables, "keys"), *run_lists.sections(runs), sep="\n\n", end="\n\n")
    for name in _GROUPS:
        print(f"{name}: {', '.join(group(name, places.conf))}")
    print(f"trained readers: {', '.join(sorted(path.name for path in SHIPPED.glob('*/')))}")
    print(f"\nData in {places.data}:")
    for name, file in data.items():
        print(f"  {name:<12}{file or 'absent'}")
    return 0


def _data_present(data_dir: Path) -> dict[str, str | None]:
    files = group("sources", [CONF])
    sources = read_yaml(files["published"]) | {"books": read_yaml(files["books"])}
    del sources["defaults"]
    return {
        name: download.present(download.Source(**one), data_dir) for name, one in sources.items()
    }


def _done(path: Path) -> str:
    if not path.exists():
        return "-"
    try:
        states = Counter(cell.status for cell in read_table(path).cells)
    except InputError:
        return "(damaged)"
    return f"{states['measured']} of {states.total() - states['quoted']} cells"


def report(options: Namespace) -> int:
    places = _Places(options)
    if not any(map(table_paths, places.profiles)):
        raise InputError(f"{places.results} holds no such table. Run an experiment first.")
    from reproduce.tables.report import write_report

    print(write_report(places.results, places.overwrite))
    return 0


def check(options: Namespace) -> int:
    places, against = _Places(options), options.against
    if against and not any(table_paths(against / folder.name) for folder in places.profiles):
        raise InputError(f"--against {against}: it holds no table of the profiles checked.")
    found: list[Json] = []
    folders = list(places.profiles)
    if not against and not places.names_a_profile:
        folders += [places.results / name for name in committed_profiles(places.results)]
    for folder in dict.fromkeys(folders):
        written = [path.stem for path in table_paths(folder)]
        required = [name for name, path in places.tables.items() if _requires(path, folder.name)]
        with committed_folder(folder.name, against) as committed:
            before = [path.stem for path in table_paths(committed)]
            for name in dict.fromkeys(options.table or [*written, *required, *before]):
                for finding in _findings(folder / f"{name}.json", committed, places):
                    if options.column and finding.column not in (None, *options.column):
                        continue
                    found.append({"profile": folder.name, "table": name, **asdict(finding)})
    if all(finding["verdict"] == UNJUDGED for finding in found):
        nothing = Finding(FAIL, f"{places.results} holds no figure that can be judged")
        found.append({"profile": None, "table": None, **asdict(nothing)})
    counts = dict.fromkeys(judge.VERDICTS, 0) | Counter(finding["verdict"] for finding in found)
    if options.json:
        print(json.dumps({"findings": found, "counts": counts}, ensure_ascii=False, indent=1))
    else:
        total = ", ".join(f"{count} {verdict.lower()}" for verdict, count in counts.items())
        print(*map(_line, found), judge.TOLERANCE, total, sep="\n")
    return 1 if counts[FAIL] else 0


def _line(finding: Json) -> str:
    verdict = f"{finding['verdict']:<9}"
    if not finding["table"]:
        return verdict + finding["why"]
    names = [f"{finding['profile']}/{finding['table']}", finding["row"], finding["column"]]
    return f"{verdict}{' '.join(filter(None, names))}: {finding['why']}"


def _requires(table: Path, profile: str) -> bool:
    return "required" in read_yaml(table).get("profiles", {}).get(profile, {})


def _findings(path: Path, against: Path, places: _Places) -> list[Finding]:
    """Of the table's latest outcome. If `path` keeps an earlier one, that must be sound too."""
    if not path.exists():
        was = "committed" if (against / path.name).exists() else "required"
        return [Finding(FAIL, f"{was}, but missing")]
    spec = load_table(path.stem, places.conf) if path.stem in places.tables else None
    judged = path
    found: list[Finding] = []
    try:
        if latest_path(path).exists():
            judged = latest_path(path)
            say(f"Judging {judged}, which the last {path.stem} gave. Delete it to judge {path}.")
            found += judge.integrity(read_table(path), path.parent, spec)
        committed = committed_table(judged, against)
        return [*found, *judge.findings(read_table(judged), path.parent, spec, committed)]
    except InputError as error:
        return [Finding(FAIL, str(error))]
    except (AssertionError, KeyError, TypeError, ValueError) as error:
        return [Finding(FAIL, f"{judged} is damaged ({error!r})")]
