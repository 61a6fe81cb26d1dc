"""A run's unexpected error, as one line that shows its cause."""

import re

from reproduce.common.errors import InputError

_STACK = re.compile(r'^\s*File ".*$', re.MULTILINE)
_ASIDES = re.compile(r"\[\[.*?\]\]|\[Op:.*?\]|^Hint: .*$|\x1b\[\d+m", re.MULTILINE)
_MEMORY = re.compile(r"\bOOM\b|out of memory|ResourceExhausted|MemoryError", re.IGNORECASE)
_LONGEST = 600  # characters
LESS_MEMORY = "A smaller training.micro_batch takes less memory, and continues the same run."


def describe(error: BaseException) -> str:
    """TensorFlow puts the stack that built the graph first, and the cause last."""
    if isinstance(error, InputError | OSError | FloatingPointError):  # these say it themselves
        return str(error)
    cause = " ".join(_ASIDES.sub("", _STACK.split(str(error))[-1]).split())
    if len(cause) > _LONGEST:  # cuDNN's failures list a layer's sizes between cause and status
        cause = f"{cause[: _LONGEST // 2]} ... {cause[-_LONGEST // 2 :]}"
    line = f"{type(error).__name__}: {cause}"
    return f"{line} {LESS_MEMORY}" if _MEMORY.search(line) else line
