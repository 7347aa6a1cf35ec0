"""Read the cells of a delimited text file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

import chardet
import clevercsv

from ..errors import DataError, Message
from .csv_parser import build_frame, parse_columns, parse_records, split_lines, transpose_records
from .layout import MARKUP, get_sample_size, quote_row, split_header
from .limits import MAX_BYTES
from .numbers import collect_evidence
from .sheet import Options, Sheet

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254"]
ENCODINGS += ["cp932", "euc_jis_2004", "cp949", "gb18030", "big5hkscs"]


def read_csv_sheet(path: Path, options: Options) -> Sheet:
    """Return the cells of the text file `path`."""
    content = path.read_bytes()
    detect = partial(chardet.detect, include_encodings=ENCODINGS, compat_names=False)
    if not (encoding := options.encoding or detect(content, max_bytes=MAX_BYTES)["encoding"]):
        raise DataError("file_not_text")
    try:
        if "\0" in (text := content.decode(encoding)):
            raise DataError("file_not_text")
    except (UnicodeError, LookupError):
        raise DataError("decoding_failed", encoding=encoding) from None
    separator = options.sep or _detect_separator(split_lines(content, encoding), path.suffix)
    records = parse_records(split_lines(content, encoding), separator, options.quotes)
    top_records = list(islice(records, get_sample_size(options.header)))
    top_rows = [row for row, _ in top_records]
    header_index, start, notes = split_header(top_rows, options.header)
    headings = [] if header_index is None else top_rows[header_index]
    rows = [row for row in top_rows[start:] if row]
    # R's write.table starts each row with a quoted name, and gives that column no heading.
    is_longer = all(len(row) == len(headings) + 1 for row in rows) and any(x[-1] for x in rows)
    has_row_names = bool(headings) and is_longer and top_records[start][1].startswith('"')
    headings = [""] * has_row_names + headings

    width = max(1, *map(len, [headings, *rows]))
    columns = parse_columns(text, separator, options.quotes is not False, start, width)
    body = chain(top_records[start:], records)
    cells = build_frame(columns or transpose_records(body, width), start)
    # A key beside the table is allowed, after an empty column.
    if (end := len(headings) or width) in cells and len(long_rows := cells[cells[end] != ""]):
        raise DataError("too_many_cells_in_row", **quote_row(*next(long_rows.iterrows())))
    headings += [""] * (cells.shape[1] - len(headings))

    evidence = collect_evidence(rows, options.decimal, separator)
    code = "text_format_decimal_comma" if evidence.marks == {","} else "text_format"
    notes.insert(0, Message(code, encoding=encoding, separator=separator))
    if not options.encoding and not encoding.startswith(("ascii", "utf")):
        notes.insert(1, Message("encoding_guessed", encoding=encoding))
    text_format = separator, encoding, has_row_names
    return Sheet(headings, header_index, cells, evidence, notes, options, *text_format)


def _detect_separator(lines: Iterator[str], suffix: str) -> str:
    lines, all_lines = tee(lines)
    table_lines = (x for x in lines if not re.fullmatch(rf"#.*|{MARKUP.pattern}|", x.strip()))
    sample = [line[:2000] for line in list(islice(table_lines, 30)) or islice(all_lines, 30)]
    dialect = None
    with suppress(clevercsv.Error):
        dialect = clevercsv.Sniffer().sniff("".join(sample), delimiters=list(",;\t|"))
    separator = dialect.delimiter if dialect else ""
    if suffix.lower() == ".dat" and not (separator and all(separator in line for line in sample)):
        return " "
    is_unclear = not dialect or all(len(line.split()) > 1 for line in sample[-3:])
    if not separator and is_unclear and "".join(sample).strip():
        raise DataError("ambiguous_separator", preview=sample[-1].strip()[:80])
    return separator or ","
