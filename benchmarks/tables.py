"""`read_table` and `save_table` against pandas: python -m benchmarks.tables [ROWS ...]"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import read_table, save_table

from .timing import format_milliseconds, print_header, print_row, time_interleaved


def create_tables(row_count: int) -> dict[str, tuple[pd.DataFrame, dict[str, Any]]]:
    """Return tables of `row_count` rows, each with its arguments for `to_csv`."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(row_count, 12))).add_prefix("x")
    wide = rng.normal(size=(row_count // 10, 500)).round(3)
    mixed = pd.DataFrame(
        {
            "member": [f"M{k:08}" for k in rng.permutation(row_count)],
            "name": [f"Name {k}" for k in rng.integers(row_count, size=row_count)],
            "day": rng.integers(18_000, 19_500, row_count).astype("datetime64[D]").astype(str),
            "town": rng.choice(["東京", "大阪", "札幌"], row_count),
            "age": pd.Series(rng.integers(18, 90, row_count), dtype="Int64").mask(
                rng.random(row_count) < 0.02
            ),
            "income": rng.lognormal(10, 1, row_count).round(2),
            "score": numbers["x0"].round(3).mask(rng.random(row_count) < 0.02),
            "won": rng.choice(["yes", "no"], row_count),
        }
    )
    amounts = mixed.assign(
        income=mixed["income"].map("${:,.2f}".format),
        rate=[f"{x:.1%}" for x in rng.random(row_count)],
    )
    return {
        "Numbers": (numbers, {}),
        "Whole numbers": ((numbers * 30).astype(int), {}),
        "Numbers, in 500 columns": (pd.DataFrame(wide).add_prefix("x"), {}),
        "Mixed text": (mixed, {}),
        "Mixed text, with cells of two lines": (
            mixed.replace({"town": {"札幌": "札幌\n北海道"}}),
            {},
        ),
        "Mixed text, cp932 with ; and ,": (
            mixed,
            {"sep": ";", "decimal": ",", "encoding": "cp932"},
        ),
        "With codes such as 007, which pandas makes 7": (
            mixed.assign(member=mixed["member"].str[1:]),
            {},
        ),
        "With $ and %, which pandas leaves as text": (amounts, {}),
    }


def read_equivalent(path: Path, **csv_options: Any) -> pd.DataFrame:
    """Read with pandas, and apply the conversions that `read_table` makes."""
    table = pd.read_csv(path, dtype={"member": "str"}, **csv_options)
    if "rate" in table:
        table["income"] = table["income"].str.lstrip("$").str.replace(",", "").astype(float)
        table["rate"] = table["rate"].str.rstrip("%").astype(float) / 100
    return table


def print_comparison(name: str, row_count: int, function: Any, baseline: Any) -> None:
    times = time_interleaved({"helpers": function, "pandas": baseline}, 3)
    ratio = times["helpers"] / times["pandas"]
    print_row(
        name,
        f"{row_count:,}",
        format_milliseconds(times["helpers"]),
        format_milliseconds(times["pandas"]),
        f"{ratio:.1f}×",
    )


def compare_uneven_files(path: Path, row_count: int) -> None:
    """Time the layouts that `read_table` parses with the csv module instead of pyarrow."""
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 20, (row_count, 12))).add_prefix("x")
    for name, text, separator in [
        ("Numbers aligned with spaces", table.round(3).to_string(index=False), r"\s+"),
        ("Numbers, with one short row", table.round(3).to_csv(index=False) + "1.5\n", ","),
    ]:
        path.write_text(text)
        baseline = partial(pd.read_csv, path, sep=separator)
        print_comparison(name, row_count, partial(read_table, path), baseline)


def main() -> None:
    print_header("File", "Rows", "helpers", "pandas, given the format", "Time ratio")
    with tempfile.TemporaryDirectory() as directory:
        path, output_path, workbook_path = (
            Path(directory, name) for name in ["in.csv", "out.csv", "out.xlsx"]
        )
        for row_count in map(int, sys.argv[1:] or ["300", "500000"]):
            for name, (table, csv_options) in create_tables(row_count).items():
                table.to_csv(path, index=False, **csv_options)
                print_comparison(
                    name,
                    len(table),
                    partial(read_table, path),
                    partial(pd.read_csv, path, **csv_options),
                )
                if name.startswith("With"):
                    function, baseline = (
                        partial(read_table, path),
                        partial(read_equivalent, path, **csv_options),
                    )
                    print_comparison(
                        "… with the same conversions in pandas", row_count, function, baseline
                    )
            compare_uneven_files(Path(directory, "in.dat"), row_count)
            table = read_table(path).assign(p=np.linspace(0, 1, row_count))
            save = partial(save_table, overwrite=True)
            print_comparison(
                "Appending to a CSV file",
                row_count,
                partial(save, table, output_path),
                partial(table.to_csv, output_path),
            )
            subset = table.iloc[:10_000].copy()
            subset.attrs = {}
            print_comparison(
                "Saving as .xlsx",
                len(subset),
                partial(save, subset, workbook_path),
                partial(subset.to_excel, output_path.with_name("pandas.xlsx")),
            )
            read_excel = partial(pd.read_excel, workbook_path, engine="calamine")
            print_comparison(
                "Reading .xlsx", len(subset), partial(read_table, workbook_path), read_excel
            )
            table = read_table(workbook_path).assign(q=0.5)
            copy_path = output_path.with_name("copy.xlsx")
            functions = partial(save, table, copy_path), partial(table.to_excel, copy_path)
            print_comparison("Appending to .xlsx", len(table), *functions)


if __name__ == "__main__":
    main()
