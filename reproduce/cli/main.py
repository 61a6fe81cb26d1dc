"""Picks the command, and turns faults into messages and exit statuses."""

import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any, TextIO

from reproduce.cli.arguments import parsers
from reproduce.common.errors import InputError, unknown
from reproduce.common.progress import discard, say


def main(arguments: Sequence[str]) -> int:
    """Returns 0 for success, 1 for a failed run or check, and 2 for bad usage or input."""
    if not arguments or arguments[0] in ("-h", "--help"):
        _Outliving(sys.stdout).write(parsers()[0].format_help())
        return 0 if arguments else 2
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(arguments[0], arguments[1:])
    except InputError as error:
        return _fail(str(error), 2)
    except BrokenPipeError:
        discard(sys.stdout)
        return 0
    except (IsADirectoryError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        return _fail(f"{error.filename}: {error.strerror}", 2)
    except (OSError, FloatingPointError) as error:
        return _fail(str(error), 1)
    except KeyboardInterrupt:
        forced = "force=true" in map(str.lower, arguments)
        but = ", but force=true also repeats the runs that have just finished" if forced else ""
        return _fail(f"Stopped. The same command goes on from here{but}.", 1)


def _run(name: str, arguments: Sequence[str]) -> int:
    # Any other name may be a table in the user's own --config-dir.
    own_table = any(argument.startswith(("--config-dir", "-cd")) for argument in arguments)
    _, commands = parsers([name] if own_table and name not in parsers()[1] else [])
    if name not in commands:
        raise unknown("command", name, commands)
    # Settings may stand between flags, which the top parser could not take.
    with redirect_stdout(_Outliving(sys.stdout)):
        options = commands[name].parse_intermixed_args(arguments)
    module, function = options.handler.split(":")
    # `predict` only prints, so it may stop when its reader does.
    with redirect_stdout(sys.stdout if name == "predict" else _Outliving(sys.stdout)):
        status: int = getattr(import_module(f"reproduce.cli.{module}"), function)(options)
        sys.stdout.flush()
    return status


class _Outliving:
    """Output whose reader may leave, as `head` does. The command still writes its files, and
    keeps its exit status.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def flush(self) -> None:
        self.write("")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            discard(self._stream)
        return len(text)


def _fail(message: str, status: int) -> int:
    say(f"error: {message}")
    return status
