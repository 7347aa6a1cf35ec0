import re
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from helpers import read_table
from helpers.errors import DataError
from helpers.tables import limits, workbook_reader

SMALL = [["x", "y"], [1, 0], [2, 1]]


def get_error(path, **options):
    with pytest.raises(DataError) as caught:
        read_table(path, **options)
    return caught.value


def test_sheet_equals_equivalent_csv(create_workbook, read_text):
    rows = [
        ["Penguins"],
        [],
        [None, "mass", "depth", "diet"],
        [None, 3750, 18.7, "None "],
        [],
        [None, 3800, "-0.25", "fish"],
        [None, 3250, "#DIV/0!", "fish"],
        [None, "Total", 18.45],
    ]
    expected = read_text("mass,depth,diet\n3750,18.7,None\n3800,-0.25,fish\n3250,,fish\n")
    assert_frame_equal(read_table(create_workbook(data=rows)), expected)
    assert_frame_equal(read_table(create_workbook(data=rows), header=2), expected)


def test_lines_count_from_top_of_sheet(create_workbook):
    path = create_workbook(data=[[], [], [2019, 2020], [1, 0], [2, 1]])
    error = get_error(path)
    assert (error.code, error.fields["line"]) == ("numeric_header", 3)
    assert {"header": 2} in error.fields["suggestions"]
    assert list(read_table(path, header=2)) == ["2019", "2020"]


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_xls_and_ods(suffix):
    """LibreOffice saved these, with a merged title, merged classes and a hidden sheet."""
    expected = {
        "class": ["A", "A", "B", "B"],
        "member": ["000301", "000302", "000303", "000304"],
        "rate": [0.12, 0.5, np.nan, 0.075],
        "day": pd.to_datetime([datetime(2024, 1, day) for day in (1, 2, 3, 4)]),
    }
    table = read_table(Path(__file__).with_name("marks" + suffix))
    assert_frame_equal(table, pd.DataFrame(expected), check_dtype=False)


@pytest.mark.parametrize("suffix", [".xlsm", ".XLSX"])
def test_other_suffixes(create_workbook, suffix):
    path = create_workbook(data=SMALL)
    assert read_table(path.rename(path.with_suffix(suffix))).shape == (2, 2)


def test_sheet_selection(create_workbook):
    path = create_workbook(notes=[["Read me"]], data=SMALL)
    for options, code in [({}, "several_sheets"), ({"sheet": "2024"}, "unknown_sheet")]:
        error = get_error(path, **options)
        assert (error.code, error.fields["suggestions"][0]) == (code, {"sheet": "data"})
    assert list(read_table(path, sheet="data")) == ["x", "y"]
    assert get_error(path, sheet="Sheet").code == "file_empty"


def test_hidden_sheet_is_read_only_by_name(create_workbook):
    def hide_sheet(workbook):
        workbook["lists"].sheet_state = "hidden"

    path = create_workbook(hide_sheet, data=SMALL, lists=[["a"], *[[1]] * 20])
    assert list(read_table(path)) == ["x", "y"] and list(read_table(path, sheet="lists")) == ["a"]


def test_merged_cell_fills_its_rows(create_workbook):
    def merge_cells(workbook):
        for cells in ["A1:B1", "A3:A4", "A5:A6"]:
            workbook["data"].merge_cells(cells)

    rows = [["Marks"], ["class", "mark"], ["A", 1], [None, 2], ["B", 3], [None, 4], [None, 5]]
    assert read_table(create_workbook(merge_cells, data=rows))["class"].fillna(
        "-"
    ).tolist() == list("AABB-")


def test_formatted_empty_cell_is_ignored(create_workbook):
    def fill_distant_cell(workbook):
        workbook["data"]["Z1048576"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")

    assert read_table(create_workbook(fill_distant_cell, data=SMALL)).shape == (2, 2)


def replace_in_archive(path, new_path, part, pattern, replacement):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(new_path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, re.sub(pattern, replacement, content) if part in name else content)
    return new_path


@pytest.mark.parametrize("removed_pattern", [rb"<dimension[^>]*>", rb' r="[A-Z]+\d+"'])
def test_distant_value_is_refused_before_loading(create_workbook, monkeypatch, removed_pattern):
    def add_distant_row(workbook):
        for column in range(1, 31):
            workbook["data"].cell(1_000_000, column, 1)

    monkeypatch.delattr(workbook_reader, "CalamineWorkbook")
    path = create_workbook(add_distant_row, data=SMALL)
    error = get_error(
        replace_in_archive(path, path.with_name("large.xlsx"), "sheet", removed_pattern, b"")
    )
    assert (error.code, error.fields["count"]) == ("file_too_many_cells", 30_000_000)


def test_distant_comment_is_ignored(tmp_path):
    rows = (
        b'<table:table-row table:number-rows-repeated="900000"><table:table-cell/>'
        b"</table:table-row><table:table-row>"
        b'<table:table-cell table:number-columns-repeated="900"/>'
        b"<table:table-cell><office:annotation/></table:table-cell></table:table-row></table:table>"
    )
    source = Path(__file__).with_name("marks.ods")
    path = replace_in_archive(source, tmp_path / "notes.ods", "content", b"</table:table>", rows)
    assert_frame_equal(read_table(path), read_table(source))


def test_full_sheet_is_refused_before_parsing(create_workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    monkeypatch.delattr(workbook_reader, "_scan_part")
    path = create_workbook(lambda workbook: workbook.remove(workbook.active), data=[[1, 2]] * 6)
    assert get_error(path).code == "file_too_many_cells"


def test_repeated_cells_are_refused_before_loading(tmp_path, monkeypatch):
    monkeypatch.delattr(workbook_reader, "CalamineWorkbook")
    row = (
        b'<table:table-row table:number-rows-repeated="900000"><table:table-cell '
        b'table:number-columns-repeated="900" office:value-type="float" office:value="1"/>'
        b"</table:table-row></table:table>"
    )
    path = Path(__file__).with_name("marks.ods")
    path = replace_in_archive(path, tmp_path / "large.ods", "content", b"</table:table>", row)
    assert get_error(path).code == "file_too_many_cells"


@pytest.mark.parametrize("name", ["text.xlsx", "text.xls", "text.ods"])
def test_text_with_workbook_suffix_is_refused(tmp_path, name):
    (tmp_path / name).write_text("x,y\n1,0\n")
    assert get_error(tmp_path / name).code == "unreadable_workbook"
