"""Read a table from a text file, a workbook, or a Stata or SPSS file."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from hashlib import file_digest
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_integer

from ..errors import DataError, Message
from .columns import Column, convert_column
from .csv_reader import read_csv_sheet
from .layout import find_footer, is_filled, name_columns
from .limits import check_size
from .sheet import Header, Options, Sheet
from .statistical_reader import PROGRAMS, read_statistical_file
from .workbook_reader import WORKBOOK_SUFFIXES, read_workbook_sheet


def read_table(
    path: str | Path,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    sheet: str | None = None,
    footer: bool | None = None,
    quotes: bool | None = None,
    missing: list[str | float] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, .dat, .xlsx, .xlsm, .xls, .ods, Stata or SPSS file.

    A column becomes numeric only if nothing is lost, so codes such as 007 stay text.

    Parameters
    ----------
    path : str or Path
        The file, of at most 500 MB and 2,000 columns.
    encoding, sep, decimal : str, optional
        The encoding, separator (" " for any whitespace) and decimal mark. Detected by default.
    header : int, list of int or None, optional
        The number of lines above the column names, or None if there are no names. For a header
        of several lines, a list such as [0, 1], whose first entry gives the names.
    sheet : str, optional
        The name of a workbook's sheet.
    footer : bool, optional
        Whether to skip final lines that could be totals or remarks.
    quotes : bool, optional
        Whether quotation marks enclose cells, rather than being part of the text.
    missing : list of str or numbers, optional
        The texts that mark a missing value, in place of NA, N/A, NaN, NULL and ? among words.

    Returns
    -------
    DataFrame
        ``attrs["notes"]`` says how it was read, and ``attrs["units"]`` maps column names to the
        currency or % that was removed from their values.

    Raises
    ------
    DataError
        If the file is ambiguous or malformed. The message names the argument to pass.
    FileNotFoundError
        If `path` is not a file.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        fields = {"path": str(path), "directory": str(Path.cwd())}
        raise FileNotFoundError(Message("table_file_not_found", **fields))
    sheet = None if sheet is None else str(sheet)  # a sheet is often named after a year
    if not isinstance(missing, list | tuple | None):
        raise DataError("invalid_missing", value=missing)
    markers = None if missing is None else list(map(str, missing))
    options = Options(encoding, sep, decimal, header, sheet, footer, quotes, markers)
    _validate_options(options)
    check_size(byte_count=path.stat().st_size)
    if path.suffix.lower() in PROGRAMS:
        return _build_table(read_statistical_file(path, markers or []), [])

    with path.open("rb") as file:
        digest = file_digest(file, "sha256").hexdigest()
    table, parsed = parse_table(path, options)
    source = {"path": str(path.resolve()), "sha256": digest, "options": options._asdict()}
    table.attrs["source"] = source | {"csv": [parsed.separator, parsed.decimal]}
    return table


def parse_table(path: Path, options: Options) -> tuple[pd.DataFrame, Sheet]:
    """Return the table in `path`, and the sheet that it came from."""
    read = read_workbook_sheet if path.suffix.lower() in WORKBOOK_SUFFIXES else read_csv_sheet
    sheet = read(path, options)
    if sheet.cells.empty:
        raise DataError("file_without_rows")
    row_count, footer_notes = find_footer(sheet)
    notes = sheet.notes + footer_notes
    cells = sheet.cells.iloc[:row_count]
    if count := int(cells.index[-1] - cells.index[0]) + 1 - row_count:
        notes.append(Message("empty_rows_skipped", count=count))
    headed = {j for j in cells if is_filled(sheet.headings[j])}
    used = [j for j in cells if j in headed or any(map(is_filled, cells[j]))]
    names = dict(zip(used, name_columns([sheet.headings[j] for j in used])))
    if detached := [names[j] for k, j in enumerate(used) if j > used[0] + k and j not in headed]:
        notes.append(Message("detached_columns", columns=detached))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:  # pyarrow releases the GIL
        jobs = {x: pool.submit(convert_column, cells[j].rename(x), sheet) for j, x in names.items()}
    return _build_table({name: job.result() for name, job in jobs.items()}, notes), sheet


def _build_table(columns: dict[str, Column], notes: list[Message]) -> pd.DataFrame:
    table = pd.DataFrame({name: column.values for name, column in columns.items()})
    shape = Message("table_shape", row_count=len(table), column_count=len(columns))
    table.attrs["notes"] = [shape, *notes, *(note for x in columns.values() for note in x.notes)]
    table.attrs["units"] = {name: column.unit for name, column in columns.items() if column.unit}
    return table


def _validate_options(options: Options) -> None:
    sep, header = options.sep, options.header
    if options.decimal not in (None, ".", ","):
        raise DataError("invalid_decimal", value=options.decimal)
    if sep is not None and not (isinstance(sep, str) and re.fullmatch(r"[\t !#-/:-~]", sep)):
        raise DataError("invalid_separator", value=sep)
    for name, value in [("footer", options.footer), ("quotes", options.quotes)]:
        if not isinstance(value, bool | None):
            raise DataError("invalid_read_flag", name=name, value=value)
    indices: Any = header if isinstance(header, list | tuple) and header else [header]
    if header not in ("auto", None) and not all(is_integer(k) and k >= 0 for k in indices):
        raise DataError("invalid_header", value=header)
