"""Parse numbers, with their units, from text. This module uses only the standard library."""

import re
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ..errors import DataError

# Full-width forms and typographic signs. Japanese encodings store the yen sign as a backslash.
NORMALISATION = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
NORMALISATION |= str.maketrans("−￥\\\xa0\u202f\u2009’", "-¥¥   '")
CURRENCY = r"[A-Z]{0,2}\$|[€£¥₩₹₽₺₪฿₫₱円元원]|USD|EUR|GBP|JPY|CNY|CHF|kr|zł"
KNOWN_UNIT = re.compile(rf"|%|{CURRENCY}")
# The prefix, digits and suffix of a quantity. A suffix may end in an exponent, as m2 does.
QUANTITY = re.compile(r"(\D*?)([-+]?[.,]?\d(?:[\d.,' ]*[\d.,])?(?:[eE][-+]?\d+)?)(\D*|\D*m[23])")
CODE = re.compile(r"[-+]?(0\d[\d.,]*|\d{16,})|\d+E\d+|\+\d{9,}")  # see columns.PLAIN_NUMBER
NONZERO_DIGITS = bytes.maketrans(b"23456789", b"1" * 8)
DATE = re.compile(r"\s*[0-3]?\d\.(0\d|1[0-2])\.?\s*")
# A number with a decimal point. One with a decimal comma matches once the two marks are swapped.
DIGITS = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([, ']\d{3}){1,4})(\.\d*)?([eE][-+]?\d+)?", re.ASCII)
TO_POINT = {".": {}, ",": str.maketrans(".,", ",.")}  # by decimal mark


class Quantity(NamedTuple):
    """The text of a number. `marks` holds the decimal marks under which `digits` is valid."""

    digits: str
    unit: str
    marks: str


class Evidence(NamedTuple):
    """What decides an ambiguous 1,500 if its own column does not."""

    decimal: str | None = None  # the user's choice
    separator: str = ""  # of a text file
    marks: Set[str] = frozenset()  # of the unambiguous numbers in the first rows

    def infer_mark(self, sign: str, column_marks: Set[str]) -> str:
        """Return the user's mark, or the separator's if no number contradicts it, or else ""."""
        marks = self.marks | column_marks
        if self.decimal or (self.separator in (",", " ") and (sign == "." or "," not in marks)):
            return self.decimal or "."
        return sign if marks == {sign} == {"," if self.separator == ";" else "."} else ""


@lru_cache(maxsize=4096)
def split_quantity(text: str, any_unit: bool = False) -> Quantity | None:
    """Split one number into digits and unit, or return None. See `parse_numbers` for `any_unit`."""
    text = text.translate(NORMALISATION).strip()
    if text[:1] == "(" and text[-1] == ")" and re.search(CURRENCY, text):
        text = f"-{text[1:-1]}"  # accounting notation
    sign = text[:1] if text[:1] in "-+" else ""
    if not (match := QUANTITY.fullmatch(text[len(sign) :])):
        return None
    digits, unit = sign + match[2], (match[1] + match[3]).strip()
    if any_unit:
        digits = re.sub(r"^([-+]?)0+(?=\d)", r"\1", digits)
    elif is_code(digits) or not KNOWN_UNIT.fullmatch(unit) or unit not in match[0]:
        return None
    marks = "".join(mark for mark in ".," if DIGITS.fullmatch(digits.translate(TO_POINT[mark])))
    is_valid = marks and not (unit == "%" and "e" in digits.lower())
    return Quantity(digits, unit, marks) if is_valid else None


def mask_digits(text: str) -> str:
    """Return the shape of `text`, which decides how it is parsed. A column has few shapes.

    >>> [mask_digits(text) for text in ["1,251", "3,804", "007"]]
    ['1,111', '1,111', '001']
    """
    return text.encode(errors="replace").translate(NONZERO_DIGITS).replace(b"10", b"11").decode()


def is_code(text: str) -> bool:
    """Return whether `text` would lose characters as a number: 007, 12E3, +4930123456."""
    return bool(CODE.fullmatch(text))


def find_unit(text: str) -> str | None:
    """Return the unit that follows a measurement, "" if it has none, or None for other text.

    >>> [find_unit(text) for text in ["60kg", "<5", "$20", "12%", "room 12"]]
    ['kg', '', '', '%', None]
    """
    match = QUANTITY.fullmatch(text.translate(NORMALISATION))
    is_measurement = match and re.fullmatch(rf"([-+<>≤≥~ ]|{CURRENCY})*", match[1])
    return match[3].strip() if match and is_measurement and len(match[3]) <= 12 else None


def parse_number(text: str) -> float | None:
    """Parse a number that has no context. Return None for a word, a code or the ambiguous 1,500.

    >>> [parse_number(text) for text in ["1.125", "0,5", "5%", "$1,200.50", "1,500", "many"]]
    [1.125, 0.5, 0.05, 1200.5, None, None]
    """
    quantity = split_quantity(text)
    if not quantity or (len(quantity.marks) > 1 and "," in quantity.digits):
        return None
    return _convert([quantity.digits], quantity.unit, quantity.marks[0])[0]


def parse_numbers(
    texts: Sequence[str], column: str, evidence: Evidence, any_unit: bool = False
) -> tuple[Sequence[float | None], str]:
    """Return the value of each of a column's `texts`, and their common unit ("" for none).

    A percentage is divided by 100, and a text without digits has the value None. `any_unit` also
    accepts leading zeros, and units other than currencies and % (60kg, 3+). Raises `DataError`
    with the code ``not_a_number``, ``mixed_units`` or ``ambiguous_decimal_mark``.
    """
    shapes = mask_digits("\0".join(texts)).split("\0")
    examples, quantities = dict(zip(shapes, texts)), {}
    for shape, text in examples.items():
        if quantity := split_quantity(text, any_unit):
            quantities[shape] = quantity
        elif re.search(r"\d", text):
            raise DataError("not_a_number", column=column, value=text)
    units = {quantity.unit for quantity in quantities.values()}
    if len(units - {""}) > 1 or units == {"%", ""}:
        raise DataError("mixed_units", column=column, units=sorted(units))
    unit = max(units, default="")

    unambiguous = [quantity for quantity in quantities.values() if len(quantity.marks) == 1]
    marks = {}
    for shape, (digits, _, valid_marks) in quantities.items():
        sign = re.sub(r"[^.,]", "", digits)
        if len(valid_marks) == 1:
            marks[shape] = valid_marks
        elif len(own := {x.marks for x in unambiguous if sign in x.digits}) == 1 and sign:
            marks[shape] = own.pop()
        elif sign and (mark := evidence.infer_mark(sign, {x.marks for x in unambiguous})):
            marks[shape] = mark
        elif sign:
            candidates = [_convert([digits], unit, mark)[0] for mark in ".,"]
            raise DataError(
                "ambiguous_decimal_mark", column=column, value=digits, candidates=candidates
            )
    if 0 < len(quantities) == len(examples) and len(set(marks.values())) < 2 and not any_unit:
        return _convert(texts, unit, max(marks.values(), default=".")), unit
    cells = zip((split_quantity(text, any_unit) for text in texts), shapes)
    return [x and _convert([x.digits], unit, marks.get(s, "."))[0] for x, s in cells], unit


def collect_evidence(rows: Iterable[Any], decimal: str | None, separator: str = "") -> Evidence:
    """Find the decimal marks of the unambiguous numbers in `rows`. 12.03 could be a date."""
    shapes = {mask_digits(x) for x in chain(*rows) if isinstance(x, str) and not DATE.fullmatch(x)}
    marks = {x.marks for x in map(split_quantity, shapes) if x and len(x.marks) == 1}
    return Evidence(decimal, separator, marks)


def _convert(texts: Iterable[str], unit: str, mark: str) -> list[float]:
    """Convert validated texts together, which is several times faster than one at a time."""
    joined = "\0".join(texts).translate(NORMALISATION).replace(unit, "")
    joined = joined.translate(str.maketrans(dict.fromkeys(" ').,") | {mark: ".", "(": "-"}))
    exponent = "e-2" if unit == "%" else ""  # 0.07 / 100 is not the float nearest to 0.0007
    return list(map(float, f"{joined}\0".replace("\0", f"{exponent}\0").split("\0")[:-1]))
