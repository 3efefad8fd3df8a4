"""How each database spells names and values, so that it compares them as `predict` does.

In a template, {} stands for a column or a constant. A template of None means that the database
cannot do the job, and `to_sql` refuses.
"""

import sys
from decimal import Decimal

import pandas as pd

from cartlib.i18n import _

MEGABYTE = 2**20


class Inexpressible(Exception):
    """A dialect cannot write a value. The argument says what sort of value."""


class Dialect:
    """Standard SQL."""

    quotes = '""'
    has_escapes = False
    """Does a backslash in a string start an escape?"""
    booleans = "FALSE", "TRUE"
    number = "{}"
    """A column of numbers, with NULL in place of NaN."""
    text, text_end = "{}", ""
    """A column of text, compared exactly whatever its collation; and the suffix that it gets."""
    float_constant, float_result = "{}", "{}"
    time: str | None = "CAST({} AS TIMESTAMP)"
    zoned_time: str | None = "CAST({} AS TIMESTAMPTZ)"
    years = range(1, 10_000)
    duration: str | None = None
    greatest = "GREATEST"
    max_nesting, max_list, max_bytes = 20, sys.maxsize, 16 * MEGABYTE

    def name(self, name: str) -> str:
        start, end = self.quotes[0], self.quotes[1]
        return start + name.replace(end, 2 * end) + end

    def string(self, text: str) -> str:
        return with_escapes(text, "'") if self.has_escapes else "'" + text.replace("'", "''") + "'"

    def double(self, x: float) -> str:
        """A float with an exponent. SQL would round a plain decimal to suit a float32 column."""
        digits = repr(x)
        return self.float_constant.format(digits if "e" in digits else digits + "e0")

    def time_cell(self, cell: str, zoned: bool, was_text: bool) -> str:
        """A column of times, in the form that `time_constant` is compared with."""
        return self._as_time(cell, zoned) if was_text else cell

    def time_constant(self, time: pd.Timestamp) -> str:
        if time.year not in self.years:
            raise Inexpressible(repr(time))
        return self._as_time(f"'{in_utc(time)}{'+00:00' if time.tz else ''}'", bool(time.tz))

    def _as_time(self, operand: str, zoned: bool) -> str:
        if (template := self.zoned_time if zoned else self.time) is None:
            raise Inexpressible(_("times with a time zone") if zoned else _("times"))
        return template.format(operand)


class SQLite(Dialect):
    quotes = "``"  # SQLite would take "name" for a string if the table lacked the column.
    booleans = "0", "1"  # A column that is named "true" would hide TRUE.
    text = "{} COLLATE BINARY"
    greatest = "MAX"
    max_nesting = 13  # Before 3.46, SQLite's parser has room for no more.

    def double(self, x: float) -> str:
        """SQLite may misread the last bit, unless it gets spare digits and a modest exponent."""
        if Decimal(repr(x)) == Decimal(x):
            return super().double(x)
        if 1e-200 < abs(x) < 1e200:
            return f"{x:.17e}"
        scale = 2.0**500 if abs(x) > 1 else 2.0**-500
        return f"{self.double(x / scale)} * {self.double(scale)}"

    def time_cell(self, cell: str, zoned: bool, was_text: bool) -> str:
        """SQLite keeps times as ISO text, which sorts rightly in one zone and one style."""
        if not zoned:
            return f"REPLACE({cell}, 'T', ' ')"
        # DATETIME rounds, so it is not given the fraction. A sign sorts before any digit.
        tail = f"SUBSTR({cell}, 20)"
        whole = f"DATETIME(SUBSTR({cell}, 1, 19) || LTRIM({tail}, '.0123456789'))"
        return f"{whole} || RTRIM({tail}, 'Z')"

    def time_constant(self, time: pd.Timestamp) -> str:
        """Without its last zeros, the text is at most any spelling of the same time."""
        day, clock = in_utc(time).split()
        return self.string(f"{day} {clock.rstrip('0:.')}".strip())


class DuckDB(Dialect):
    number = "NULLIF({}, CAST('NaN' AS DOUBLE))"
    text = "CAST({} AS TEXT) COLLATE C"
    duration = "INTERVAL '{} microseconds'"


class Postgres(Dialect):
    number = "NULLIF({}, CAST('NaN' AS FLOAT8))"
    text = 'CAST({} AS TEXT) COLLATE "C"'
    float_result = "CAST({} AS FLOAT8)"
    duration = "INTERVAL '{} microseconds'"


class MySQL(Dialect):
    quotes = "``"
    text = "CAST(CONVERT({} USING utf8mb4) AS BINARY)"
    time, zoned_time = "CAST({} AS DATETIME(6))", None

    def string(self, text: str) -> str:
        """A constant that means the same in any sql_mode and any character set."""
        if "\\" in text:
            return f"CONVERT(X'{text.encode().hex()}' USING utf8mb4)"
        quoted = super().string(text)
        return quoted if text.isascii() else f"CONVERT({quoted} USING utf8mb4)"

    def time_cell(self, cell: str, zoned: bool, was_text: bool) -> str:
        """A TIMESTAMP is shown in the session's zone, but its seconds since 1970 are fixed."""
        if zoned and not was_text:
            return f"UNIX_TIMESTAMP({cell})"
        return super().time_cell(cell, zoned, was_text)

    def time_constant(self, time: pd.Timestamp) -> str:
        if not time.tz:
            return super().time_constant(time)
        microseconds = int(time.as_unit("us").asm8.astype("int64"))
        return f"{Decimal(microseconds).scaleb(-6):f}"


