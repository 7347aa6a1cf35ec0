"""Write delimited text in which no new cell is a formula."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress

import pandas as pd

from .columns import downcast_floats
from .csv_parser import parse_records, split_lines
from .numbers import split_quantity
from .sheet import Sheet

# A sign is harmless before one word (+ve) or before digits and punctuation (+81-90-1234).
FORMULA = re.compile(r"\s*([=@]|[-+](?![\d ().-]*\Z|[^\W\d]+\Z))")


def write_csv(table: pd.DataFrame, separator: str, decimal: str) -> bytes:
    """Return `table` as UTF-8, with the byte order mark that Excel needs to recognise it."""
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows(_format_rows(table, decimal))
    return buffer.getvalue().encode("utf-8-sig")


def append_to_csv(content: bytes, sheet: Sheet, columns: pd.DataFrame) -> bytes:
    """Return `content` with `columns` at the ends of its header and data lines."""
    rows = _format_rows(columns, sheet.decimal)
    new_rows = dict(zip([sheet.header_index, *sheet.cells.index], rows))
    lines, texts = split_lines(content, sheet.encoding), []
    for k, (row, text) in enumerate(parse_records(lines, sheet.separator, sheet.options.quotes)):
        if k in new_rows:
            cell_count = len(row) + (k == sheet.header_index and sheet.has_row_names)
            cells = ["", *[""] * (len(sheet.headings) - cell_count), *new_rows[k]]
            end = len(text.rstrip("\r\n"))
            text = text[:end] + _format_line(cells, sheet.separator) + text[end:]
        texts.append(text)
    with suppress(UnicodeEncodeError):  # the source's encoding may lack a new character
        return "".join(texts).encode(sheet.encoding)
    return "".join(texts).encode("utf-8-sig")


def escape_formula(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate."""
    return f"'{text}" if FORMULA.match(text) and not split_quantity(text) else text


def _format_line(cells: Iterable[str], separator: str) -> str:
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n")


def _format_rows(table: pd.DataFrame, decimal: str) -> list[tuple[str, ...]]:
    def format_value(value: object) -> str:
        text = str(value)
        return text.replace(".", decimal) if isinstance(value, float) else escape_formula(text)

    columns = []
    for name, column in table.items():
        values = column.dropna()
        if column.dtype.kind == "f":  # a missing value does not turn 3 into 3.0
            values = downcast_floats(values.to_numpy(float))
        texts = map(format_value, values.astype(str) if column.dtype.kind == "M" else values)
        columns.append([format_value(name), *("" if x else next(texts) for x in column.isna())])
    return list(zip(*columns))
