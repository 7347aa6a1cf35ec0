import json
from itertools import zip_longest
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from pandas.testing import assert_frame_equal

from helpers import data_path, fit, load, read_table
from helpers.errors import DataError, get_message
from helpers.tables import csv_reader, limits

CLEAN = "mass,depth,diet,sex\n3750,18.7,None,male\n3800,-0.25,fish,female\n3250,,fish,female\n"
TABLE = pd.DataFrame(
    {
        "mass": [3750, 3800, 3250],
        "depth": [18.7, -0.25, np.nan],
        "diet": ["None", "fish", "fish"],
        "sex": ["male", "female", "female"],
    }
)
QUALTRICS = (
    "Duration,Q1,Q2\nDuration (in seconds),Do you cycle?,Do you drive?\n"
    + ",".join(f'"{{""ImportId"":""{key}""}}"' for key in ("duration", "QID1", "QID2"))
    + "\n61,Yes,No\n75,No,Yes\n90,No,No" * 4
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def get_notes(table):
    return {note.code: note.fields for note in table.attrs["notes"]}


@pytest.mark.parametrize("name", ["challenger", "exam", "penguins", "wdbc"])
def test_shipped_datasets(name):
    assert_frame_equal(read_table(data_path(name)), load(name))


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        GERMAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        GERMAN.replace(";", "\t"),
        CLEAN.replace("18.7", '"18,7"').replace("-0.25", '"-0,25"'),
        CLEAN.replace(",", " , ").replace("\n", " \n"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("sex", "sex,"),
        CLEAN.replace("3750", '"3,750"').replace("-0.25", "−0.25"),
        GERMAN.replace("3750", "3.750,0"),
        GERMAN.replace("3750", "3 750"),
        CLEAN.replace("3750", "３７５０").replace("18.7", "1.87E+01"),
        CLEAN.replace("3750", "$3750").replace("3800", '"$3,800.00"'),
        GERMAN.replace("3750", "3.750,00 €").replace("3800", "3800 €"),
        CLEAN.replace("18.7", "1870%").replace("-0.25", "-25 %"),
        CLEAN + "Total,18.45,,\n\nSource: a survey\n",
        "Penguins, 2009\n\n" + GERMAN,
        "Penguins,,,\nSaved on,Monday,by me,\n,,,\n" + CLEAN,
        "sep=;\n" + GERMAN,
        'Nests of 12" across\n\n\n' + CLEAN,
        '"A title\non two lines",,,\n' + CLEAN,
        "\n \n" + CLEAN,
        "\ufeff# Penguins\n# weighed, measured, fed, and sexed\n" + CLEAN,
        "# a, b, c, d, e, f, g, h, i\n#\n" + GERMAN,
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("sex\n", "sex\n---,---,---,---\n").replace(",", "|"),
        *[
            CLEAN.replace(",,", f",{mark},")
            for mark in ["NA", " n/a ", "?", "#N/A", "#NULL!", "#SPILL!", "#CALC!", "-", "."]
        ],
    ],
)
def test_equivalent_files_give_same_table(read_text, text, line_ending):
    assert_frame_equal(read_text(text.replace("\n", line_ending)), TABLE)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *[("合格した", encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "cp932"]],
        *[(word, "cp1252") for word in ["Größe", "in €", "20 °C", "café", "price (£)"]],
        ("年齢と地域", "euc_jp"),
        ("나이", "cp949"),
        ("年龄和性别", "gb18030"),
        ("возраст", "cp1251"),
    ],
)
def test_encodings(read_text, word, encoding):
    assert list(read_text(CLEAN.replace("mass", word), encoding)) == [word, *TABLE.columns[1:]]


@pytest.mark.parametrize(
    ("encoding", "heading", "categories"),
    [
        ("cp1250", "płeć", ["kobieta", "mężczyzna"]),
        ("cp1250", "město", ["Plzeň", "České Budějovice"]),
        ("cp1253", "φύλο", ["άνδρας", "γυναίκα"]),
        ("cp1254", "şehir", ["İstanbul", "Eskişehir"]),
        ("big5", "城市", ["臺北", "高雄"]),
        ("gb18030", "城市", ["北京", "上海", "广州"]),
        ("cp932", "地域", ["東京", "大阪", "札幌"]),
    ],
)
def test_legacy_encoding_is_detected_and_noted(read_text, encoding, heading, categories):
    rows = "".join(f"{20 + k},{category}\n" for k, category in enumerate(categories * 20))
    table = read_text(f"age,{heading}\n{rows}", encoding)
    assert table[heading].tolist() == categories * 20
    assert get_notes(table)["encoding_guessed"]["suggestions"] == [{"encoding": ...}]


