"""Parquet as a table. Arrow reads it in batches, and answers a damaged file with an exception."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from wilks.errors import WilksError
from wilks.settings import Settings
from wilks.tables.compression import check_expansion
from wilks.tables.frames import FrameBlock
from wilks.tables.names import column_names
from wilks.tables.table import Block, Hint, Table

_HEAD_ROWS = 250


def open_parquet(file: IO[bytes], size: int, settings: Settings) -> Table:
    with _refusing_damage():
        reader = pq.ParquetFile(file, pre_buffer=False, buffer_size=1 << 16)
        names = reader.schema_arrow.names
        metadata = reader.metadata
        stored = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    columns, unnamed = column_names(names, settings)
    check_expansion(max(stored, metadata.num_rows * len(columns)), size, settings)

    def batches(rows: int) -> Iterator[Callable[[], Block]]:
        first = 1
        with _refusing_damage():
            for batch in reader.iter_batches(rows, use_threads=False):
                yield partial(_block, batch, first)
                first += batch.num_rows

    def pieces(_: Hint) -> Iterator[Callable[[], Block]]:
        return batches(
            max(settings.block_bytes // (8 * max(len(columns), 1)), min(2 * len(columns), 2000), 1)
        )

    def head() -> Block:
        return next(
            batches(_HEAD_ROWS), lambda: _block(pa.RecordBatch.from_pylist([], reader.schema_arrow), 1)
        )()

    return Table(columns, pieces, head, {"format": "parquet"}, ".", unnamed, "Row")


def _block(batch: pa.RecordBatch, first: int) -> Block:
    with _refusing_damage():
        batch.validate(full=True)
        frame = pl.DataFrame({str(j): pl.Series(_flat(array)) for j, array in enumerate(batch.columns)})
    return FrameBlock(frame, lambda row: first + row)


def _flat(array: pa.Array) -> pa.Array:
    """Numbers or text. A decimal goes through its digits, to give the double of CSV or a long id intact."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _flat(array.dictionary_decode())
    if pa.types.is_integer(kind) or kind in (pa.float32(), pa.float64()):
        return array
    if pa.types.is_floating(kind):
        return array.cast(pa.float64())
    if pa.types.is_decimal(kind) and kind.scale:
        return array.cast(pa.string()).cast(pa.float64())
    if pa.types.is_duration(kind):
        return array.cast(pa.int64())
    try:
        return array.cast(pa.large_string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # Lists, structures and bytes that are not text.
        return pa.array(
            [None if cell is None else str(cell) for cell in array.to_pylist()], pa.large_string()
        )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault, not the file's.
            raise
        raise WilksError(
            "malformed_table", "The Parquet file is damaged or cut short. Write it again."
        ) from None
