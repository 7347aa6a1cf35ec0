"""Split delimited text into records and cells. The separator " " is any run of whitespace."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from ..errors import DataError
from .limits import check_size

Record = tuple[list[str], str]  # the cells, and the text that they came from
LINE_OPTIONS = {"newlines_in_values": True, "ignore_empty_lines": False}


def split_lines(content: bytes, encoding: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding, newline="")


def parse_records(lines: Iterable[str], separator: str, quotes: bool | None) -> Iterator[Record]:
    """Yield each record of `lines`, which keep their line endings."""

    def read_lines() -> Iterator[str]:
        for k, line in enumerate(lines):
            record.append(line)
            line = line if k else line.removeprefix("\ufeff")
            yield line.expandtabs(1).strip() + "\n" if separator == " " else line
        if record:
            raise csv.Error

    record: list[str] = []
    quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    reader = csv.reader(read_lines(), delimiter=separator, quoting=quoting, skipinitialspace=True)
    try:
        for row in reader:
            check_size(column_count=len(row))
            if len(record) > 1 and quotes is None:
                _check_multiline_record(row, record, separator, reader.line_num - len(record) + 1)
            yield row, "".join(record)
            record.clear()
    except csv.Error:  # a quoted cell reaches the end of the file, or csv.field_size_limit()
        raise DataError("unclosed_quote", line=reader.line_num - len(record) + 1) from None


def _check_multiline_record(row: list[str], lines: list[str], separator: str, line: int) -> None:
    """Refuse a record whose lines could each be a row, with ditto or inch marks in two of them."""
    count, line_counts = len(row) - 1, {text.count(separator) for text in lines[1:-1] or lines}
    if count and line_counts == {count} and any(cell.count(separator) >= count for cell in row):
        raise DataError("ambiguous_quotes", line=line, preview="".join(lines)[:80])


def build_frame(columns: list[Any], start: int) -> pd.DataFrame:
    """Return the stripped cells of the non-empty rows, with `start` as the first row's index."""
    arrays = [pd.arrays.ArrowExtensionArray(pc.utf8_trim_whitespace(x)) for x in columns]
    cells = pd.DataFrame(dict(enumerate(arrays)), range(start, start + len(arrays[0])))
    return cells[np.any([pc.not_equal(pa.array(array), "") for array in arrays], axis=0)]


def transpose_records(records: Iterable[Record], width: int) -> list[Any]:
    """Return at least `width` columns, with "" for the cells that a short record lacks."""
    # One string for each record saves memory. A text file has no NUL character.
    rows = pc.split_pattern(["\0".join(row) for row, _ in records] or [""], "\0")
    width = max(width, pc.max(pc.list_value_length(rows)).as_py())
    cells = pc.list_slice(rows, 0, width, return_fixed_size_list=True).flatten().fill_null("")
    return [cells[j::width] for j in range(width)]


def parse_columns(text: str, sep: str, quotes: bool, start: int, width: int) -> list[Any]:
    """Return the `width` columns of the records from index `start`, through pyarrow.

    This is several times as fast as `parse_records`, and returns [] if their cells could differ.
    """
    if sep == " " or ('"' in text and re.search(rf' "(?<![^\s{re.escape(sep)}] ")', text)):
        return []  # pyarrow does not skip the spaces before a cell
    content, types = pa.py_buffer(text.encode()), {str(j): pa.string() for j in range(width)}
    # One block, because pyarrow drops the LF of a quoted CR LF that spans two blocks.
    layout = ReadOptions(block_size=content.size, column_names=list(types))
    layout.skip_rows_after_names = start
    dialect = ParseOptions(delimiter=sep, quote_char=quotes and '"', **LINE_OPTIONS)
    with suppress(pa.ArrowInvalid, IndexError):  # a row has another length, or there is no row
        table = read_csv(content, layout, dialect, ConvertOptions(column_types=types))
        is_unclosed = text.endswith('"' + table[-1][-1].as_py().replace('"', '""'))
        spans_lines = '"' in text and text.count("\n", 0, -1) + 1 != start + len(table)
        hides_row = spans_lines and any(_could_hide_row(column, sep, width) for column in table)
        return [] if is_unclosed or hides_row else table.columns
    return []


def _could_hide_row(column: Any, sep: str, width: int) -> bool:
    """Return whether a cell has a line break, and as many separators as a row."""
    counts = pc.count_substring(column.filter(pc.match_substring_regex(column, r"[\r\n]")), sep)
    return bool((np.asarray(counts) >= width - 1).any())