class SQLServer(Dialect):
    quotes = "[]"
    booleans = "0", "1"
    # Every collation ignores spaces at the end of a text, so a point is put after them.
    text, text_end = "(CAST({} AS NVARCHAR(MAX)) + N'.') COLLATE Latin1_General_BIN2", "."
    time, zoned_time = "CAST({} AS DATETIME2)", "CAST({} AS DATETIMEOFFSET)"
    max_nesting = 10

    def string(self, text: str) -> str:
        if "\\\n" in text or "\\\r" in text:  # The database would drop both characters.
            raise Inexpressible(repr(text))
        return "N" + super().string(text)

    def double(self, x: float) -> str:
        if 0 < abs(x) < sys.float_info.min:  # The database would read 0.
            raise Inexpressible(repr(x))
        return super().double(x)


class BigQuery(Dialect):
    has_escapes = True
    number = "IF(IS_NAN({0}), NULL, {0})"
    text = "COLLATE({}, '')"
    time, zoned_time = "CAST({} AS DATETIME)", "CAST({} AS TIMESTAMP)"
    max_bytes = 1_024_000

    def name(self, name: str) -> str:
        return with_escapes(name, "`")


class ClickHouse(Dialect):
    has_escapes = True
    number = "if(isNaN(toFloat64({0})), NULL, {0})"
    time, zoned_time = "toDateTime64({}, 6)", "parseDateTime64BestEffort({}, 6)"
    years = range(1900, 2300)
    max_bytes = 262_144

    def name(self, name: str) -> str:
        return with_escapes(name, "`")


class Snowflake(Dialect):
    has_escapes = True
    number = "NULLIF(CAST({} AS DOUBLE), CAST('NaN' AS DOUBLE))"
    text = "COLLATE({}, '')"
    float_constant = "CAST('{}' AS DOUBLE)"
    time, zoned_time = "CAST({} AS TIMESTAMP_NTZ)", "CAST({} AS TIMESTAMP_TZ)"
    max_list = 16_384


class Spark(Dialect):
    quotes = "``"
    has_escapes = True
    number = "NANVL(CAST({} AS DOUBLE), NULL)"
    time, zoned_time = "CAST({} AS TIMESTAMP_NTZ)", "CAST({} AS TIMESTAMP)"


class Trino(Dialect):
    number = "IF(IS_NAN(CAST({0} AS DOUBLE)), NULL, {0})"
    time: str | None = "CAST({} AS TIMESTAMP(6))"
    zoned_time: str | None = "CAST({} AS TIMESTAMP(6) WITH TIME ZONE)"
    max_bytes = 1_000_000


class Athena(Trino):
    max_bytes = 262_144


class Presto(Trino):
    time = zoned_time = None  # The database's times stop at the millisecond.


class Redshift(Dialect):
    has_escapes = True
    number = "NULLIF(CAST({} AS FLOAT8), CAST('NaN' AS FLOAT8))"
    text, text_end = "COLLATE({} || '.', 'case_sensitive')", "."  # As in SQL Server.
    float_constant = "CAST('{}' AS FLOAT8)"


class Oracle(Dialect):
    booleans = "0", "1"
    number = "NANVL(TO_BINARY_DOUBLE({}), NULL)"
    float_constant = "TO_BINARY_DOUBLE('{}')"
    time = zoned_time = "TIMESTAMP {}"
    max_list = 1000

    def string(self, text: str) -> str:
        if not text:  # The database would read NULL.
            raise Inexpressible(repr(text))
        return super().string(text)

    def time_cell(self, cell: str, zoned: bool, was_text: bool) -> str:
        if was_text:
            raise Inexpressible(_("times as text"))
        return cell


DIALECTS = {
    "athena": Athena(),
    "bigquery": BigQuery(),
    "clickhouse": ClickHouse(),
    "databricks": Spark(),
    "duckdb": DuckDB(),
    "mariadb": MySQL(),
    "mysql": MySQL(),
    "oracle": Oracle(),
    "postgres": Postgres(),
    "presto": Presto(),
    "redshift": Redshift(),
    "snowflake": Snowflake(),
    "spark": Spark(),
    "sqlite": SQLite(),
    "trino": Trino(),
    "tsql": SQLServer(),
}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        text = _("Unknown dialect {name!r}. Choose from {names}, or use to_json.")
        raise ValueError(text.format(name=name, names=", ".join(DIALECTS)))
    return DIALECTS[name]


def with_escapes(text: str, quote: str) -> str:
    """The text in quotes, for a database in which a backslash starts an escape."""
    escapes = {"\\": "\\\\", quote: "\\" + quote, "\n": "\\n", "\r": "\\r"}
    return quote + text.translate(str.maketrans(escapes)) + quote


def in_utc(time: pd.Timestamp) -> str:
    return (time.tz_convert(None) if time.tz else time).isoformat(" ")
