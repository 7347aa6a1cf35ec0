"""Read the cells of one sheet of a workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd
from lxml import etree
from openpyxl.utils import coordinate_to_tuple
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from ..errors import DataError, Message
from ..messages.tables import suggest
from .layout import get_filled, get_sample_size, split_header
from .limits import check_size
from .numbers import collect_evidence
from .sheet import Options, Sheet

WORKBOOK_SUFFIXES = [".xlsx", ".xlsm", ".xls", ".ods"]
SHEET_PART = re.compile(r"^content\.xml$|sheets/[^/]+\.xml$")
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
HAS_VALUE = etree.XPath("*[local-name()='v' or local-name()='is'] | @*[contains(name(), 'value')]")
MergedRanges = dict[str, list[tuple[tuple[int, int], tuple[int, int]]]]  # corners, by sheet name


def read_workbook_sheet(path: Path, options: Options) -> Sheet:
    """Return the cells of the sheet `options.sheet`, or of the only visible sheet with values."""
    try:
        merged_ranges = _scan_workbook(path) if zipfile.is_zipfile(path) else {}  # not .xls
        with CalamineWorkbook.from_path(path) as workbook:
            name = _select_sheet(workbook, options.sheet)
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=not merged_ranges)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, CalamineError):
        raise DataError("unreadable_workbook", name=path.name) from None

    left = sheet.start[1] if sheet.start else 0
    all_rows: Any = sheet.iter_rows(preserve_errors=True) if sheet.start else []
    rows = {k: row for k, row in enumerate(all_rows) if row.count("") < len(row)}
    rows = {k: list(map(_normalise_cell, row)) for k, row in rows.items() if get_filled(row)}
    ranges = merged_ranges.get(name, []) if merged_ranges else sheet.merged_cell_ranges
    for (top, j), (bottom, _) in ranges:
        if top in rows and 0 <= j - left < sheet.width:
            for k in filter(rows.__contains__, range(top + 1, bottom + 1)):
                rows[k][j - left] = rows[top][j - left]

    end = min(max(rows, default=-1) + 1, min(rows, default=0) + get_sample_size(options.header))
    top_rows = [rows.get(k, []) for k in range(end)]
    header_index, start, notes = split_header(top_rows, options.header)
    headings = rows[header_index] if header_index in rows else [""] * sheet.width
    body = {k: row for k, row in rows.items() if k >= start}
    cells = pd.DataFrame(list(body.values()), list(body), dtype=object)
    evidence = collect_evidence(top_rows[start:], options.decimal)
    notes.insert(0, Message("sheet_name", sheet=name))
    return Sheet(headings, header_index, cells, evidence, notes, options, name=name)


def _select_sheet(workbook: CalamineWorkbook, name: str | None) -> str:
    if name in workbook.sheet_names:
        return name
    visible = [x.name for x in workbook.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
    heights = {x: workbook.get_sheet_by_name(x, load_merged_cells=False).height for x in visible}
    names = sorted(filter(heights.get, visible), key=lambda x: -heights[x]) or visible[:1]
    if name is None and len(names) == 1:
        return names[0]
    code = "several_sheets" if name is None else "unknown_sheet"
    raise DataError(code, sheet=name, sheets=names, suggestions=suggest("sheet", *names))


def _normalise_cell(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)  # a workbook stores 3 as 3.0
    return cell.value if isinstance(cell, CellError) else cell


def _scan_workbook(path: Path) -> MergedRanges:
    """Check the size limits, and return the merged ranges of an .ods file, which calamine omits.

    calamine allocates the whole rectangle around a sheet's values. The dimensions that a sheet
    declares are optional and include formatted empty cells, so the values are located instead.
    """
    merged_ranges: MergedRanges = {}
    with zipfile.ZipFile(path) as archive:
        check_size(byte_count=sum(part.file_size for part in archive.infolist()))
        for xml in map(archive.read, filter(SHEET_PART.search, archive.namelist())):
            check_size(cell_count=xml.count(b"</v>"))  # much faster than parsing a full sheet
            merged_ranges |= _scan_part(xml)
    return merged_ranges


def _scan_part(xml: bytes) -> MergedRanges:
    """Scan an .xlsx sheet, or all the sheets of an .ods file, which calamine loads together."""
    elements = (x for _, x in etree.iterparse(io.BytesIO(xml), tag=["{*}row", f"{ODS}table-row"]))
    merged_ranges, cell_count = {}, 0
    for table, rows in groupby(elements, lambda row: next(row.iterancestors(f"{ODS}table"), None)):
        ranges, height, width = [], 0, 0
        for k, row, cells in locate_cells(rows):
            for j, cell in cells.items():
                if table is not None and (span := int(cell.get(f"{ODS}number-rows-spanned", 0))):
                    ranges.append(((k - 1, j - 1), (k + span - 2, j - 1)))
                if (k > height or j > width) and HAS_VALUE(cell):
                    height, width = k, max(width, j)
            check_size(cell_count=cell_count + height * width, column_count=width)
            row.clear()  # to free its memory
        cell_count += height * width
        if table is not None:
            merged_ranges[table.get(f"{ODS}name")] = ranges
    return merged_ranges


def locate_cells(rows: Iterable[Any]) -> Iterator[tuple[int, Any, dict[int, Any]]]:
    """Yield each XML row's number, the row, and its cells by column number, counting from 1.

    Without an address, a row or cell follows the previous one. In .ods, either can repeat.
    """
    k = 0
    for row in rows:
        k, j, cells = int(row.get("r", k + int(row.get(f"{ODS}number-rows-repeated", 1)))), 0, {}
        for cell in row.iterchildren("{*}c", f"{ODS}*"):
            j += int(cell.get(f"{ODS}number-columns-repeated", 1))
            cell_row, j = coordinate_to_tuple(address) if (address := cell.get("r")) else (k, j)
            k, cells[j] = max(k, cell_row), cell
        yield k, row, cells
