"""Find a table's header and footer. A line that could be data is never skipped by default."""

import re
from collections.abc import Sequence
from itertools import count, dropwhile, takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError, Message
from ..messages.tables import suggest
from .columns import DASHES, convert_column, is_mostly_numeric, is_number, is_present, is_word
from .sheet import Header, Sheet

Row = Sequence[Any]
SAMPLE_SIZE = 100  # rows that are compared with a header or a footer
MAX_FOOTER_ROWS = 20
AMBIGUOUS, CERTAIN = 1, 2  # how many independent signs show that a row is not data
YEAR = re.compile(r"(19|20)\d\d")
# A Markdown code fence, or a rule below the header.
MARKUP = re.compile(r"\s*(```\w*|:?-{3,}:?)\s*")
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|avg|median|sd|std|stdev|min|max|count|summe|gesamt"
    r"|mittelwert|moyenne|合計|総計|計|平均|標準偏差|合计|总计|합계|평균|итого)\.?( ?\(.*\))?:?",
    re.IGNORECASE,
)


def get_sample_size(header: Header) -> int:
    """Return how many of a file's first rows `split_header` needs."""
    return SAMPLE_SIZE + (0 if header is None or header == "auto" else int(np.max(header)))


def split_header(rows: Sequence[Row], header: Header) -> tuple[int | None, int, list[Message]]:
    """Return the index of the row of names, the index of the first data row, and notes."""
    if header is None:
        return None, 0, []
    indices = np.ravel(_find_header(rows) if header == "auto" else header).tolist()
    header_index, start = indices[0], max(indices) + 1
    if start > len(rows):
        raise DataError("header_out_of_range", header=header, line_count=len(rows))
    start += start < len(rows) and _is_markup(rows[start])
    notes = [Message("header_line", line=header_index + 1)] if header_index else []
    skipped = [quote_row(k, rows[k]) for k in range(start) if k != header_index]
    notes += [Message("line_skipped", **row) for row in skipped if row["preview"]]
    return header_index, start, notes


def _find_header(rows: Sequence[Row]) -> int:
    """Return the index of the first row that is not a title or a comment."""
    filled = {k: x for k, row in enumerate(rows) if (x := get_filled(row)) and not _is_markup(row)}
    if not filled:
        raise DataError("file_empty")
    comments = list(takewhile(lambda k: str(rows[k][0]).startswith("#"), list(filled)[:-1]))
    others = list(filled)[len(comments) :]
    # The table ends at the first empty column, so that a key beside it is ignored.
    used = {j for k in others for j in filled[k]}
    end = next(j for j in count(min(used) + 2) if j not in used)
    filled = {k: {j: x for j, x in cells.items() if j < end} for k, cells in filled.items()}
    widest = max((list(filled[k]) for k in others), key=len)

    def is_title(k: int) -> bool:
        if k in comments:  # unless it is a header whose first name is "#" or "# of visits"
            is_above_data = k == comments[-1] and any(map(is_number, rows[others[0]]))
            return not is_above_data or len(filled[k]) != len(widest)
        if len(filled[k]) == len(widest) or list(filled[k]) == widest[1:]:
            return False  # a column of row names often has no heading
        return 2 * len(filled[k]) <= len(widest) or (k + 1 not in filled and k + 2 in filled)

    header, *below = dropwhile(is_title, filled)
    numeric = [j for j in widest if is_mostly_numeric([filled[k].get(j, "") for k in below])]
    _check_header({k: [filled[k].get(j, "") for j in numeric] for k in [header, *below]}, rows)
    return header


def _check_header(cells: dict[int, list[Any]], rows: Sequence[Row]) -> None:
    """Refuse a header that could be data, or that could continue in the next row.

    `cells` maps the index of the header and of each row below it to its cells in numeric columns.
    """
    header, *below = cells
    if sum(map(is_number, cells[header])) >= max(sum(map(is_word, cells[header])), 1):
        suggestions = suggest("header", header, None) + suggest("sep", ...)
        fields = quote_row(header, rows[header])
        raise DataError("numeric_header", **fields, suggestions=suggestions)
    years = {k: {j for j, x in enumerate(cells[k]) if YEAR.fullmatch(str(x))} for k in below}

    def count_labels(k: int) -> int:
        """Count the cells that could be units, survey questions, or years above other numbers."""
        if number_count := sum(map(is_number, cells[k])):
            lone_years = years[k].difference(*(years[i] for i in below if i != k))
            return number_count if len(lone_years) == number_count else 0
        return sum(map(is_word, cells[k])) + sum(x in DASHES for x in rows[k] if cells[k])

    extra = list(takewhile(count_labels, below))
    if sum(map(count_labels, extra)) > 1:
        fields = quote_row(extra[0], rows[extra[0]]) | {"header_line": header + 1}
        suggestions = suggest("header", [header, *extra], header, extra[0])
        raise DataError("ambiguous_header", **fields, suggestions=suggestions)


