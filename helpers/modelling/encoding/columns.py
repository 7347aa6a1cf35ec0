"""Parse a table's columns as numbers or categories, in the same way for a fit and for new rows."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...categories import (
    MAX_SPELLINGS,
    Categories,
    as_text,
    build_categories,
    factorise,
    find_case_variants,
    is_categorical,
    normalise_category,
    normalise_text,
)
from ...errors import DataError
from ...tables.numbers import (
    Evidence,
    find_unit,
    is_code,
    parse_number,
    parse_numbers,
    split_quantity,
)
from ...validation import Array, as_table, get_index, is_finite
from .table import Column, Table

MAX_CATEGORIES = 100
TYPE_SAMPLE_SIZE = 200  # distinct values from which the type of a text column is inferred
DATE = re.compile(r"\d{1,4}[-/. 年](\d\d?|[a-z]{3})[-/. 月]\d{1,4}([t 日].*)?")


def as_frame(features: Any) -> pd.DataFrame | None:
    """Return `features` as a DataFrame if its columns have names, and otherwise None."""
    if isinstance(features, pd.DataFrame):
        return features
    if isinstance(features, np.ndarray):
        names = features.dtype.names
        return pd.DataFrame({name: features[name] for name in names}) if names else None
    if isinstance(features, pd.Series):
        return None if features.name is None else features.to_frame()
    if isinstance(features, Mapping):
        is_one_row = all(np.ndim(value) == 0 for value in features.values())
        return pd.DataFrame([features] if is_one_row else features)
    frame = as_frame(features.to_pandas()) if hasattr(features, "to_pandas") else None
    return None if frame is None else _sort_unordered_categories(frame)


def _sort_unordered_categories(frame: pd.DataFrame) -> pd.DataFrame:
    """Polars and Arrow list these by first appearance, which is not a declared order."""
    frame = frame.copy(deep=False)  # `to_pandas` may return the caller's own DataFrame
    for j, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:
            frame.isetitem(j, frame.iloc[:, j].cat.reorder_categories(sorted(dtype.categories)))
    return frame


def find_column(frame: pd.DataFrame, name: Any, exclude: Collection[Any] = ()) -> pd.Series:
    """Return the column `name`, or else one outside `exclude` that differs only in spelling."""
    if frame.columns.is_unique and name in frame:
        return frame[name]
    matches = [other for other in frame if other == name] or [
        other
        for other in frame
        if normalise_text(other) == normalise_text(name) and other not in exclude
    ]
    if not matches:
        raise DataError("column_not_found", column=name, available=list(frame))
    if len(matches) > 1:
        raise DataError("column_duplicated", column=name)
    return frame[matches[0]]


def parse_table(
    frame: pd.DataFrame, names: Collection[Any], categorical: Collection[Any] = ()
) -> Table:
    """Parse the columns `names`. Those in `categorical` are categories, whatever they hold."""
    if not categorical and (table := _view_as_matrix(frame, names)):
        return table
    columns = {name: parse_column(find_column(frame, name), name in categorical) for name in names}
    return Table(columns, frame.index)


def parse_column(column: pd.Series, categorical: bool = False) -> Column:
    """Return `column` as numbers or as categories, depending on its distinct values."""
    if column.dtype.kind in "biuf" and not categorical:
        return _parse_numeric_column(column)
    codes, uniques = factorise(column)
    is_declared = categorical or is_categorical(column)
    if not is_declared:
        sample = [normalise_text(x) for x in uniques[:: 1 + len(uniques) // TYPE_SAMPLE_SIZE]]
        date_count = sum(bool(DATE.fullmatch(text)) for text in sample)
        if column.dtype.kind in "mM" or 2 * date_count > len(sample):
            raise DataError("column_has_dates", column=column.name)
        if _is_mostly_numeric(sample):
            return _parse_numeric_column(column)
    result = None
    if len(uniques) <= MAX_SPELLINGS:
        result = build_categories(codes, uniques, merge=not is_categorical(column))
        if 2 * len(result.levels) > len(column):  # identifiers, in which every character counts
            result = build_categories(codes, uniques, merge=False)
        elif not is_declared and (spellings := find_case_variants(result.levels)):
            raise DataError("ambiguous_case", column=column.name, spellings=spellings)
    if result is None or len(result.levels) > MAX_CATEGORIES:
        raise DataError(
            "too_many_categories", column=column.name, count=len(uniques), limit=MAX_CATEGORIES
        )
    _require_complete(column, result.codes < 0)
    return _apply_declared_order(result, column) if is_categorical(column) else result


def _apply_declared_order(parsed: Categories, column: pd.Series) -> Categories:
    """Use a Categorical's order of categories, unless that is only pandas' default sort order."""
    declared = column.cat.categories
    if not column.cat.ordered and declared.is_monotonic_increasing:
        return parsed
    return parsed.reorder(np.argsort(declared.get_indexer(parsed.levels)).tolist())


def _is_mostly_numeric(texts: list[str]) -> bool:
    """Return whether most are numbers with at most one unit: 60kg, but not 1st and 2nd."""
    units = Counter(unit for unit in map(find_unit, texts) if unit is not None)
    plain_count = units.pop("", 0)
    numeric_count = plain_count + max(units.values(), default=0)
    is_majority = 2 * numeric_count > len(texts) or 2 * plain_count >= len(texts) > 0
    return is_majority and not any(map(is_code, texts))


def _parse_numeric_column(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
        return column.to_numpy()
    if column.dtype.kind in "mM":
        raise DataError("column_has_dates", column=column.name)
    if column.dtype.kind in "biuf":
        values = column.to_numpy(float, na_value=np.nan)
    else:
        values = _convert_cells(column)
    if is_finite(values):
        return values
    _require_complete(column, column.isna().to_numpy())
    position = int(np.isfinite(values).argmin())
    row = column.index[position]
    if np.isinf(values[position]):
        raise DataError("column_has_infinity", column=column.name, row=row)
    raise DataError("column_has_text", column=column.name, row=row, value=column.iloc[position])


def _convert_cells(column: pd.Series) -> Array:
    """Return the float in each cell, or NaN if the cell is not a plain number."""
    codes, uniques = factorise(column)
    cells = np.fromiter(uniques, object, len(uniques))
    is_text = np.array([isinstance(cell, str) for cell in uniques], bool)
    values = np.full(len(cells), np.nan)
    values[is_text] = _parse_plain_numbers(cells[is_text].tolist(), str(column.name))
    values[~is_text] = pd.to_numeric(cells[~is_text], errors="coerce")
    return np.append(values, np.nan)[codes]


def _parse_plain_numbers(texts: list[str], column: str) -> Sequence[float | None]:
    """Return the number in each text, or None if it has a unit, a comma or other characters."""
    with suppress(DataError):
        values, unit = parse_numbers(texts, column, Evidence("."))
        if not unit and "," not in "".join(texts):
            return values
    quantities = (split_quantity(text, any_unit=True) for text in texts)
    return [
        parse_number(x.digits) if x and not x.unit and "," not in x.digits else None
        for x in quantities
    ]


def _require_complete(column: pd.Series, missing_mask: np.ndarray) -> None:
    if missing_mask.any():
        raise DataError(
            "column_has_missing_values",
            column=column.name,
            count=int(missing_mask.sum()),
            row_count=len(column),
            row=column.index[missing_mask.argmax()],
        )


def _view_as_matrix(frame: pd.DataFrame, names: Collection[Any]) -> Table | None:
    """Return a table without copying, if `frame` is one finite float array of just `names`."""
    if any(dtype != np.float64 for dtype in frame.dtypes) or list(frame) != list(names):
        return None
    is_view = not frame.iloc[:1].to_numpy().flags.writeable  # pandas marks its views read-only
    if is_view and frame.columns.is_unique and is_finite(matrix := frame.to_numpy()):
        return Table.from_matrix(matrix, names, frame.index)
    return None


def parse_new_frame(
    frame: pd.DataFrame, levels: Mapping[Any, Any], exact_columns: Collection[Any]
) -> Table:
    """Parse new rows by column name, for a model with these `levels`. Ignore other columns."""
    if frame.empty:
        raise DataError("features_empty")
    if not any(levels.values()) and (table := _view_as_matrix(frame, levels)):
        return table
    columns: dict[Any, Column] = {}
    for name, known_levels in levels.items():
        column = find_column(frame, name, exclude=levels)
        if known_levels:
            columns[name] = match_categories(column, known_levels, name in exact_columns)
        else:
            columns[name] = _parse_numeric_column(column)
    return Table(columns, frame.index)


def parse_new_array(features: Any, levels: Mapping[Any, Any]) -> Table:
    """Parse new rows by column position, for a model with these `levels`."""
    if any(levels.values()):
        raise DataError("new_rows_need_names", columns=list(levels))
    matrix, d, index = as_table(features), len(levels), get_index(features)
    if np.ndim(features) == 1 and d > 1:
        matrix, index = matrix.T, None  # one row
    if d and matrix.shape[1] != d:
        raise DataError("feature_count_mismatch", expected_count=d, actual_count=matrix.shape[1])
    return Table.from_matrix(matrix[:, :d], levels, index)


def is_single_row(values: pd.Series, names: Collection[Any]) -> bool:
    """Return whether a Series is indexed by column names, as `table.iloc[0]` is."""
    if len(names) == 1 and normalise_text(values.name) in map(normalise_text, names):
        return False
    if values.index.dtype.kind == "O":
        if len(names) != 1 or len(values) == 1:
            return True
        return normalise_text(*names) in map(normalise_text, values.index)
    return all(name in values.index for name in names) and len(names) > 1


def match_categories(column: pd.Series, levels: list[Any], exact: bool) -> Categories:
    """Encode the categories of new rows with the `levels` of a fit. See `find_level`."""
    codes, values, _ = build_categories(*factorise(column), merge=False)
    _require_complete(column, codes < 0)
    indices = [find_level(value, levels, exact) for value in values[:MAX_SPELLINGS]]
    unseen = [value for value, index in zip(values, indices) if index is None]
    if unseen := unseen or values[MAX_SPELLINGS:]:
        raise DataError("unseen_category", column=column.name, values=unseen, levels=levels)
    return Categories(np.array(indices, np.int8).take(codes), levels)


def find_level(value: Any, levels: list[Any], exact: bool) -> int | None:
    """Return the index of `value` in `levels`, or None. Unless `exact`, "YES " matches "yes"."""
    if value in levels:
        return levels.index(value)
    get_key = as_text if exact else normalise_category
    key = get_key(value)
    indices = [index for index, level in enumerate(levels) if get_key(level) == key]
    return indices[0] if len(indices) == 1 else None
