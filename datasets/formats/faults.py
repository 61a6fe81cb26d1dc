"""What a format's reader does with one malformed question: refuse the file, or leave it out."""

from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn

from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.datasets.question import Question

OnFault = Callable[[InputError], None]
_ONE_IN = 1000  # questions of an official training file may be malformed; one always may
_MOST = 1000  # that the largest such file could excuse


def refuse(fault: InputError) -> NoReturn:
    raise fault


def tolerated(questions: Iterable[Question], faults: list[InputError]) -> Iterator[Question]:
    """The questions of a reader that puts its faults in `faults`, unless there are too many."""
    count = 0
    for question in questions:
        if len(faults) > _MOST:
            break
        count += 1
        yield question
    allowed = min(_MOST, max(1, count // _ONE_IN)) if count else 0
    if len(faults) > allowed:
        raise InputError(
            f"{faults[0]}. That is the first of {len(faults):,} malformed questions, where one "
            f"in {_ONE_IN:,} may be left out."
        )
    for fault in faults:
        say(f"Left out a malformed training question: {fault}")