@pytest.mark.parametrize(
    ("word", "encoding", "options"),
    [("合格", "utf-8", {}), ("café", "cp1252", {}), ("合格", "cp932", {"encoding": "cp932"})],
)
def test_late_non_ascii_word(read_text, word, encoding, options):
    table = read_text(
        CLEAN + "1,2.5,fish,male\n" * 20_000 + f"1,2.5,{word},male\n", encoding, **options
    )
    assert table["diet"].iloc[-1] == word


def test_late_decimal_comma(read_text):
    assert read_text("a;b\n" + "1;2\n" * 500 + "3;1,5\n4;1,250\n")["b"].tolist()[-3:] == [
        2,
        1.5,
        1.25,
    ]


@pytest.mark.parametrize(
    ("line", "cell"),
    [
        ("007,1", "007"),
        ("2.5,1", 2.5),
        ("many,1", "many"),
        ("12345678901234567890,1", "12345678901234567890"),
        ("\n,\n8,1", 8),
        ('"two\nlines",1', "two\nlines"),
    ],
)
def test_irregular_line_below_sampled_rows(read_text, line, cell):
    rows = "".join(f"{k + 10**12},{k + 10**11}\n" for k in range(2000))
    text = f"a,b\n{rows}{line}\n{rows}"
    table = read_text(text)
    assert len(table) == 4001 and table["a"].iloc[2000] == cell
    assert_frame_equal(table, read_text(f"A title\n{text}"))


def test_late_word_in_numeric_column(read_text):
    table = read_text(GERMAN + "1;2,5;fish;male\n" * 4000 + "1;deep;fish;male\n1;3,5;fish;male\n")
    assert len(table) == 4005 and table["depth"].tolist()[-3:] == [2.5, "deep", 3.5]


def test_letter_case_is_kept(read_text):
    assert read_text("x,won\n1,Yes\n2,YES\n3,no\n")["won"].tolist() == ["Yes", "YES", "no"]


def test_word_in_numeric_column_is_reported_by_fit(read_text):
    table = read_text(GERMAN.replace(";;", ";deep;"))
    assert table["depth"].tolist() == [18.7, -0.25, "deep"]
    with pytest.raises(ValueError, match="'depth'.*'deep'"):
        fit(table[["depth"]], table["sex"], positive="male")


def test_notes_report_skipped_lines(read_text):
    text = "Title\n" + GERMAN.replace("male\n", "male\n;;;\n", 1) + "Sum;18,45;;\n"
    assert [(note.code, note.fields) for note in read_text(text).attrs["notes"]] == [
        ("table_shape", {"row_count": 3, "column_count": 4}),
        ("text_format_decimal_comma", {"encoding": "ascii", "separator": ";"}),
        ("header_line", {"line": 2}),
        ("line_skipped", {"line": 1, "preview": "Title"}),
        ("line_skipped", {"line": 7, "preview": "Sum | 18,45"}),
        ("empty_rows_skipped", {"count": 1}),
    ]


def test_blank_and_duplicate_names(read_text):
    assert list(read_text(",a,a\n0,1,2\n1,3,4\n")) == ["column 1", "a", "a (2)"]


