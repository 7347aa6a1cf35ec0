import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from helpers import fit, load
from helpers.errors import Message
from tests.support.errors import raises_code
from tests.support.optional import require_package

PENGUINS = load("penguins").dropna()
FEATURES, SEX = PENGUINS[["species", "body_mass_g"]], PENGUINS["sex"]
MODEL = fit(FEATURES, SEX, positive="male")


def replace_cell(column, value):
    table = FEATURES.astype({column: object})
    table.loc[5, column] = value
    return table


def test_baseline():
    groups = pd.DataFrame({"g": np.repeat(["a", "b", "c"], 4)})
    y = [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0]
    model = fit(groups, y)
    assert model.names == ["g = b", "g = c", "intercept"]
    assert_allclose(model.theta, np.log([3, 9, 1 / 3]))
    assert_allclose(
        model.standard_errors, [1.5275252316519, 1.6329931618555, 1.1547005383793], 1e-6
    )
    other = fit(groups, y, baseline={"g": "C"})
    assert Message("reference_category", column="g", level="c") in other.summary().notes
    assert_allclose(other.probability({"g": ["a", "b", "c"]}), [0.25, 0.5, 0.75])


def test_new_rows_are_matched_by_name():
    expected = MODEL.probability(FEATURES)[-1:]
    row = PENGUINS.iloc[-1]
    respelt = {"Body_Mass_g": row["body_mass_g"], "species": row["species"].upper() + " "}
    for rows in (PENGUINS.iloc[-1:, ::-1], row, respelt):
        assert_allclose(MODEL.probability(rows), expected)


def test_case_variants_of_words_are_merged():
    mixed_case = SEX.where(np.arange(len(SEX)) % 3 > 0, SEX.str.upper() + " ")
    model = fit(replace_cell("species", " adelie"), mixed_case, positive="Male")
    assert_allclose(model.theta, MODEL.theta)
    assert model.classes == ["female", "male"] and model.names == MODEL.names
    notes = {note.code: note.fields for note in model.summary().notes}
    assert notes["merged_spellings"] == {"column": "species", "spellings": ["Adelie", " adelie"]}
    assert "merged_label_spellings" in notes
    assert not any("spellings" in note.fields for note in MODEL.summary().notes)


def test_categorical_keeps_spellings():
    genes = pd.DataFrame({"g": pd.Categorical(np.resize(["AA", "Aa", "aa", "BB"], 333))})
    model = fit(genes, SEX.to_numpy(), positive="male")
    assert model.names == ["g = Aa", "g = aa", "g = BB", "intercept"]
    assert_allclose(model.score({"g": ["aa"]}), model.theta[1] + model.theta[-1])
    with raises_code("unseen_category", values=["bb"]):
        model.score({"g": ["bb"]})


def test_unique_codes_are_not_merged():
    assert len(fit({"code": ["Ab3", "aB3", "AB3", "x", "y"]}, [0, 1, 0, 1, 1], l2=1).theta) == 5


@pytest.mark.parametrize(
    "template",
    ["{}kg", "{} kg", "{}歳", "￥{}", "\\{}", "${}", "{}%", "{} years old", "{}m2", "<{}", "{},5"],
)
def test_quantities_with_units_are_rejected(template):
    table = pd.DataFrame({"x": [template.format(60 + k % 6) for k in range(333)]}, SEX.index)
    with raises_code("column_has_text", column="x", row=0):
        fit(table, SEX, positive="male")
    assert len(fit(table.astype("category"), SEX, positive="male").theta) == 6
    assert len(fit(table, SEX, positive="male", terms="C(x)").theta) == 6


@pytest.mark.parametrize(
    "words",
    [["1st", "2nd", "3rd"], ["Q1", "Q2", "Q3"], ["3A", "3B", "3C"], ["18-29", "30-49", "50+"],
     ["01067", "04109", "10115"]],
)  # fmt: skip
def test_text_with_digits_is_categorical(words):
    model = fit({"x": np.resize(words, 333)}, SEX, positive="male")
    assert model.names[:-1] == [f"x = {word}" for word in words[1:]]


