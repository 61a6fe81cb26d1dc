"""Opening a table of format 1 or 2, which kept each changed setting only as a sentence."""

import ast
import re
from contextlib import suppress
from typing import Any

from reproduce.tables.result import VECTORS, Changed, Result

_SETTING = re.compile(r"(?:([\w.]+)=|word vectors )(.*) \(paper: (.*)\)")


def add_changed_settings(table: Result) -> None:
    for cell in table.cells:
        found = filter(None, map(_SETTING.fullmatch, cell.differences or ()))
        changed = [Changed(one[1] or VECTORS, _value(one[2]), _value(one[3])) for one in found]
        cell.changed = changed or None


def _value(text: str) -> Any:
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(text)
    return text