@pytest.mark.parametrize(
    ("text", "code", "suggestion", "first_value"),
    [
        ("a;b\n1,234;x\n2,500;y\n", "ambiguous_decimal_mark", {"decimal": ","}, 1.234),
        ("a;b\n1.234;x\n2.500;y\n", "ambiguous_decimal_mark", {"decimal": ","}, 1234),
        ("a;b\n3.125;170\n2.750;165,5\n", "ambiguous_decimal_mark", {"decimal": "."}, 3.125),
        ("a;b\n3.750;18,7\n950;1,5\n", "ambiguous_decimal_mark", {"decimal": ","}, 3750),
        ('a,b\n"3,125",1\n"2,750","1,5"\n', "ambiguous_decimal_mark", {"decimal": ","}, 3.125),
        ("a\tb\n1,250\t170\n2,750\t165,5\n", "ambiguous_decimal_mark", {"decimal": "."}, 1250),
        ("a;b\n45.000;12.03\n8.500;14.30\n", "ambiguous_decimal_mark", {"decimal": ","}, 45000),
        ("a\tb\n45.000\t12.03\n8.500\t14.11\n", "ambiguous_decimal_mark", {"decimal": ","}, 45000),
        ("1,2\n3,4\n5,6\n", "numeric_header", {"header": None}, 1),
        ("2019,2020\n3,4\n5,6\n", "numeric_header", {"header": 0}, 3),
        ("a,b\nkg,mm\n3,4\n5,6\n7,8\n", "ambiguous_header", {"header": 1}, 3),
        ("a,b\nkg,mm\n3,4\n5,6\n7,8\n", "ambiguous_header", {"header": [0, 1]}, 3),
        ("a,b\n-,-\n3,4\n5,6\n", "ambiguous_header", {"header": [0, 1]}, 3),
        ("a,b,c\n-,kg,-\n3,4,x\n5,6,y\n", "ambiguous_header", {"header": [0, 1]}, 3),
        ("id,mark,mark\n,2019,2020\na,3,4\nb,5,6\n", "ambiguous_header", {"header": [0, 1]}, "a"),
        ("a,b\nill,ill\n3,4\n5,6\n", "ambiguous_header", {"header": 0}, "ill"),
        (QUALTRICS, "ambiguous_header", {"header": [0, 1, 2]}, 61),
        ("x z y\n1.5  2 0\n2.5 3 1\n", "ambiguous_separator", {"sep": " "}, 1.5),
        ("full name\nAda King\nBo Li\n", "ambiguous_separator", {"sep": ","}, "Ada King"),
    ],
)
def test_ambiguous_file_is_read_with_suggested_argument(
    read_text, text, code, suggestion, first_value
):
    with pytest.raises(DataError) as caught:
        read_text(text)
    assert caught.value.code == code and suggestion in caught.value.fields["suggestions"]
    assert read_text(text, **suggestion).iloc[0, 0] == first_value


