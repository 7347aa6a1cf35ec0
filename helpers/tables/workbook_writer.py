"""Write .xlsx files in which no new cell is a formula."""

import io
import re
import unicodedata
import zipfile
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from lxml import etree
from lxml.builder import ElementMaker
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet.cell_range import CellRange

from ..errors import DataError
from .sheet import Sheet
from .workbook_reader import locate_cells

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_575, 16_384, 32_767  # Excel's, below a header
PRESERVE_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
NUMBER_FORMATS: dict[type, str] = {int: "0", time: "hh:mm:ss", timedelta: "[hh]:mm:ss"}
NUMBER_FORMATS |= {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
NUMBER_FORMATS |= {pd.Timestamp: NUMBER_FORMATS[datetime], pd.Timedelta: NUMBER_FORMATS[timedelta]}


class _ExactFloat(float):
    """A float that keeps its 17 significant digits, where XlsxWriter would write 16."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def write_workbook(table: pd.DataFrame) -> bytes:
    """Return a workbook with the plain values of `table` in one sheet."""
    columns, buffer = _convert_columns(table), io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        formats = {key: workbook.add_format({"num_format": x}) for key, x in NUMBER_FORMATS.items()}
        sheet = workbook.add_worksheet("table")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True, "text_wrap": True}))
        for j, column in enumerate(columns):
            sheet.set_column(j, j, _estimate_width(column))
            for k, value in enumerate(column):
                write = sheet.write_string if value and isinstance(value, str) else sheet.write
                write(k, j, value, formats.get(type(value)))
    return buffer.getvalue()


def append_to_workbook(content: bytes, sheet: Sheet, new_columns: pd.DataFrame) -> bytes:
    """Return the workbook `content` with `new_columns` to the right of the values in `sheet`.

    The XML is edited directly, because openpyxl discards shapes and the results of formulas.
    """
    columns, buffer = _convert_columns(new_columns), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(buffer, "w") as copy:
        link_path = "*/*[@sheetId and @name=$name]/@*[local-name()='id']"
        (link_id,) = etree.XML(source.read("xl/workbook.xml")).xpath(link_path, name=sheet.name)
        parts = [get_dependents(source, "xl/_rels/workbook.xml.rels").get(link_id).target]
        if (links_part := get_rels_path(parts[0])) in source.namelist():
            parts += [x.target for x in get_dependents(source, links_part) if "/table" in x.Type]
        roots = {part: etree.XML(source.read(part)) for part in parts}
        width = _append_cells(roots[parts[0]], sheet, columns)
        for info in source.infolist():
            if (root := roots.get(info.filename)) is not None:
                _extend_filter_ranges(root, sheet, width, [column[0] for column in columns])
            copy.writestr(info, source.read(info) if root is None else etree.tostring(root))
    return buffer.getvalue()


def _append_cells(root: Any, sheet: Sheet, columns: list[list[Any]]) -> int:
    """Write `columns` into the sheet `root`, and return the number of columns before them."""
    create = ElementMaker(namespace=etree.QName(root).namespace)
    new_rows = dict(zip([sheet.header_index, *sheet.cells.index], zip(*columns)))
    rows = list(locate_cells(root.iterfind("{*}sheetData/{*}row")))
    # A cell has children if it holds a value or a formula, even one whose result is empty.
    width = max(j for _, _, cells in rows for j, cell in cells.items() if len(cell))
    ranges = (range_boundaries(x.get("ref")) for x in root.iter("{*}mergeCell"))
    width = max([width, *(right for _, top, right, _ in ranges if top - 1 in new_rows)])
    for row_number, row, cells in rows:
        for j, value in enumerate(new_rows.get(row_number - 1, []), width + 1):
            cells[j] = _create_cell(create, f"{get_column_letter(j)}{row_number}", value)
            if row_number - 1 == sheet.header_index and j - 1 in cells:
                cells[j].set("s", cells[j - 1].get("s", "0"))  # the header's style
        row[:] = [cells[j] for j in sorted(cells)]
        row.attrib.pop("spans", None)
    for dimension in root.iter("{*}dimension"):
        dimension.set("ref", f"A1:{get_column_letter(width + len(columns))}{row_number}")

    spans = [dict(col.attrib) for col in root.iterfind("{*}cols/{*}col")]
    styles = {j: span for span in spans for j in range(int(span["min"]), int(span["max"]) + 1)}
    for j, column in enumerate(columns, width + 1):
        styles[j] = {"width": str(_estimate_width(column)), "customWidth": "1"}
    etree.strip_elements(root, "{*}cols")
    cols = (create.col(styles[j] | {"min": str(j), "max": str(j)}) for j in sorted(styles))
    root.find("{*}sheetData").addprevious(create.cols(*cols))
    return width


def _extend_filter_ranges(root: Any, sheet: Sheet, width: int, names: list[str]) -> None:
    """Add the new columns to an adjacent filter or Excel table, so that they sort with it."""
    headings = [str(name).casefold() for name in [*sheet.headings, *names]]
    are_distinct = all(headings.count(name.casefold()) == 1 for name in names)  # as Excel requires
    for element in root.iter("{*}autoFilter", "{*}table"):
        left, top, right, bottom = range_boundaries(element.get("ref", "A1"))
        if are_distinct and (right, top) == (width, (sheet.header_index or 0) + 1):
            element.set("ref", CellRange(None, left, top, right + len(names), bottom).coord)
            for parent in element.iterfind("{*}tableColumns"):
                for k, name in enumerate(names, max(int(x.get("id")) for x in parent) + 1):
                    etree.SubElement(parent, parent[0].tag, id=str(k), name=_escape_text(name))
                parent.set("count", str(len(parent)))


def _create_cell(create: ElementMaker, address: str, value: Any) -> Any:
    if isinstance(value, int | float):  # +True is 1
        return create.c(create.v(str(+value)), r=address, t="b" if type(value) is bool else "n")
    # A date is written as text, because a date format needs a new style.
    text = create("is", create.t(_escape_text(str(value)), PRESERVE_SPACE))
    return create.c(r=address) if value == "" else create.c(text, r=address, t="inlineStr")


def _escape_text(text: str) -> str:
    """Escape what XML cannot hold, in the _xHHHH_ notation of Office Open XML."""
    pattern = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    return re.sub(pattern, lambda match: f"_x{ord(match[0]):04X}_", text)


def _convert_columns(table: pd.DataFrame) -> list[list[Any]]:
    """Return each column, below its name, as values that a sheet can store."""
    if len(table) > MAX_ROWS or table.shape[1] > MAX_COLUMNS:
        raise DataError("sheet_too_large", max_rows=MAX_ROWS, max_columns=MAX_COLUMNS)
    columns = ([str(name), *np.where(x.isna(), "", x.astype(object))] for name, x in table.items())
    return [[_convert_value(value) for value in column] for column in columns]


def _convert_value(value: Any) -> Any:
    """Return `value` unchanged in meaning, as text if a sheet cannot store it exactly."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if isinstance(value, int | float) and abs(value) < 1e15 and value % 1 == 0:
        return value if isinstance(value, bool) else int(value)  # a sheet keeps 15 digits
    if isinstance(value, float) and np.isfinite(value):
        return _ExactFloat(value)
    is_storable = not getattr(value, "tzinfo", None) and getattr(value, "year", 1900) >= 1900
    if isinstance(value, date | time | timedelta) and is_storable:
        return value.date() if isinstance(value, datetime) and value.time() == time() else value
    if len(text := str(value)) > MAX_CELL_LENGTH:
        raise DataError("cell_too_long", limit=MAX_CELL_LENGTH, preview=text[:40])
    return text


def _estimate_width(column: list[Any]) -> int:
    """Return the width in digits, at most 60, that displays every value of `column`."""
    texts = {str(value)[: 12 if isinstance(value, float) else 60] for value in column}
    widths = (sum(1 + (unicodedata.east_asian_width(x) in "WF") for x in text) for text in texts)
    return min(round(1.1 * max(widths)) + 3, 60)
