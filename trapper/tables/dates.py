"""Dates as people type them."""

import re
import unicodedata
from datetime import date

from trapper.errors import UsageError

# English, French, German, Spanish, Portuguese, Italian, Dutch and Russian, without accents.
MONTHS = (
    "january janvier januar enero janeiro gennaio januari январь января",
    "february fevrier februar febrero fevereiro febbraio februari февраль февраля",
    "march mars marz marzo marco maart mrz mrt март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maio maggio mei маи мая",
    "june juin juni junio junho giugno июнь июня",
    "july juillet juli julio julho luglio июль июля",
    "august aout agosto augustus август августа",
    "september septembre septiembre setembro settembre сентябрь сентября",
    "october octobre oktober octubre outubro ottobre октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december decembre dezember diciembre dezembro dicembre декабрь декабря",
)
FILLERS = re.compile(
    r"st|nd|rd|th|er|of|the|de|del|at|г|года|[年月日]"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
)
TIME = re.compile(
    r"(?:(?<=\d)t|\s)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]\.?m\.?)?"
    r"\s?(?:z|[a-z]{3,4})?\s?(?:[+-]\d\d(?::?\d\d)?)?$"
)
WHOLE_NUMBER = re.compile(r"(\d{1,4})(?:[.,]0*|st|nd|rd|th)?")
YEAR_WITH_THOUSANDS = re.compile(r"(\d)[,.'\s](\d{3})")
EXPONENT = re.compile(r"\d(?:\.\d{1,20})?e\+?0?[0-3]")
MAX_LENGTH = 80


def parse_day(text: str, place: str = "") -> date:
    """The day that `text` names; a month or year alone is its first day. A time is ignored."""
    plain = TIME.sub("", simplified(text))
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:t\d{4,6}z?)?", plain):
        plain = "-".join(compact.groups())
    words = [word for word in re.findall(r"\d+|[^\W\d]+", plain) if not FILLERS.fullmatch(word)]
    numbers = [word for word in words if word.isdecimal()]
    months = [month_named(word) for word in words if not word.isdecimal()]
    years = [word for word in numbers if len(word) == 4]
    rest = [int(word) for word in numbers if len(word) != 4]
    if not years and len(words) == 3 and all(months):
        raise refusal(place, f"{text!r} needs a year of four digits, as in 2024-01-31")
    if len(years) != 1 or len(words) > 3 or len(months) > 1 or not all(months):
        raise refusal(place, f"{text[:MAX_LENGTH]!r} is not a date: write it as 2024-01-31")
    year = int(years[0])
    if not months and len(rest) == 2 and numbers[0] != years[0]:
        first, second = rest
        if first != second and 1 <= first <= 12 and 1 <= second <= 12:
            one, other = f"{year}-{second:02}-{first:02}", f"{year}-{first:02}-{second:02}"
            cause = "is ambiguous, as either the day or the month may come first"
            raise refusal(place, f"{text!r} {cause}: write {one} or {other}")
        rest.sort()
    month, day = (*months, *rest, 1, 1)[:2]
    return existing_day(year, month, day, place)


def day_from_cells(yyyy: str, mm: str, dd: str, place: str = "") -> date | None:
    """The day in three cells; None if all are blank. A blank month or day is the first."""
    year, month, day = (simplified(cell) for cell in (yyyy, mm, dd))
    if not (year or month or day):
        return None
    if not year or (day and not month):
        raise refusal(place, f"the date has no {'month (mm)' if year else 'year (yyyy)'}")
    if grouped := YEAR_WITH_THOUSANDS.fullmatch(year):
        year = "".join(grouped.groups())
    if not (month or day or WHOLE_NUMBER.fullmatch(year)):
        return parse_day(yyyy, place)
    if whole_number(year, "yyyy", place) < 1000:
        raise refusal(place, f"yyyy is {yyyy!r}, but needs four digits")
    return existing_day(
        whole_number(year, "yyyy", place),
        month_named(month.rstrip(".")) or whole_number(month or "1", "mm", place),
        whole_number(day or "1", "dd", place),
        place,
    )


def simplified(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.strip()[: MAX_LENGTH + 1].casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def month_named(word: str) -> int:
    """The month's number, or 0 unless `word` begins the name of exactly one."""
    found = [number for number, names in enumerate(MONTHS, 1) if f" {word}" in f" {names}"]
    return found[0] if len(found) == 1 and len(word) >= 3 else 0


def whole_number(text: str, column: str, place: str) -> int:
    if match := WHOLE_NUMBER.fullmatch(text):
        return int(match[1])
    if EXPONENT.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    raise refusal(place, f"{column} is {text!r}, which is not a whole number")


def existing_day(year: int, month: int, day: int, place: str) -> date:
    try:
        return date(year, month, day)
    except ValueError, OverflowError:
        cause = f"there is no such date as year {year}, month {month}, day {day}"
        raise refusal(place, cause) from None


def refusal(place: str, cause: str) -> UsageError:
    return UsageError(f"{place}: {cause}" if place else cause)