def test_single_column_of_decimal_commas_needs_sep(read_text):
    with pytest.raises(DataError) as caught:
        read_text("x\n1,5\n2,5\n")
    assert any("sep" in suggestion for suggestion in caught.value.fields["suggestions"])
    assert read_text("x\n1,5\n2,5\n", sep=";")["x"].tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    ("text", "options", "code", "fields"),
    [
        ("", {}, "file_empty", {}),
        ("a,b\n", {}, "file_without_rows", {}),
        ("a,b\n\n\n", {}, "file_without_rows", {}),
        (CLEAN + "1,2,5,fish,male\n", {}, "too_many_cells_in_row", {"line": 5}),
        (CLEAN + "1,2,a,b\n" * 200 + "1,2,5,a,b\n", {}, "too_many_cells_in_row", {"line": 205}),
        ("x,y\n1,5,0\n2,5,1\n", {"sep": ","}, "too_many_cells_in_row", {"line": 2}),
        (CLEAN + '1,2,"fish,male\n', {}, "unclosed_quote", {"line": 5}),
        (CLEAN + "1,2,a,b\n" * 200 + '1,2,"a,b\n', {}, "unclosed_quote", {"line": 205}),
        (CLEAN + "1,2,fi\0sh,male\n", {}, "file_not_text", {}),
        (CLEAN + "1,2,é,male\n", {"encoding": "ascii"}, "decoding_failed", {"encoding": "ascii"}),
        (CLEAN, {"header": 9}, "header_out_of_range", {"line_count": 4}),
        *[(CLEAN, {"header": x}, "invalid_header", {}) for x in ["first", [], True, False, -1]],
        (CLEAN, {"footer": 2}, "invalid_read_flag", {"name": "footer"}),
        (CLEAN, {"sep": "tab"}, "invalid_separator", {}),
        (CLEAN, {"decimal": ";"}, "invalid_decimal", {}),
        (CLEAN, {"missing": "NA"}, "invalid_missing", {}),
        ("a," * 3000 + "\n", {}, "file_too_wide", {"limit": 2000}),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_invalid_input_is_refused(read_text, text, options, code, fields):
    with pytest.raises(DataError) as caught:
        read_text(text, **options)
    assert caught.value.code == code and fields.items() <= caught.value.fields.items()


def test_missing_file_is_refused():
    with pytest.raises(FileNotFoundError) as caught:
        read_table("nowhere.csv")
    assert get_message(caught.value).code == "table_file_not_found"


def test_large_file_is_refused(read_text, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50)
    with pytest.raises(DataError) as caught:
        read_text(CLEAN)
    assert (caught.value.code, caught.value.fields["limit"]) == ("file_too_large", 50)


def test_quoted_commas_do_not_count_as_columns(read_text):
    assert read_text(f'x,note\n1,"{"a," * 2500}"\n2,b\n').shape == (2, 2)


@pytest.mark.parametrize(("name", "options"), [("t.dat", {}), ("t.txt", {"sep": " "})])
@pytest.mark.parametrize(
    "text", ["dose died \n1.125 0\n2.500 1  \n", " dose  died\n 1.125\t 0\n2.500 1"]
)
def test_whitespace_separated_file(read_text, text, name, options):
    table = read_text(text, name=name, **options)
    assert table.to_dict("list") == {"dose": [1.125, 2.5], "died": [0, 1]}


@pytest.mark.parametrize("heading", ["#", "# of visits"])
def test_heading_with_hash_is_not_a_comment(read_text, heading):
    assert read_text(f"{heading},won\n1,yes\n2,no\n")[heading].tolist() == [1, 2]


def test_years_in_data_are_not_a_subheader(read_text):
    assert len(read_text("start,end\n2019,2020\n2018,2021\n")) == 2


@pytest.mark.parametrize("padding", ["", ",,,"])
def test_key_beside_table_is_noted(read_text, padding):
    table = read_text(f"x,y{padding}\n1,0,,0,died\n2,1,,1,lived\n3,0{padding}\n")
    assert table[["x", "y"]].to_dict("list") == {"x": [1, 2, 3], "y": [0, 1, 0]}
    assert get_notes(table)["detached_columns"]["columns"] == list(table)[2:]


@pytest.mark.parametrize(
    ("words", "code", "missing_count"),
    [
        (["EU", "APAC"], "na_read_as_category", 0),
        (["male", "female"], "text_read_as_missing", 1),
        (["YES", "NO"], "text_read_as_missing", 1),
    ],
)
def test_na_among_words_is_noted_and_reversible(read_text, words, code, missing_count):
    text = "group,age\n" + "".join(f"{word},30\n" for word in [*words, "NA"]) + f"{words[0]},NA\n"
    table = read_text(text)
    assert table.isna().sum().tolist() == [missing_count, 1]
    table = read_text(text, **get_notes(table)[code]["suggestions"][0])
    assert table.isna().sum().tolist() == [1 - missing_count, 1]


def test_missing_argument_applies_to_numbers(read_text):
    assert read_text("x,y\n1,a\n999,b\n", missing=[999])["x"].isna().tolist() == [False, True]


def test_units_are_recorded(read_text):
    assert read_text("a,b,c,d\n$1,5%,2 €,3\n$2,6%,3 €,4\n").attrs["units"] == {
        "a": "$",
        "b": "%",
        "c": "€",
    }


def test_pound_sign_in_cp1252(read_text):
    assert read_text('age,salary\n30,"£12,500"\n41,£900\n', "cp1252")["salary"].tolist() == [
        12500,
        900,
    ]


def test_decimal_comma_does_not_affect_other_columns(read_text):
    table = read_text('gpa,height,own\n3.125,170,3.125\n2.750,"165,5","2,5"\n3.500,180,3.500\n')
    assert table.to_numpy().T.tolist() == [[3.125, 2.75, 3.5], [170, 165.5, 180], [3.125, 2.5, 3.5]]


@pytest.mark.parametrize("row_count", [2, 3000])
@pytest.mark.parametrize("number", ["12", "1.5"])
@pytest.mark.parametrize(
    "code", ["000301", "01.5", "202401150000123451", "9" * 25, "A45", "3+", "12E3", "+4930123456"]
)
def test_one_code_keeps_column_as_text(read_text, code, number, row_count):
    table = read_text("code,x\n" + f"{number},1\n" * row_count + f",2\n{code},3\n")
    assert table["code"].dropna().tolist() == [number] * row_count + [code]
    assert get_notes(table)["column_kept_as_text"]["value"] == code and table["x"].dtype == "int64"


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12.3%", "0.07%", "-5%"], [0.123, 0.0007, -0.05]),
        (["$1,200.50", "-$3", "($40)", "$-2", "7"], [1200.5, -3, -40, -2, 7]),
        (["￥１，２００", "¥60"], [1200, 60]),
        (["\\1,200", "\\60"], [1200, 60]),
        (["5 EUR", "1e3 EUR"], [5, 1000]),
        (["0.30000000000000004", "1e-300", "1e20"], [0.1 + 0.2, 1e-300, 1e20]),
        (["TRUE", "false"], [True, False]),
        *[
            (cells, cells)
            for cells in [["$5", "€5"], ["5%", "5"], ["60kg", "7kg"], ["12E3", "4E1"]]
        ],
        *[
            (cells, cells)
            for cells in [
                ["1,2", "1,2,3"],
                ["+4930123456", "+4930123457"],
                ["10²", "5"],
                ["2024-01-31", "1/2/24"],
            ]
        ],
    ],
)
def test_column_conversion(read_text, cells, values):
    assert read_text("x,y\n" + "".join(f'"{cell}",0\n' for cell in cells))["x"].tolist() == values


