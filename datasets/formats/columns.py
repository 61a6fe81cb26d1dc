"""Which of a row's keys holds each field of a question."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from string import ascii_lowercase
from typing import Any

from reproduce.common.errors import InputError, unknown

# Each field's usual names, in any case. The first is its own.
NAMES = {
    "document": ("document", "context", "passage", "sentences", "story", "article", "doc", "text"),
    "query": ("query", "question", "cloze"),
    "answer": ("answer", "target", "gold"),
    "answers": ("answers", "groundtruth", "ground_truth"),
    "candidates": ("candidates", "options", "choices"),
    "distractors": ("distractors",),
    "id": ("id", "qid", "idx", "uid", "question_id", "query_id", "example_id", "sample_id", "guid"),
    "by_words": ("by_words",),
}
# These can mean other things too, so they count only where a field has no key of a usual name.
_FURTHER_NAMES = {
    "document": ("content",),
    "query": ("sentence",),
    "candidates": ("entities", "endings"),
    "answer": ("label", "answerkey", "answer_key", "answer_index", "answer_idx"),
}
PREDICTION_FIELDS = ("prediction", "scores", "prediction_id")  # in another system's file
_OPTION_STEMS = ("", "option", "opt", "choice", "candidate", "ending")
_IN_A_SERIES = re.compile(r"(?P<stem>.*?)_?(?P<place>[0-9]{1,3}|[a-z])")


@dataclass(frozen=True)
class Layout:
    keys: dict[str, str]  # by field
    options: list[str]  # if the candidates stand in several columns
    unread: list[str]

    @property
    def has_candidates(self) -> bool:
        return bool(self.options) or "candidates" in self.keys or "distractors" in self.keys

    @property
    def first_index(self) -> int | None:
        """The number of the first of numbered columns."""
        number = re.search("[0-9]+$", plain(self.options[0])) if self.options else None
        return int(number[0]) if number and int(number[0]) in (0, 1) else None


def mapped(pairs: Collection[str]) -> dict[str, str]:
    """The `FIELD=NAME` pairs of `--column`, as a dict."""
    columns = {}
    for pair in pairs:
        field, _, name = pair.partition("=")
        if field not in (*NAMES, *PREDICTION_FIELDS) and name in NAMES:
            field, name = name, field
        if not name:
            raise InputError(f"--column {pair}: write FIELD=NAME, such as candidates=alternatives.")
        columns[field] = name
    return columns


def check_fields(columns: Mapping[str, str]) -> None:
    for field in columns:
        if field not in NAMES:
            raise unknown("field for --column", field, NAMES)


def is_header(names: Sequence[str], columns: Mapping[str, str]) -> bool:
    known = {plain(name) for listed in columns.values() for name in listed.split(",")}
    known |= {name for each in (*NAMES.values(), *_FURTHER_NAMES.values()) for name in each}
    fields = sum(plain(name) in known for name in names)
    return fields > 1 or (fields == 1 and bool(option_columns(names)))


def layout_of(row: Mapping[str, Any], columns: Mapping[str, str]) -> Layout:
    """`columns` holds the names that the user has given."""
    present = list(row)
    keys, options = {}, []
    for field, name in columns.items():
        if field == "candidates" and "," in name and not key_among(present, [name]):
            options = [_given_key(present, part) for part in name.split(",")]
        else:
            keys[field] = _given_key(present, name)

    def free() -> list[str]:
        return [key for key in present if key not in (*keys.values(), *options)]

    def is_settled(field: str) -> bool:
        same = {"answer": "answers", "answers": "answer"}.get(field, field)
        return field in keys or same in keys or (field == "candidates" and bool(options))

    for field, names in NAMES.items():
        if not is_settled(field) and (key := key_among(free(), names)):
            keys[field] = key
    if not is_settled("candidates"):
        options = option_columns(free())
    for field, names in _FURTHER_NAMES.items():
        is_needless = field == "answer" and not is_settled("candidates")  # a label is a place
        if not is_settled(field) and not is_needless and (key := key_among(free(), names)):
            keys[field] = key
    layout = Layout(keys, options, unread=free())
    _check(layout, present)
    return layout


def option_columns(keys: Sequence[str], stems: Collection[str] | None = _OPTION_STEMS) -> list[str]:
    """Two or more keys such as option1 and option2, or A and B, in their order."""
    series: dict[str, dict[str, str]] = {}
    for key in keys:
        found = _IN_A_SERIES.fullmatch(plain(key).strip("()."))
        if found and (stems is None or found["stem"] in stems):
            series.setdefault(found["stem"], {})[found["place"]] = key
    for by_place in series.values():
        count = len(by_place)
        for places in (range(count), range(1, count + 1), ascii_lowercase[:count]):
            if count > 1 and {str(place) for place in places} == by_place.keys():
                return [by_place[str(place)] for place in places]
    return []


def key_among(present: Sequence[str], names: Sequence[str]) -> str | None:
    """The first name is the field's own, and wins. Between two others, the user must choose."""
    field = names[0]
    if field in present:
        return field
    found = [key for key in present if plain(key) == plain(field)]
    found = found or [key for key in present if plain(key) in names]
    if len(found) > 1 and field != "id":
        raise ValueError(
            f"{quoted(found)} could each be the {field}. Choose with --column {field}=NAME."
        )
    return found[0] if found else None


def plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def quoted(keys: Sequence[str]) -> str:
    return ", ".join(f"'{key[:40]}'" for key in keys[:12]) or "nothing"


def _given_key(present: Sequence[str], name: str) -> str:
    key = key_among(present, [name])
    if key is None:
        raise ValueError(f"there is no '{name}' among {quoted(present)}")
    return key


def _check(layout: Layout, present: Sequence[str]) -> None:
    has = {*layout.keys, *(["candidates"] if layout.options else [])}
    if "answers" in has:
        has.add("answer")
    lacking = [field for field in ("document", "query", "answer", "candidates") if field not in has]
    for key in layout.unread:
        meant = get_close_matches(key.lower(), lacking, n=1, cutoff=0.8)
        if meant and "." not in key and not key.lower().endswith("id"):
            raise ValueError(f"unknown key '{key}'; did you mean '{meant[0]}'?")
    if "document" in lacking and "query" in lacking:
        raise ValueError(
            f"'document', 'query' is missing; there is {quoted(present)}. "
            "Map one with --column document=NAME."
        )
