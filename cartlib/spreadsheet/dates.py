"""Dates and times. A cell's shape gives a `strptime` format, by which pandas parses the cell."""

import re

import pandas as pd

MONTH = r"(?:(?P<b>jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)|(?P<B>[a-z]{4,9}))"
DAY, YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<Y>\d{4})"
WEEKDAY = r"(?:[ ,]*\(?(?:(?:星期|周)\w|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\)?[ ,]*)?"
CLOCK = r"(?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d)(?:\.(?P<f>\d{1,9}))?)?"
TIME = rf"(?P<early_p>[ap]m)? ?{CLOCK} ?(?P<p>[ap]m)? ?(?P<z>Z|[-+]\d\d:?\d\d)?"
"""Each group is named after its directive in `strptime`."""
UNAMBIGUOUS = [
    rf"{YEAR}[-/.](?P<m>\d\d?)[-/.]{DAY}",
    rf"{YEAR} ?年 ?(?P<m>\d\d?) ?月(?: ?{DAY} ?[日号])?",
    rf"{DAY}\. ?(?P<m>\d\d?)\. ?{YEAR}",  # Nobody puts the month first with dots.
    rf"{DAY}\W+{MONTH}\W+{YEAR}",
    rf"{MONTH}\W+{DAY}\W+{YEAR}",
]
PATTERNS = {
    day_first: [
        re.compile(rf"{WEEKDAY}{day}{WEEKDAY}(?:[ ,T]*{TIME})?", re.IGNORECASE)
        for day in [*UNAMBIGUOUS, numeric]
    ]
    + [re.compile(TIME, re.IGNORECASE)]
    for day_first, numeric in {
        True: rf"{DAY}[-/](?P<m>\d\d?)[-/]{YEAR}",
        False: rf"(?P<m>\d\d?)[-/]{DAY}[-/]{YEAR}",
    }.items()
}
SPAN_OF_HOURS = re.compile(r"(?<![:\dT])\d\d?:\d\d ?- ?\d\d:?\d\d$")
"""09:00-10:00 is an hour's appointment, and no time in Hawaii."""
ZONE = re.compile(r"(?:GMT|UTC|(?<=:\d\d:\d\d)(?=[-+])) ?(?:([-+])(\d\d?):?(\d\d)?)?$")
SHORT_DATE = re.compile(r"\d\d?([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d\d( .*:.*)?|\d+月\d+[日号]")


def respelled(word: str) -> str:
    """A word with its AM or PM and its time zone spelled as `strptime` expects."""

    def offset(zone: re.Match[str]) -> str:
        return f"{zone[1] or '+'}{zone[2] or '':0>2}:{zone[3] or '00'}"

    return ZONE.sub(offset, word.replace("上午", "AM").replace("下午", "PM"))


def format_of(shape: str, day_first: bool) -> str | None:
    """The `strptime` format of the words of this shape, once they are respelled."""
    if ("1111" not in shape and ":" not in shape) or SPAN_OF_HOURS.search(shape):
        return None
    form = respelled(shape)
    if not (found := next(filter(None, (p.fullmatch(form) for p in PATTERNS[day_first])), None)):
        return None
    for name in sorted(filter(found.group, found.groupdict()), key=found.start, reverse=True):
        directive = "I" if name == "H" and (found["p"] or found["early_p"]) else name[-1]
        form = f"{form[: found.start(name)]}%{directive}{form[found.end(name) :]}"
    return form


def has_day_and_zone(form: str) -> tuple[bool, bool]:
    """Whether a format has a day, and a zone. Times that differ in either cannot be compared."""
    return "%Y" in form, "%z" in form


def parse_dates(words: pd.Series, form: str) -> pd.Series:
    """The words that are real dates, in UTC if they have a zone, or else times since midnight."""
    words = words.map(respelled) if "%z" in form or "%p" in form else words
    times = pd.to_datetime(words, format=form, errors="coerce", utc=True).dropna()
    times = times.dt.tz_localize(None)
    return times if "%Y" in form else times - times.dt.normalize()


def parse_short(words: pd.Series, form: str, earliest: int) -> pd.Series:
    """The words that are dates of this format, in the hundred years from `earliest` on."""
    if "%y" not in form.lower():
        words, form = f"{earliest} " + words, f"%Y {form}"
    days = pd.to_datetime(words, format=form, errors="coerce").dropna()
    return days.map(lambda day: day.replace(year=earliest + (day.year - earliest) % 100))