def find_footer(sheet: Sheet) -> tuple[int, list[Message]]:
    """Return the number of rows above any totals and remarks, and a note on each of those."""
    end, evidence = len(sheet.cells), 0
    for k in range(end - 1, 0, -1)[: 0 if sheet.options.footer is False else MAX_FOOTER_ROWS]:
        if (row_evidence := _count_footer_signs(sheet, k)) is None:
            break
        if row_evidence:
            end, evidence = k, row_evidence
    rows = sheet.cells.iloc[end:].itertuples()
    footer = [quote_row(k, row) for k, *row in rows]
    if evidence == AMBIGUOUS and not sheet.options.footer:
        previews = [row["preview"] for row in footer]
        raise DataError("ambiguous_footer", line=footer[0]["line"], previews=previews)
    return end, [Message("line_skipped", **row) for row in footer]


def _count_footer_signs(sheet: Sheet, k: int) -> int | None:
    """Return 0, AMBIGUOUS or CERTAIN for row `k`, or None if it has the form of data."""
    row, above = sheet.cells.iloc[k].tolist(), sheet.cells.iloc[:k]
    if _is_markup(row):
        return CERTAIN
    present = [j for j, x in enumerate(row) if is_present(x)]
    if not present or [j for j in present if is_word(row[j])] != present[:1]:
        return None  # a footer's only word is its first cell
    label_index, *others = present
    label, labels = row[label_index].strip(), above[label_index]
    if (others and not SUMMARY.fullmatch(label)) or (labels == label).any():
        return None
    column_count = (above != "").any().sum()
    is_detached = bool(sheet.cells.index[k] - above.index[-1] > 1)
    is_among_numbers = is_mostly_numeric(labels.tail(SAMPLE_SIZE).tolist())
    if not others:
        return is_detached + (is_among_numbers or ": " in label) if column_count > 1 else None

    names, cells = name_columns(sheet.headings), sheet.cells.iloc[: k + 1]
    columns = (convert_column(cells[j].rename(names[j]), sheet).values for j in others)
    matches = [_ends_in_summary(pd.to_numeric(pd.Series(x), errors="coerce")) for x in columns]
    is_unusual = is_detached or is_among_numbers
    if k > 2 and all(matches) and (is_unusual or len(matches) > 1 or k > 10):
        return CERTAIN
    return int(is_unusual or len(others) + 1 < column_count or 2 * sum(matches) > len(matches))


def _ends_in_summary(values: pd.Series) -> bool:
    """Return whether the last value is the sum of the others, or their mean, possibly rounded."""
    last, others = values.iloc[-1], values.iloc[:-1]
    rounded = [round(others.mean(), n) for n in range(1, 10) if last % 1]
    summaries = [others.sum(), others.mean(), *rounded]
    return others.nunique() > 1 and bool(np.isclose(last, summaries, 1e-9, 0).any())


def name_columns(headings: Row) -> list[str]:
    """Return unique names: a blank heading becomes "column 3", and a duplicate "mass (2)"."""
    names: dict[str, None] = {}
    for j, heading in enumerate(headings):
        name = " ".join(str(heading).split()) or f"column {j + 1}"
        candidates = (f"{name} ({n})" if n > 1 else name for n in count(1))
        names[next(candidate for candidate in candidates if candidate not in names)] = None
    return list(names)


def quote_row(index: int, row: Row) -> dict[str, Any]:
    """Return the fields `line` and `preview`, with which a message quotes a row."""
    return {"line": index + 1, "preview": " | ".join(map(str, get_filled(row).values()))[:80]}


def get_filled(row: Row) -> dict[int, Any]:
    """Return the non-blank cells of `row` by column index."""
    return {j: x.strip() if isinstance(x, str) else x for j, x in enumerate(row) if is_filled(x)}


def is_filled(cell: Any) -> bool:
    return bool(str(cell).strip())


def _is_markup(row: Row) -> bool:
    return any(map(is_filled, row)) and all(MARKUP.fullmatch(str(x)) for x in row if is_filled(x))
