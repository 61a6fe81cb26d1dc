"""Questions that a reader cannot take, or that cannot be scored, are refused before any work."""

import numpy as np

from reproduce.common.errors import InputError
from reproduce.datasets.text.languages import HAN
from reproduce.datasets.text.tokeniser import SPELLINGS
from reproduce.datasets.token_store import Ints, Store
from reproduce.readers.info import Limits

MOST_QUERY_TOKENS = MOST_CANDIDATES = 1000  # about twice the most in any published set
_LANGUAGES = {"zh": "Chinese", "en": "English"}


def check_limits(store: Store, model: Limits, where: str) -> None:
    rows, name = store.rows, model.name
    if model.needs_candidates and (bare := np.flatnonzero(rows["candidates"] == 0)).size:
        raise InputError(
            f"{name} chooses among candidates, and question {bare[0] + 1} of {where} has none. "
            "as_reader, cas_avg, cas_sum, cas_max, aoa, ga, dgr, iaa and mcr2_no_mr need none."
        )
    check_lengths(store, model, where)
    if model.max_candidates:
        whose = f" for {name} (model.max_candidates)"
        _check_most(rows["candidates"], model.max_candidates, "candidates", where, whose)
    _check_most(rows["candidates"], MOST_CANDIDATES, "candidates", where)


def check_lengths(store: Store, model: Limits, where: str) -> None:
    rows, whose = store.rows, f" for {model.name} (model.max_tokens)"
    _check_most(rows["document"], model.max_tokens, "document tokens", where, whose)
    _check_most(rows["query"], min(MOST_QUERY_TOKENS, model.max_tokens), "query tokens", where)


def _check_most(counts: Ints, limit: int, unit: str, where: str, whose: str = "") -> None:
    over = np.flatnonzero(counts > limit)
    if over.size:
        raise InputError(
            f"Question {over[0] + 1} of {where} has {counts[over[0]]:,} {unit}. "
            f"The limit is {limit:,}{whose}."
        )


def check_one_blank(store: Store, where: str) -> None:
    for index in range(len(store)):
        blanks = int((store.parts(index)[1] == 0).sum())
        if blanks > 1:
            raise InputError(f"The query of question {index + 1} of {where} has {blanks} blanks.")


def check_blanks(store: Store, where: str) -> None:
    if len(store) and not any((store.parts(at)[1] == 0).any() for at in range(len(store))):
        raise InputError(f"No query of {where} has a blank ({SPELLINGS}).")


def check_answers(store: Store, where: str) -> None:
    """Without candidates the options are single tokens, so no reader could give a phrase."""
    # The last entry is for -1, which stands for no answer.
    is_phrase = np.array([*(" " in word for word in store.words), False])
    lost = np.flatnonzero(is_phrase[store.rows["answer"]] & (store.rows["candidates"] == 0))
    if len(lost) > len(store) / 100:
        raise InputError(
            f"Question {lost[0] + 1} of {where} has an answer of several words, "
            f"'{store.question(lost[0]).answer}', and no candidates. Without them, a reader "
            "chooses one token of the document."
        )


def check_language(store: Store, language: str | None, where: str) -> None:
    """Refuses a document with no Chinese word for a Chinese reader, and the reverse."""
    if not language:
        return
    is_chinese = np.array([bool(HAN.search(word)) for word in store.words])
    for index in range(len(store)):
        document, _, _ = store.parts(index)
        share = is_chinese[document].sum() / max(1, len(document))
        is_foreign = share == 0 if language == "zh" else share > 0.5
        if is_foreign:
            theirs = "not Chinese" if language == "zh" else "Chinese"
            raise InputError(
                f"Question {index + 1} of {where} is {theirs}, and the run was trained on "
                f"{_LANGUAGES[language]}."
            )
