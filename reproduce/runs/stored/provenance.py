"""What made a result: code, libraries and machine."""

import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from reproduce.readers.info import Origin

_PACKAGES = ("cloze-reproduce", "keras", "tensorflow", "torch", "numpy")


def commit() -> str | None:
    """The checkout's commit, with `-dirty` if its code has been edited. None outside a checkout."""
    root = Path(__file__).resolve().parents[3]
    if not (root / ".git").exists():
        return None

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(root), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        edited = git("status", "--porcelain", "--", "conf", "datasets", "models", "reproduce")
        return git("rev-parse", "--short=12", "HEAD") + ("-dirty" if edited else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def origin(command: str, profile: str, overrides: list[str]) -> Origin:
    return Origin(command, profile, overrides, commit(), versions(), today())