@pytest.mark.parametrize(
    "last",
    ["average,7,0", "Total,5,3", "d,,\ne,,", "NA,NA,NA", "?,,", "\nd,3,1", "Max,4,1\nd,,"],
)
def test_final_data_rows_are_kept(read_text, last):
    assert len(read_text(f"name,x,y\ngood,1,0\npoor,2,1\n{last}\n")) == 2 + len(last.split())


@pytest.mark.parametrize("end", ["Mean,2.3,\nSD,1.5,", "Total,9,", "\nZoe,,", "Source: me,,"])
def test_ambiguous_footer_is_refused(read_text, end):
    text = f"name,x,y\na,1,no\nb,2,yes\nc,4,yes\n{end}\n"
    with pytest.raises(DataError) as caught:
        read_text(text)
    assert caught.value.code == "ambiguous_footer"
    assert caught.value.fields["previews"][0].startswith(end.strip()[:3])
    assert caught.value.fields["suggestions"] == [{"footer": True}, {"footer": False}]
    assert read_text(text, footer=True)["x"].tolist() == [1, 2, 4]
    assert len(read_text(text, footer=False)) == 3 + len(end.strip().splitlines())


@pytest.mark.parametrize("end", ["Total,7,2", "Mean,2.33,0.67\nSD,1.53,0.58", "\nSource: me"])
def test_certain_footer_is_skipped(read_text, end):
    table = read_text(f"name,x,y\na,1,0\nb,2,1\nc,4,1\n{end}\n")
    assert table["x"].tolist() == [1, 2, 4] and "line_skipped" in get_notes(table)


@pytest.mark.parametrize("key", ["", ",,1,yes"])
@pytest.mark.parametrize("between", ["", "c,fine,0\n"])
def test_ditto_marks_do_not_merge_rows(read_text, between, key):
    text = f'name,note,y\na,ok,0{key}\nb,",0\n{between}d,",1\ne,ok,1\n'
    with pytest.raises(DataError) as caught:
        read_text(text)
    assert (caught.value.code, caught.value.fields["line"]) == ("ambiguous_quotes", 3)
    assert caught.value.fields["suggestions"] == [{"quotes": False}, {"quotes": True}]
    assert len(read_text(text, quotes=False)) == text.count("\n") - 1
    assert len(read_text(text, quotes=True)) == 3


@pytest.mark.parametrize("row_count", [2, 200])
@pytest.mark.parametrize("rows", ['3,"\n4,"', '3,",x\n4,",y', '3,x,"\n4,y,"', '3,",x,\n4,",y,'])
def test_ditto_marks_are_refused_with_their_line(read_text, rows, row_count):
    text = 'id,town,note\n0,"two\nlines",a\n' + "1,Rome,a\n" * row_count + f"{rows}\n5,Bern,c\n"
    with pytest.raises(DataError) as caught:
        read_text(text, sep=",")
    assert (caught.value.code, caught.value.fields["line"]) == ("ambiguous_quotes", row_count + 4)
    assert caught.value.fields["preview"].startswith(rows)


def test_stray_quotation_mark_does_not_consume_rows(read_text):
    rows = "1234,Rome\n" * 10_000
    with pytest.raises(DataError) as caught:
        read_text(f'id,town\n{rows}3,"Big\n{rows}\n{rows}4,"Rome"\n')
    assert (caught.value.code, caught.value.fields["line"]) == ("unclosed_quote", 10_002)


