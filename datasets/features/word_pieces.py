"""A pretrained encoder's word pieces, in segments, with the way back to the words; or a frozen
encoder's states.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import ceil

import numpy as np

from reproduce.datasets.features import Array, Batch, BatchQuestions, feature, pad

Pieces = Sequence[Sequence[int]]  # the ids of each word of a text
ENCODER_INPUTS = ("token_ids", "segment_ids", "padding_mask")
_WORD_PIECES = 20  # at most, so that any word fits in a segment


def apart(texts: Sequence[Pieces], ends: tuple[int, int], length: int) -> Batch:
    """Each text in segments of at most `length` ids with both `ends`.

    `places` [text, word] is where each word's first piece stands once the segments are flattened.
    """
    segments: list[list[int]] = []
    starts = []
    for text in texts:
        own, at = _in_segments(text, room=length - 2)
        starts.append(at + np.array([len(segments), 1]))
        segments += [[ends[0], *segment, ends[1]] for segment in own]
    return _as_arrays(segments, {"places": starts})


def together(
    documents: Sequence[Pieces],
    queries: Sequence[Pieces],
    blanks: Sequence[int],
    ends: tuple[int, int],
    length: int,
) -> Batch:
    """Each segment of a document is followed by the query, whose states are those of the last.

    A query takes at most half of a segment. Its words beyond that are the furthest from the blank,
    and point at the segment's start.
    """
    segments: list[list[int]] = []
    in_documents, in_queries = [], []
    for document, query, blank in zip(documents, queries, blanks, strict=True):
        appended, offsets = _near_the_blank(query, blank, room=(length - 2) // 2)
        own, at = _in_segments(document, room=length - 2 - len(appended))
        in_documents.append(at + np.array([len(segments), 1]))
        segments += [[ends[0], *segment, *appended, ends[1]] for segment in own]
        last, first_piece = len(segments) - 1, 1 + len(own[-1])
        in_queries.append(
            np.array([(last, 0 if one is None else first_piece + one) for one in offsets])
        )
    return _as_arrays(segments, {"document_places": in_documents, "query_places": in_queries})


def _in_segments(text: Pieces, room: int) -> tuple[list[list[int]], Array]:
    """Cut between words. Returns the segments, and each word's segment and place in it.

    The segments are about equally long: a short last one would have little context, and would be
    padded to the others' length.
    """
    words = [pieces[: min(_WORD_PIECES, room)] for pieces in text]
    total = sum(map(len, words))
    share = total / max(1, ceil(total / room))
    segments: list[list[int]] = [[]]
    starts = []
    for pieces in words:
        filled = len(segments[-1])
        if filled >= share or filled + len(pieces) > room:
            segments.append([])
        starts.append((len(segments) - 1, len(segments[-1])))
        segments[-1] += pieces
    return segments, np.array(starts).reshape(-1, 2)


def _near_the_blank(query: Pieces, blank: int, room: int) -> tuple[list[int], list[int | None]]:
    """The pieces that fit, and where each word starts among them. None if it is left out."""
    words = [pieces[:_WORD_PIECES] for pieces in query]
    first, end = 0, len(words)
    total = sum(map(len, words))
    while total > room:
        if blank - first > end - 1 - blank:
            total -= len(words[first])
            first += 1
        else:
            end -= 1
            total -= len(words[end])
    kept: list[int] = []
    offsets: list[int | None] = [None] * len(words)
    for at in range(first, end):
        offsets[at] = len(kept)
        kept += words[at]
    return kept, offsets


def _as_arrays(segments: list[list[int]], starts: dict[str, list[Array]]) -> Batch:
    ids = pad([np.array(segment, np.int32) for segment in segments])
    places = {
        name: pad([text[:, 0] * ids.shape[1] + text[:, 1] for text in texts])
        for name, texts in starts.items()
    }
    return places | {
        "token_ids": ids,
        "segment_ids": np.zeros_like(ids),
        "padding_mask": pad([np.ones(len(segment), np.int32) for segment in segments]),
    }


@lru_cache(maxsize=2)
def _segments_of(part: str, batch: BatchQuestions) -> Batch:
    if part == "joint":
        return batch.encoder.together(batch.documents, batch.queries)
    return batch.encoder.apart(batch.documents if part == "document" else batch.queries)


def _of_segments(part: str, name: str, batch: BatchQuestions) -> Array:
    return _segments_of(part, batch)[name]


def _states(part: str, batch: BatchQuestions) -> list[Array]:
    return [*map(batch.encoder.states, batch.documents if part == "document" else batch.queries)]


def _declare() -> None:
    for part in ("document", "query", "joint"):
        for name in ENCODER_INPUTS:
            pieces = feature("segments", "pieces", dtype="int32", name=f"{part}_{name}")
            pieces(partial(_of_segments, part, name))
    for part in ("document", "query"):
        places = feature("questions", part, dtype="int32", name=f"{part}_places")
        places(partial(_of_segments, part, "places"))
        joint_places = feature("questions", part, dtype="int32", name=f"joint_{part}_places")
        joint_places(partial(_of_segments, "joint", f"{part}_places"))
        states = feature("questions", part, "width", dtype="float32", name=f"{part}_states")
        states(partial(_states, part))


_declare()