def test_column_of_mostly_error_codes_is_numeric():
    with raises_code("column_has_text", row=0, value="#NULL!"):
        fit({"x": np.resize(["#NULL!"] * 5 + ["1", "2", "3"], 333)}, SEX, positive="male")


def test_named_containers_are_matched_by_name():
    table = PENGUINS[["bill_depth_mm", "body_mass_g"]].set_axis(["a", "b"], axis=1)
    model = fit(table.to_records(index=False), SEX, positive="male")
    expected = model.probability([[18, 4000]])

    class Frame:
        """The interface of an Arrow table."""

        def to_pandas(self):
            return pd.DataFrame({"b": [4000], "a": [18]})

    for row in (pd.Series({"b": 4000, "A": 18}), Frame(), Frame().to_pandas().to_records()):
        assert_allclose(model.probability(row), expected)
    with raises_code("column_not_found", column="a"):
        model.probability(pd.Series({"b": 4000, "depth": 18}))
    with raises_code("column_not_found", column="A"):
        fit(table.set_axis(["a", "A"], axis=1), SEX, positive="male").probability(table[["a"]])


def test_baseline_requires_column_name():
    with raises_code("baseline_without_column", example={"species": "Gentoo"}):
        fit(FEATURES, SEX, positive="male", baseline="Gentoo")


@pytest.mark.parametrize(
    ("rows", "code", "fields"),
    [
        (replace_cell("body_mass_g", "heavy"), "column_has_text", {"row": 5, "value": "heavy"}),
        (replace_cell("body_mass_g", "3,750"), "column_has_text", {"row": 5, "value": "3,750"}),
        (replace_cell("body_mass_g", None), "column_has_missing_values", {"count": 1, "row": 5}),
        (replace_cell("body_mass_g", np.inf), "column_has_infinity", {"row": 5}),
        (replace_cell("species", " "), "column_has_missing_values", {"column": "species"}),
        (FEATURES.iloc[:, [0, 1, 0]], "column_duplicated", {"column": "species"}),
    ],
)
def test_invalid_cell_in_fit_and_new_rows(rows, code, fields):
    with raises_code(code, **fields):
        fit(rows, SEX, positive="male")
    with raises_code(code, **fields):
        MODEL.probability(rows)


@pytest.mark.parametrize(
    ("rows", "code", "fields"),
    [
        (replace_cell("species", "Emperor"), "unseen_category", {"values": ["Emperor"]}),
        (FEATURES[["species"]], "column_not_found", {"column": "body_mass_g"}),
        ([[0, 1, 4000]], "new_rows_need_names", {}),
    ],
)
def test_mismatched_new_rows(rows, code, fields):
    with raises_code(code, **fields):
        MODEL.predict(rows)


@pytest.mark.parametrize(
    ("features", "code", "fields"),
    [
        (FEATURES.assign(x=[f"P{k}" for k in range(333)]), "too_many_categories", {"count": 333}),
        (FEATURES.assign(x=pd.Timestamp(0)), "column_has_dates", {"column": "x"}),
        (FEATURES.assign(x="31.01.2024"), "column_has_dates", {"column": "x"}),
        (FEATURES.assign(x="39 mm"), "column_has_text", {"column": "x", "value": "39 mm"}),
        (FEATURES.assign(x="ice"), "constant_category", {"column": "x"}),
        (FEATURES.assign(x=None), "column_has_missing_values", {"column": "x"}),
        (np.zeros((333, 1001)), "too_many_coefficients", {"limit": 1000}),
    ],
)
def test_unusable_columns(features, code, fields):
    with raises_code(code, **fields):
        fit(features, SEX, positive="male")


def test_summary_html_escapes_names():
    table = pd.DataFrame({"<b>$a$ & 体重</b>": FEATURES["body_mass_g"]})
    html = (
        fit(table, SEX.map({"male": "<i>", "female": "雌"}), positive="<i>").summary()._repr_html_()
    )
    assert "<b>" not in html and "<i>" not in html and "$a$" not in html
    assert "&amp; 体重" in html and "雌" in html


