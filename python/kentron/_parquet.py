"""Parquet files for the command, a batch at a time, through pyarrow."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from kentron._core import inert
from kentron._files import index_columns, reading, require

# The bytes from an offset on, and no more than so many.
Read = Callable[[int, int], bytes]
# A path, or the size of bytes that have none and a way to read them.
File = bytes | tuple[int, Read]

# Fixed, so that the output is the same under any limit on memory.
_CELLS_IN_ROW_GROUP = 1 << 21
_MOST_BATCH_ROWS = 1 << 17
_BUFFER_BYTES = 1 << 16


class _Source(io.RawIOBase):
    def __init__(self, size: int, read: Read) -> None:
        self._size, self._read, self._position = size, read, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        found = self._read(self._position, self._size if size < 0 else size)
        self._position += len(found)
        return found


class _Sink(io.BytesIO):
    def drain(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def _wider(earlier: Any, field: Any) -> Any:
    """The field that holds the values of both."""
    arrow = import_module("pyarrow")
    kinds = [earlier.type, field.type]
    if sum(map(arrow.types.is_dictionary, kinds)) == 1 and arrow.null() not in kinds:
        kinds = [kind.value_type if arrow.types.is_dictionary(kind) else kind for kind in kinds]
    # Codes may be all digits in one part.
    if texts := [kind for kind in kinds if kind in (arrow.string(), arrow.large_string())]:
        kinds = [texts[0] if arrow.types.is_integer(kind) else kind for kind in kinds]
    schemas = [arrow.schema([f.with_type(k)]) for f, k in zip((earlier, field), kinds, strict=True)]
    try:
        return arrow.unify_schemas(schemas, promote_options="permissive").field(0)
    except arrow.ArrowException:
        raise ValueError(
            f"column '{field.name}' holds {field.type}, but {earlier.type} in the parts before"
        ) from None


def _inert_column(column: Any) -> Any:
    arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")
    kind = getattr(column.type, "value_type", column.type)
    if arrow.types.is_nested(column.type) or "string" not in str(kind):
        return column
    texts = column.cast("large_string").combine_chunks()
    doubtful = compute.match_substring_regex(texts, r"^\W").fill_null(False)
    safe = [inert(text) for text in texts.filter(doubtful).to_pylist()]
    return compute.replace_with_mask(texts, doubtful, arrow.array(safe, texts.type))


class ParquetFiles:
    """As the C++ class of this name. A part is open only while it is read."""

    def __init__(
        self, parts: list[tuple[str, File]], require_same_names: Callable[..., None]
    ) -> None:
        self._parquet = require("pyarrow.parquet", "reading Parquet")
        self._arrow = import_module("pyarrow")
        self._parts = parts
        self.rows: list[int] = []
        self._stored_bytes = 0
        self._schema: Any = None
        for name, file in parts:
            with self._open(name, file) as opened:
                schema, facts = opened.schema_arrow, opened.metadata
            self.rows.append(facts.num_rows)
            groups = map(facts.row_group, range(facts.num_row_groups))
            self._stored_bytes += sum(group.total_byte_size for group in groups)
            if not any(self.rows[:-1]) and (facts.num_rows or self._schema is None):
                self._schema = schema
            elif facts.num_rows and schema != self._schema:
                with self._naming(name):
                    self._widen(schema, require_same_names)
        self.index_columns = index_columns(self._schema)

    def _widen(self, schema: Any, require_same_names: Callable[..., None]) -> None:
        # pandas stores an index as a column only where it is not a plain range.
        own, earlier = (
            [field for field in each if field.name not in index_columns(each)]
            for each in (schema, self._schema)
        )
        require_same_names([field.name for field in own], [field.name for field in earlier])
        index = [self._schema.field(name) for name in index_columns(self._schema)]
        fields = [*map(_wider, earlier, own), *(f for f in index if f.name in schema.names)]
        self._schema = self._arrow.schema(fields, self._schema.metadata)

    @staticmethod
    @contextmanager
    def _naming(name: str) -> Iterator[None]:
        try:
            yield
        except ValueError as failure:
            raise ValueError(f"{name}: {failure}" if name else str(failure)) from None

    @contextmanager
    def _open(self, name: str, file: File) -> Iterator[Any]:
        with self._naming(name), reading("a Parquet file"):
            arrow = self._arrow
            with arrow.OSFile(file) if isinstance(file, bytes) else _Source(*file) as source:
                yield self._parquet.ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)

    def _batches(self, most_rows: int) -> Iterator[Any]:
        for (name, file), rows in zip(self._parts, self.rows, strict=True):
            with self._open(name, file) as opened:
                # pyarrow's threads must not call back into Python, which may have ended.
                batches = opened.iter_batches(most_rows, use_threads=isinstance(file, bytes))
                for batch in batches if rows else ():
                    batch.validate(full=True)
                    table = self._arrow.Table.from_batches([batch])
                    if table.schema != self._schema:
                        cast = import_module("pyarrow.compute").CastOptions
                        columns = [
                            table[f.name].cast(options=cast(f.type, allow_float_truncate=True))
                            for f in self._schema
                        ]
                        table = self._arrow.table(columns, schema=self._schema)
                    yield table

    def _tables(self, rows: int) -> Iterator[Any]:
        """All the rows, so many at a time."""
        held: list[Any] = []
        count = 0
        for batch in self._batches(min(rows, _MOST_BATCH_ROWS)):
            held.append(batch)
            count += len(batch)
            if count >= rows:
                joined = self._arrow.concat_tables(held)
                held, count = [joined.slice(rows)], count - rows
                yield joined.slice(0, rows)
                del joined
        if count:
            yield self._arrow.concat_tables(held)

    def _stream(self, table: Any) -> Any:
        return table.drop_columns(self.index_columns).__arrow_c_stream__()

    def read_schema(self) -> Any:
        return self._stream(self._arrow.Table.from_batches([], self._schema))

    def read(self, window_bytes: int) -> Iterator[Any]:
        # A row is held as it is decoded, as Arrow has it and as kentron has it.
        row_bytes = 24 * len(self._schema) + 2 * self._stored_bytes // sum(self.rows)
        return map(self._stream, self._tables(max(window_bytes // row_bytes, 64)))

    def copy(
        self,
        results: Callable[[int, int], tuple[bytes, bytes]],
        names: list[str],
        classes: list[str],
        as_parquet: bool,
    ) -> Iterator[bytes]:
        """The pieces of the output. `results` gives the labels and distances of some rows."""
        arrow, sink, done = self._arrow, _Sink(), 0
        writer: Any = None
        for table in self._tables(1 + _CELLS_IN_ROW_GROUP // len(self._schema)):
            kinds = (arrow.int32(), arrow.float64())
            for name, kind, values in zip(names, kinds, results(done, len(table)), strict=False):
                column = arrow.Array.from_buffers(kind, len(table), [None, arrow.py_buffer(values)])
                is_class = classes and name == names[0]
                table = table.append_column(
                    name, arrow.array(classes).take(column) if is_class else column
                )
            done += len(table)
            if as_parquet:
                writer = writer or self._parquet.ParquetWriter(sink, table.schema)
                writer.write_table(table.combine_chunks())
            else:
                self._write_csv(table, sink, with_header=done == len(table))
            yield sink.drain()
        if writer is not None:
            writer.close()
            yield sink.drain()

    def _write_csv(self, table: Any, sink: _Sink, with_header: bool) -> None:
        csv = import_module("pyarrow.csv")
        columns, names = map(_inert_column, table.columns), map(inert, table.schema.names)
        safe = self._arrow.table(list(columns), names=list(names))
        try:
            csv.write_csv(safe, sink, csv.WriteOptions(include_header=with_header))
        except self._arrow.ArrowException as failure:
            raise ValueError(f"CSV cannot hold it ({failure}); use a .parquet output") from None