@pytest.mark.parametrize("row_count", [2, 200])
@pytest.mark.parametrize(
    ("line", "cells"), [('a,"Good\n"', ["a", "Good"]), ('"a\nb","c\nd"', ["a\nb", "c\nd"])]
)
def test_line_breaks_in_cells_are_not_ditto_marks(read_text, line, cells, row_count):
    table = read_text("x,y\n" + "u,v\n" * row_count + f"{line}\nu,v\n", sep=",")
    assert table.iloc[row_count].tolist() == cells


def test_quoted_crlf_is_kept_in_large_file(read_text):
    """With 11 characters in a row, a block of 2**20 bytes would end at each position in turn."""
    table = read_text("x,y\r\n" + '10,"a\r\nb"\r\n' * 1_100_000)
    assert table["y"].value_counts().to_dict() == {"a\r\nb": 1_100_000}


@pytest.mark.parametrize("blank", ["", " ", "-", "NA", "#DIV/0!"])
def test_missing_marker_in_footer_is_blank(read_text, blank):
    text = "name,x,y,z\nA,1,2,1\nB,2,3,1\nC,5,7,2\nD,1,1,3\n"
    assert len(read_text(f"{text}Total,9,13,{blank}\n")) == 4
    assert len(read_text(f"{text}\nSource: me,{blank},{blank},{blank}\n")) == 4
    with pytest.raises(DataError) as caught:
        read_text(f"{text}Total,9,{blank},{blank}\n")
    assert caught.value.code == "ambiguous_footer"


def test_spaces_after_separators_do_not_make_a_footer(read_text):
    assert len(read_text("name, x, y\nA, 1, \nB, 2, \nC, 5, \nMax, 4, \n")) == 4


def test_multiline_cell(read_text):
    assert read_text('x,note,y\n1,"one\ntwo, three",0\n2,ok,1\n')["note"][0] == "one\ntwo, three"


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        (",score,y\na,absent,no\nb,3,yes\nc,4,no\n", "score", ["absent", 3, 4]),
        ('"dose"\t"died"\n"1"\t1.5\t0\n"2"\t2.5\t1\n', "dose", [1.5, 2.5]),
        ('"","group"\n"1",2\n"2",1\n"3",2\n', "group", [2, 1, 2]),
        ("a,,c\nx,y,z\nu,v,w\n", "a", ["x", "u"]),
    ],
)
def test_header_with_blank_name(read_text, text, name, values):
    assert read_text(text)[name].tolist() == values


def test_attrs_are_json_serialisable(read_text):
    assert json.loads(json.dumps(read_text(CLEAN).attrs))["notes"][0] == "3 rows and 4 columns."


@pytest.mark.parametrize("row_count", [1, 2000])
@pytest.mark.parametrize("cell", ["07", '"07"', " 07"])
def test_leading_zero_keeps_column_as_text(read_text, row_count, cell):
    table = read_text("a,b\n" + "1,2\n" * (row_count - 1) + f"1,3\n{cell},4\n")
    assert table["a"].iloc[-1] == "07"


@pytest.mark.parametrize("code", ["12E3", "+4930123456", "007"])
@pytest.mark.parametrize("index", [150, 2999])
@pytest.mark.parametrize("distinct_count", [3, 3000])
def test_one_code_keeps_long_column_as_text(read_text, code, index, distinct_count):
    texts = [str(k % distinct_count) for k in range(3000)]
    texts[index] = code
    assert read_text("a,b\n" + "".join(f"{x},1\n" for x in texts))["a"].tolist() == texts


@pytest.mark.parametrize("other", ["1.5", '"1,200.5"'])
def test_missing_number_matches_by_value(read_text, other):
    table = read_text(f"x,y\n{other},a\n999.0,b\n999,c\n", missing=[999])
    assert table["x"].isna().tolist() == [False, True, True]


def test_row_of_missing_numbers_is_kept(read_text):
    assert read_text("x,y\n1.5,2\nNA,NA\n,\n3,4\n")["y"].isna().tolist() == [False, True, False]


def test_last_row_of_missing_numbers_is_kept(read_text):
    assert read_text("x,y\n1.5,2\n3,4\nNA,NA\n")["y"].isna().tolist() == [False, False, True]


