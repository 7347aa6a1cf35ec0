"""Convert a column of cells to numbers, Booleans, dates or text."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import DataError, Message
from ..messages.tables import suggest
from .numbers import collect_evidence, mask_digits, parse_number, parse_numbers, split_quantity
from .sheet import Sheet

BLANKS = {"", "#N/A", "#DIV/0!", "#NULL!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!"}
BLANKS |= {"#CALC!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA"}
MISSING_TEXTS = {"?", "NA", "na", "N/A", "n/a", "NaN", "nan", "NULL", "null"}
DASHES = {"-", "--", "–", "—"}
MISSING_NUMBERS = BLANKS | MISSING_TEXTS | DASHES | {"."}  # among words, a dash is a category
BOOLEANS = {"true": True, "false": False}
ABBREVIATION = re.compile("(?!YES$|NO$)[A-Z]{2,5}")
PLAIN_INTEGER = r"(0|[1-9]\d{0,14})"
PLAIN_NUMBER = rf"({PLAIN_INTEGER}|{PLAIN_INTEGER}?\.\d+)([eE][-+]\d+)?"
TEXT_NOTE_CODES = {"not_a_number": "column_kept_as_text", "mixed_units": "column_has_mixed_units"}


class Column(NamedTuple):
    """The converted values, and the unit that was removed from them."""

    values: Any
    notes: list[Message]
    unit: str = ""


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):  # split_quantity is cached, and numbers have few shapes
        return bool(split_quantity(mask_digits(cell)))
    return type(cell) in (int, float)


def is_present(cell: Any) -> bool:
    return str(cell).strip() not in MISSING_NUMBERS


def is_word(cell: Any) -> bool:
    return isinstance(cell, str) and is_present(cell) and not is_number(cell)


def is_mostly_numeric(cells: Sequence[Any]) -> bool:
    """Return whether numbers are at least half of the non-missing cells."""
    present = list(filter(is_present, cells))
    return 2 * sum(map(is_number, present)) >= len(present) > 0


def downcast_floats(values: np.ndarray) -> np.ndarray:
    """Return `values` as integers if that is exact."""
    is_exact = (values == values.round()) & (abs(values) < 2**53)
    return values.astype("int64") if is_exact.all() else values


def convert_column(cells: pd.Series, sheet: Sheet) -> Column:
    """Convert `cells` to the type that loses nothing, with NaN for missing values."""
    name, missing = cells.name, set(sheet.options.missing or [])
    texts = pa.array(cells if sheet.separator else [str(cell).strip() for cell in cells])
    mask = ~_is_in(texts, MISSING_NUMBERS | missing)
    present, markers, notes = texts.filter(mask), set(texts.filter(~mask).unique().to_pylist()), []
    # The sample is random because rows can repeat periodically.
    indices = np.random.default_rng(0).choice(len(present), min(len(present), 200), replace=False)
    sample = cells.array.take(np.flatnonzero(mask)[indices]).to_numpy()
    if is_mostly_numeric(sample) or not (present or markers & DASHES):
        try:
            return _convert_numbers(cells, texts, mask, sheet)
        except DataError as error:
            if error.code not in TEXT_NOTE_CODES:
                raise
            notes = [Message(TEXT_NOTE_CODES[error.code], **error.fields)]
    elif present and all(isinstance(cell, date) for cell in cells[mask]):
        return Column(pd.to_datetime(np.where(mask, cells, np.nan)), [])
    elif present and _is_in(pc.ascii_lower(present), BOOLEANS).all():
        return Column(pc.ascii_lower(texts).to_pandas().map(BOOLEANS), [])

    markers &= MISSING_TEXTS if sheet.options.missing is None else set()
    if "NA" in markers and present and all(map(ABBREVIATION.fullmatch, present.to_pylist())):
        suggestions = suggest("missing", sorted(markers))
        notes.insert(0, Message("na_read_as_category", column=name, suggestions=suggestions))
        markers.remove("NA")  # among EU and APAC, it is North America
    elif markers:
        notes.insert(0, Message("text_read_as_missing", column=name, values=sorted(markers)))
    mask[~mask] = ~_is_in(texts.filter(~mask), BLANKS | missing | markers)
    return Column(texts.to_pandas().mask(~mask), notes)


def _is_in(texts: Any, values: Collection[str]) -> np.ndarray:
    return np.asarray(pc.is_in(texts, pa.array(list(values), texts.type)))


def _convert_numbers(cells: pd.Series, texts: Any, mask: np.ndarray, sheet: Sheet) -> Column:
    """Convert the `cells` that `mask` selects. A word stays, for `fit` to report."""
    name, values = cells.name, np.full(len(cells), np.nan)
    if not sheet.separator:  # a workbook stores most numbers as numbers
        stored_mask = mask & np.array([type(cell) in (int, float) for cell in cells])
        values[stored_mask], mask = cells[stored_mask], mask & ~stored_mask
    values[mask], unit = _parse_texts(texts.filter(mask), name, sheet)
    if unit == "%" and not np.isnan(values[~mask]).all():
        raise DataError("mixed_units", column=name, units=["", "%"])
    code = "column_of_percentages" if unit == "%" else "column_of_amounts"
    notes = [Message(code, column=name, unit=unit)] if unit else []
    word_mask = mask & np.isnan(values)
    markers = np.array([parse_number(text) for text in sheet.options.missing or []], float)
    values[np.isin(values, markers)] = np.nan  # so that 999 also marks 999.0
    if not word_mask.any():
        return Column(downcast_floats(values), notes, unit)
    mixed = np.array([int(x) if x.is_integer() else x for x in values.tolist()], object)
    return Column(np.where(word_mask, texts, mixed), notes, unit)


def _parse_texts(texts: Any, name: str, sheet: Sheet) -> tuple[Any, str]:
    """Return the result of `parse_numbers`, which pyarrow computes faster for plain numbers."""
    mark, sample = sheet.decimal, texts[:100].to_pylist()
    # Without evidence, such as 2.5 in the same column, 1.500 is ambiguous.
    has_mark = sheet.evidence.infer_mark(mark, set()) or collect_evidence([sample], None).marks
    pattern = PLAIN_NUMBER.replace(".", mark) if has_mark else PLAIN_INTEGER
    if pc.all(pc.match_substring_regex(texts, f"^-?({pattern})$")).as_py():
        return (pc.replace_substring(texts, ",", ".") if mark == "," else texts).cast("double"), ""
    return parse_numbers(texts.to_pylist(), name, sheet.evidence)
