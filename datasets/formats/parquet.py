"""Parquet files. A tiny one can stand for gigabytes, so its size is measured before it is read."""

import io
from pathlib import Path
from typing import Any

from reproduce.common import archives
from reproduce.common.errors import InputError
from reproduce.datasets.formats.reading import Reading, Rows

_MOST_TIMES = 1000  # that a file may expand, beyond the size of one that is read whole
_ROW_BYTES, _VALUE_BYTES = 1000, 8  # what they cost, however short their text
_BATCH = 256  # rows


def rows(path: Path, reading: Reading) -> Rows:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with archives.open_binary(path) as stream:
            limit = max(archives.LARGEST_WHOLE, _MOST_TIMES * stream.seek(0, io.SEEK_END))
            if _expands_past(stream, limit):
                raise InputError(
                    f"{path} would expand to over {limit // 10**6:,} MB, the limit for a Parquet "
                    "file of its size. Save it as JSON Lines."
                )
            batches = ParquetFile(stream).iter_batches(_BATCH)
            every = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(every, 1):
                yield f"row {number}", row.copy
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a sound Parquet file ({error}).") from None


def _expands_past(stream: Any, limit: int) -> bool:
    from pyarrow.parquet import ParquetFile

    about = ParquetFile(stream).metadata
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    size = _ROW_BYTES * about.num_rows
    size += sum(chunk.total_uncompressed_size + _VALUE_BYTES * chunk.num_values for chunk in chunks)
    if size > limit:
        return True
    # A text that many values share is stored once. Read as a dictionary, it stays so.
    shared = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    # One that is stored by its difference from the last may be as long as its whole chunk.
    deltas = [one.total_uncompressed_size for one in chunks if "DELTA_BYTE_ARRAY" in one.encodings]
    at_once = max(1, min(_BATCH, limit // max(deltas, default=1)))
    size = 0
    for batch in ParquetFile(stream, read_dictionary=sorted(shared)).iter_batches(at_once):
        size += sum(map(_text_bytes, batch.columns))
        if size > limit:
            return True
    return False


def _text_bytes(values: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(values.type) and not types.is_primitive(values.type.value_type):
        lengths = compute.binary_length(values.dictionary).take(values.indices)
        return int(compute.sum(lengths).as_py() or 0)
    if types.is_struct(values.type):
        return sum(map(_text_bytes, values.flatten()))
    if types.is_nested(values.type):
        return _text_bytes(values.values)
    return int(values.nbytes)
