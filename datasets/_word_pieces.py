"""Words to BERT's word pieces, in segments, with the way back to the words."""

from collections.abc import Callable, Sequence

import numpy as np

from reproduce.datasets._batches import Batch, pad

_WORD_PIECES = 20  # at most, so that any word fits in a segment


def in_segments(
    texts: Sequence[Sequence[str]],
    pieces_of: Callable[[str], Sequence[int]],
    ends: tuple[int, int],
    length: int,
) -> Batch:
    """Cut each text, between words, into segments of at most `length` ids with both `ends`.

    `places` [text, word] is where each word's first piece stands once the segments are flattened.
    """
    segments: list[list[int]] = []
    starts = []
    for text in texts:
        segments.append([ends[0]])
        own = []
        for word in text:
            pieces = pieces_of(word)[: min(_WORD_PIECES, length - 2)]
            if len(segments[-1]) + len(pieces) >= length:
                segments.append([ends[0]])
            own.append((len(segments) - 1, len(segments[-1])))
            segments[-1] += pieces
        starts.append(np.array(own, np.int32))
    ids = pad([np.array([*segment, ends[1]], np.int32) for segment in segments])
    return {
        "token_ids": ids,
        "segment_ids": np.zeros_like(ids),
        "padding_mask": pad([np.ones(len(segment) + 1, np.int32) for segment in segments]),
        "places": pad([own[:, 0] * ids.shape[1] + own[:, 1] for own in starts]),
    }