@pytest.mark.parametrize(
    "levels", [["AA", "Aa", "aa", "AB"], ["AaBbCc", "aabbcc"], ["mM", "mm"], ["M", "m", "F"]]
)
def test_case_variants_of_symbols_require_a_decision(levels):
    table = pd.DataFrame({"gene": np.repeat(levels, 100)})
    rates = np.linspace(0.1, 0.7, len(levels))
    y = np.tile(np.arange(100), len(levels)) < np.repeat((100 * rates).round(), 100)
    with raises_code("ambiguous_case", column="gene"):
        fit(table, y)
    for model in (fit(table.astype("category"), y), fit(table, y, terms="C(gene)")):
        assert_allclose(model.probability({"gene": levels}), rates)


def test_new_genotype_is_not_matched_by_case():
    model = fit({"gene": np.resize(["AA", "BB"], 333)}, SEX, positive="male")
    with raises_code("unseen_category", values=["aa"]):
        model.probability({"gene": "aa"})


def test_numbers_stored_as_text():
    model = fit(FEATURES.astype({"body_mass_g": str}), SEX, positive="male")
    assert_allclose(model.theta, MODEL.theta)
    assert_allclose(model.score(replace_cell("body_mass_g", "03650")), MODEL.score(FEATURES))


def test_masked_values_are_rejected():
    x, y = np.arange(8.0), np.array([0, 0, 1, 0, 1, 0, 1, 1])
    masked_x, masked_y = (np.ma.array(values, mask=x == 3) for values in (x, y))
    for name, arguments in {
        "features": {"features": masked_x},
        "labels": {"labels": masked_y},
        "counts": {"counts": masked_x},
        "groups": {"groups": masked_x},
    }.items():
        with raises_code("array_has_masked_values", name=name, count=1):
            fit(**{"features": x, "labels": y} | arguments)
    for features in ({"x": masked_x}, masked_x.view([("x", float)])):
        with raises_code("column_has_missing_values", column="x", row=3):
            fit(features, y)
    assert_allclose(fit(np.ma.array(x), y).theta, fit(x, y).theta)


def test_polars_table():
    require_package("polars", "interop")
    import polars as pl

    table = pl.DataFrame(PENGUINS.to_dict("list"))
    model = fit(table.select(list(FEATURES)), table["sex"], positive="male")
    assert_allclose(model.theta, MODEL.theta)
    assert_allclose(model.effects(table).table, MODEL.effects(FEATURES).table)
    assert fit(table["year"], table["sex"], positive="male").names[0] == "year"
    years = table.select(pl.col("year").cast(pl.String).cast(pl.Categorical))
    assert fit(years, table["sex"], positive="male").names[0] == "year = 2008"
    years = years.cast(pl.Enum(["2009", "2007", "2008"]))
    assert fit(years, table["sex"], positive="male").names[:2] == ["year = 2007", "year = 2008"]


def test_reference_of_arrow_dictionary_does_not_depend_on_row_order():
    table = pa.table({"group": pa.array(np.resize(["c", "a", "b"], 333)).dictionary_encode()})
    assert fit(table, SEX.to_numpy(), positive="male").names[:2] == ["group = b", "group = c"]


@pytest.mark.parametrize("terms", [None, "C(dose)"])
@pytest.mark.parametrize("ordered", [False, True])
def test_categorical_keeps_declared_order(terms, ordered):
    levels = ["none", "low", "medium", "high"]
    table = pd.DataFrame({"dose": pd.Categorical(np.resize(levels[1:], 333), levels, ordered)})
    model = fit(table, SEX.to_numpy(), positive="male", terms=terms)
    assert model.names == ["dose = medium", "dose = high", "intercept"]
    as_text = fit(table.astype(str), SEX.to_numpy(), positive="male")
    assert_allclose(model.probability(table), as_text.probability(table))
