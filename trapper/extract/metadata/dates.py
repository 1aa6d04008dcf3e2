"""Dates as machines and people write them, to ISO 8601."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from trapper.extract.metadata.months import month_number

LONGEST_DATE = 200
YEARS = range(1500, 2200)
BUDDHIST_ERA = 543
# What software prints for a date that was never set.
PLACEHOLDERS = frozenset({"1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30", "1601-01-01"})
ZONES = {"Z": "+00:00", "UT": "+00:00", "UTC": "+00:00", "GMT": "+00:00", "EST": "-05:00",
         "EDT": "-04:00", "PST": "-08:00", "PDT": "-07:00", "CET": "+01:00",
         "CEST": "+02:00"}  # fmt: skip

_WORD = r"[^\s\d.,،/|()\[\]:;·•–—-]"
_ORDINAL = r"(?>(?:\s?(?:st|nd|rd|th|er|º|°)(?![^\W\d]))?)"
_TWO_DIGITS = re.compile(r"\d\d")
_DATE = re.compile(
    rf"""
    (?<!\d)(?<!\d[.:])(?:
        (?P<y1>\d{{4}})\s?(?:(?P<s1>[-/.])|[年년])\s?(?P<m1>\d\d?)\s?(?:(?P=s1)|[月월])\s?(?P<d1>\d\d?)
      | (?P<d2>\d\d?)(?P<s2>[-/.])\s?(?P<m2>\d\d?)(?P=s2)(?:\s?(?P<y2>\d{{4}})|(?P<short>\d\d))
        (?![-/.]\d)
      | (?P<d3>\d\d?){_ORDINAL}[\s./-]{{0,3}}(?:de\s|of\s|d['’])?(?P<m3>{_WORD}{{2,14}})
        [\s.,،/-]{{0,3}}(?:del?\s)?(?P<y3>\d{{4}})
      | (?P<y4>\d{{4}})[\s./-]{{1,2}}(?P<m4>{_WORD}{{3,14}})[\s./-]{{1,2}}(?P<d4>\d\d?)(?![:\d])
      | (?P<d5>\d\d?)\stháng\s(?P<m5>\d\d?)(?:,|\snăm)?\s(?P<y5>\d{{4}})
      | (?P<d6>\d\d?){_ORDINAL}[\s.,/-]{{1,3}}
        (?:\d\d:\d\d:\d\d\s(?:[A-Z]{{3,4}}\s)?)?(?P<y6>\d{{4}})
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD_BEFORE = re.compile(r"([^\W\d_]{3,14})[\s./-]{0,3}$")
_COMPACT = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?(?!\d)(.*))?")
_EPOCH = re.compile(r"([12]\d{9})(?:\d{3}|\.\d+)?")
_TIME = re.compile(
    r"(?:T|,?\s(?:at\s)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d)(?:\s?([ap])\.?m\b\.?)?(.*)",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])([01]\d)(?:[:']?([0-5]\d)'?)?(?![\d:])")


class Found(NamedTuple):
    day: str  # YYYY-MM-DD, or "" when day and month cannot be told apart
    start: int
    end: int


def iso_date(text: str, language: str = "") -> str:
    """Return the first date in `text`, with its time and offset if it has them, or "".

    `language`, such as "en-GB", settles 03/04/2025. Without it such a date gives "".
    """
    text = " ".join(text[:LONGEST_DATE].split())
    if match := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC).isoformat()
    if match := _COMPACT.fullmatch(text):
        day = calendar_day(*map(int, match.group(1, 2, 3)))
        clock = _clock(match[4], match[5], match[6], "", match[7]) if match[4] else ""
        return day and day + clock
    for day, _, end in find_dates(text, language):
        time = _TIME.match(text, end)
        return day and day + (_clock(*time.groups("")) if time else "")
    return ""


def find_dates(text: str, language: str = "") -> Iterator[Found]:
    """Yield each full date in running text whose white space is already collapsed."""
    if not (digits := _TWO_DIGITS.search(text)):
        return
    # No date starts further than this before its first pair of digits.
    position = max(0, digits.start() - 24)
    while match := _DATE.search(text, position):
        found = _read(match, language)
        position = found.end if found else match.start() + 1
        if found:
            yield found


def calendar_day(year: int, month: int, day: int) -> str:
    try:
        iso = date(year, month, day).isoformat()
    except ValueError:
        return ""
    return iso if year in YEARS and iso not in PLACEHOLDERS else ""


def _read(match: re.Match[str], language: str) -> Found | None:
    start, end = match.span()
    if match["d2"]:
        return _read_numeric(match, language)
    shape = next(shape for shape in "13456" if match["y" + shape])
    if shape == "6":
        before = _WORD_BEFORE.search(match.string, max(0, start - 17), start)
        if not before:
            return None
        name, start = before[1], before.start()
    else:
        name = match["m" + shape]
    month = int(name) if name.isdecimal() else month_number(name, language)
    year = int(match["y" + shape])
    if year > YEARS.stop and (language[:2] == "th" or "\u0e00" <= name[0] <= "\u0e7f"):
        year -= BUDDHIST_ERA
    day = calendar_day(year, month, int(match["d" + shape]))
    return Found(day, start, end) if day else None


def _read_numeric(match: re.Match[str], language: str) -> Found | None:
    first, second = int(match["d2"]), int(match["m2"])
    if match["y2"]:
        year = int(match["y2"])
    elif match["s2"] == "/" or len(match["d2"] + match["m2"]) == 4:
        year = int(match["short"]) + (1900 if int(match["short"]) >= 70 else 2000)
    else:
        return None  # 3.1.12 is more often a version
    day_first, month_first = calendar_day(year, second, first), calendar_day(year, first, second)
    if not (day_first and month_first) or first == second:
        day = day_first or month_first
        return Found(day, *match.span()) if day else None
    if language in ("en-US", "en-PH"):
        # Dots are European, and templates say "en-US" wherever they are used.
        return Found("" if match["s2"] == "." else month_first, *match.span())
    unknown = match["s2"] != "." and language in ("", "en", "en-CA")
    return Found("" if unknown else day_first, *match.span())


def _clock(hours: str, minutes: str, seconds: str | None, half: str, rest: str) -> str:
    hour, minute, second = int(hours), int(minutes), int(seconds or 0)
    if half and hour <= 12:
        hour = hour % 12 + (12 if half in "pP" else 0)
    if hour > 23 or minute > 59 or second > 59:
        return ""
    rest = rest.strip()
    # In "14:30-16:00" the second time is an end, not an offset.
    if (offset := _OFFSET.match(rest)) and (seconds or ":" not in offset[0] or offset[2] < hours):
        zone = f"{offset[1]}{int(offset[2]):02}:{int(offset[3] or 0):02}"
    else:
        zone = ZONES.get(rest.partition(" ")[0].rstrip("0'").upper(), "")
    return f"T{hour:02}:{minute:02}:{second:02}{zone}"
