"""Faults that the user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """A file, argument or setting cannot be used as given.

    It is a `ValueError`, whose message names the cause.

    Examples:
        >>> try:
        ...     list(read_questions("absent.jsonl"))
        ... except InputError as error:
        ...     print(error)
        absent.jsonl: no such file or folder
    """


class MissingData(InputError):
    """A file is not there, and could not be fetched."""


def at_line(path: Path, line: int | str, problem: str) -> InputError:
    """A file without lines says `row 3` or `item 3`."""
    place = f"line {line}" if isinstance(line, int) else line
    return InputError(f"{path}, {place}: {problem}")


def missing_extra(what: str, extra: str) -> MissingData:
    command = f'pip install ".[{extra}]"'
    return MissingData(f"{what} needs the `{extra}` extra: run `{command}` in a clone.")


def unknown(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """Refuse `name`, and point at the nearest valid one."""
    names = sorted(valid)
    listing = f" Choose from: {', '.join(names)}." if 0 < len(names) <= 25 else ""
    return InputError(f"Unknown {kind} '{name}'.{suggestion(name, names)}{listing}")


def suggestion(name: str, valid: Iterable[str]) -> str:
    nearest = get_close_matches(name, sorted(valid), n=1, cutoff=0)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
