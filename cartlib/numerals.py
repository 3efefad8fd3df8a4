"""The number in a table's cell, typed as in any country."""

import re
import unicodedata
from decimal import Decimal

from babel.numbers import NumberFormatError, parse_decimal

LOCALES = {".": ("en_US", "en_IN"), ",": ("de_DE",)}
"""For each decimal mark, the countries whose ways of grouping digits are known."""
NUMERAL = re.compile(r"([-+]?(?:\d[\d.,]*|[.,]\d+))((?:[eE][-+]?\d{1,3})?)")
SPACES = " '’"
"""Characters that group digits, whichever the decimal mark is."""


def numeral_value(numeral: str, mark: str) -> Decimal | None:
    """The value of a numeral with this decimal mark. None if the digits are wrongly grouped."""
    group = ".,".replace(mark, "")
    if found := NUMERAL.fullmatch(re.sub(f"[{SPACES}]", group, numeral)):
        whole, _mark, fraction = found[1].partition(mark)
        for locale in LOCALES[mark] if re.fullmatch(r"\d*", fraction) else ():
            try:
                if group in whole:
                    parse_decimal(whole.lstrip("+-"), locale, strict=True)
                return Decimal(python_numerals(numeral, mark))
            except NumberFormatError:
                continue
    return None


def python_numerals(numerals: str, mark: str) -> str:
    """Numerals as Python writes them: with a point, and with no grouping."""
    return numerals.translate(str.maketrans(mark, ".", ".,".replace(mark, "") + SPACES))


def decimal_in(cell: str) -> Decimal | None:
    """The value of a cell such as 7.5, 7,50 or 1,000.00. The last point or comma is the mark."""
    text = unicodedata.normalize("NFKC", cell).strip().strip("'=\"")
    return numeral_value(text, max(".,", key=text.rfind))


def float_in(cell: str) -> float | None:
    found = decimal_in(cell)
    return None if found is None else float(found)
