"""The questions that a reader could not have answered rightly, whatever it had learned."""

from reproduce.common.progress import say
from reproduce.datasets.text.languages import HAN
from reproduce.datasets.token_store import Store
from reproduce.readers.scoring import Scores


def indices(scores: Scores) -> list[int]:
    return [
        index
        for index, outcome in enumerate(scores.outcomes)
        if not (outcome.right_options or outcome.score or outcome.own_answers)
    ]


def report(store: Store, scores: Scores, points: bool) -> None:
    lost = indices(scores)
    miscut = [index for index in lost if _is_cut_otherwise(store, index)]
    absent = sorted(set(lost) - set(miscut))
    if miscut:
        say(
            f"{len(miscut):,} of {len(store):,} questions count as wrong, such as question "
            f"{miscut[0] + 1}: their answer is in the text, but the segmenter does not make it one "
            "word. A candidate would be found however it is cut."
        )
    if absent:
        say(
            f"{len(absent):,} of {len(store):,} questions count as wrong, such as question "
            f"{absent[0] + 1}: they have no blank, or their answer is not in their document."
        )
    if points and len(absent) > len(store) / 2:
        say("This reader chooses among its document's words. A language model need not: hf://NAME.")


def _is_cut_otherwise(store: Store, index: int) -> bool:
    question = store.question(index)
    answer, document = question.answer or "", question.document
    return bool(HAN.search(answer)) and answer not in document and answer in "".join(document)
