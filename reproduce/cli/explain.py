"""`explain`: a page on where one reader looked, or on where two disagree."""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np

from reproduce.cli.opening import name_of, opened
from reproduce.common import writing
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.datasets.token_store import Ints
from reproduce.explain.page import MARK, OUTPUTS, page
from reproduce.readers.candidates import with_candidates
from reproduce.readers.scoring import Scorer


def run(options: Namespace) -> int:
    *second, options.file = options.more or [Path("-")]
    if len(second) > 1 or options.run in second:
        raise InputError("explain takes one reader, or two different ones, and then the file.")
    output, where = options.output, name_of(options.file)
    printed = str(output) in ("-", "/dev/stdout")
    if not printed:
        _require_free(output, options.force)
    scorers = {
        run.name: run.scorer(with_candidates(store, run.reader, where), where, OUTPUTS)
        for run, store in opened(options, [options.run, *second])
    }
    chosen, kind = _chosen(list(scorers.values()), options.mistakes, where)
    shown = chosen[: options.limit]
    count = f"{len(shown):,} of {len(chosen):,} {kind}"
    html = page(scorers, shown, f"{' and '.join(scorers)} on {Path(where).name}: {count}")
    if printed:
        print(html)
        return 0
    writing.write_text(output, html)
    say(f"Showing {count}; --limit sets how many.")
    about = {"page": str(output.absolute()), "shown": (shown + 1).tolist(), "of": len(chosen)}
    print(json.dumps(about, ensure_ascii=False) if options.json else about["page"])
    return 0


def _require_free(output: Path, force: bool) -> None:
    if output.is_dir():
        raise InputError(
            f"-o {output} is a folder. Name a file, such as {output / 'explain.html'}."
        )
    if output.exists() and not output.is_file():
        raise InputError(f"-o {output} is not a plain file. -o - prints the page.")
    if not force and writing.is_someone_elses(output, MARK):
        raise InputError(f"{output} exists, and is no page of ours. Use another -o, or --force.")


def _chosen(scorers: list[Scorer], only_mistakes: bool, where: str) -> tuple[Ints, str]:
    """The questions to show, and what they are."""
    answered = scorers[0].questions.store.rows["answer"] >= 0
    kept, kind = np.ones(len(answered), bool), "questions"
    if only_mistakes and not answered.any():
        raise InputError(f"--mistakes needs answers, and {where} has none.")
    scores = [scorer.score() for scorer in scorers] if only_mistakes or scorers[1:] else []
    if only_mistakes:
        kept &= answered & np.any([one.by_question < 1 for one in scores], axis=0)
        kind = "mistakes"
    if scorers[1:]:
        first, second = (
            [{answer.casefold() for answer in outcome.chosen} for outcome in one.outcomes]
            for one in scores
        )
        kept &= np.array([own != other for own, other in zip(first, second, strict=True)], bool)
        kind = "disagreements"
    return np.flatnonzero(kept), kind
