"""The options that a reader takes, and the cells that it returns."""

from typing import Any, Literal, NamedTuple

import pandas as pd

from ..errors import Message
from .numbers import Evidence

Header = int | list[int] | Literal["auto"] | None


class Options(NamedTuple):
    """The keyword arguments of `read_table`."""

    encoding: str | None
    sep: str | None
    decimal: str | None
    header: Header
    sheet: str | None
    footer: bool | None
    quotes: bool | None
    missing: list[str] | None


class Sheet(NamedTuple):
    """The non-empty rows below a file's header, before conversion. Indices count from 0."""

    headings: list[Any]
    header_index: int | None
    cells: pd.DataFrame  # with "" for an empty cell, and each row's index in the file
    evidence: Evidence  # from the options and the first rows
    notes: list[Message]
    options: Options
    separator: str = ""  # of a text file
    encoding: str = ""  # of a text file
    has_row_names: bool = False  # whether a text file's header omits its first, blank heading
    name: str = ""  # in a workbook

    @property
    def decimal(self) -> str:
        """The usual decimal mark of the file."""
        marks = self.evidence.marks or {"," if self.separator == ";" else "."}
        return self.options.decimal or ("," if marks == {","} else ".")