def test_row_of_quoted_punctuation_is_kept(read_text):
    table = read_text('token\nthe\n","\n""\n""""\nend\n', sep=",")
    assert table["token"].tolist() == ["the", ",", '"', "end"]


@pytest.mark.parametrize("code", ["07", "-07", "+07", "\t07", "00.5", "1234567890123456"])
def test_code_after_word_that_ends_like_an_exponent(read_text, code):
    table = read_text(f"sex,x,y\nmale,1,1e-05\nmale,{code},1E+05\n")
    assert table["x"].tolist() == ["1", code.strip()] and table["y"].tolist() == [1e-5, 1e5]


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "line", ["", "1", ",2.5,a", " 007,NA,a", "1,2.5,a,,key", '1,2,"a\n\nb"', '5" x,2,"a\nb",,6" y']
)
def test_late_irregular_line_is_read_as_by_csv(read_text, line, line_ending):
    text = ("x,y,z\n" + "1,2,a\n" * 110 + f"{line}\n" + "3,,b\n" * 5).replace("\n", line_ending)
    with patch.object(csv_reader, "parse_columns", return_value=[]):
        expected = read_text(text)
    assert_frame_equal(read_text(text), expected)
    assert len(expected) == 115 + bool(line)


@pytest.mark.parametrize("number", [-(2**63), 2**63 - 1, 2**64 - 1, 2**64])
def test_extreme_integer_stays_text(read_text, number):
    assert read_text(f"x,y\n1,1\n{number},1\n2,1\n")["x"].tolist() == ["1", str(number), "2"]


def test_small_number_keeps_its_digits(read_text):
    assert read_text("x,y\n0.000000000000000000123,1\n0.5,2\n")["x"].tolist() == [1.23e-19, 0.5]


def read_outcome(path, **options):
    try:
        table = read_table(path, header=0, footer=False, **options)
    except DataError as error:
        return error.message
    return table.to_csv(), table.dtypes.tolist(), table.attrs


CELLS = ["", "NA", "-", "7", "-12", "+3", "10", "007", "1.5", "1,5", "1.250", "1,250", ".5", "5."]
CELLS += ["1e3", "12E3", "2.5e-300", "1e999", "1 250", "3 ", "５", "$4", "5%", "inf", "true", "x"]
CELLS += ["-07", "+07", " 07", "01.5", "1e-05", "1E+05", "+4930123456", "1" * 16, "NAN", "-nan"]


@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), min_size=2, max_size=2),
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from([None, ".", ","]),
    st.sampled_from(['"', ""]),
)
def test_pyarrow_conversion_agrees_with_ours(tmp_path_factory, columns, sep, decimal, quote):
    path = tmp_path_factory.getbasetemp() / "conversion.csv"
    rows = [["a", "b"], *zip_longest(*columns, fillvalue="")]
    lines = (sep.join(quote + cell + quote for cell in row) for row in rows)
    path.write_text("\n".join(lines), "utf-8")
    unmatched = {"PLAIN_INTEGER": r"\0", "PLAIN_NUMBER": r"\0"}
    with patch.multiple("helpers.tables.columns", **unmatched):
        expected = read_outcome(path, sep=sep, decimal=decimal)
    assert read_outcome(path, sep=sep, decimal=decimal) == expected


FIELDS = ["", " ", "x", " x", '"', '""', '"x"', ' "x"', '"x" ', '"x"y"', 'x"', '"x,y"', '"x""y"']
FIELDS += ['"x\ny"', '"x\r\n\ry"', '"x, ""y"""', "\ufeffx", "\u3000"]


@given(
    st.lists(st.lists(st.sampled_from(FIELDS), min_size=2, max_size=2), min_size=1, max_size=3),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.booleans(),
    st.sampled_from([None, True, False]),
)
def test_pyarrow_splits_text_as_csv_does(tmp_path_factory, rows, line_ending, is_ended, quotes):
    path = tmp_path_factory.getbasetemp() / "records.csv"
    text = line_ending.join(map(",".join, [["a", "b"], *[["u", "v"]] * 100, *rows]))
    path.write_text(text + line_ending * is_ended, "utf-8", newline="")
    with patch.object(csv_reader, "parse_columns", return_value=[]):
        expected = read_outcome(path, sep=",", quotes=quotes)
    assert read_outcome(path, sep=",", quotes=quotes) == expected
