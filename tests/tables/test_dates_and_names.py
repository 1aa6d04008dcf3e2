from datetime import date

import pytest

from trapper.errors import UsageError
from trapper.tables.dates import day_from_cells, parse_day
from trapper.tables.names import safe_name


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        " 2024/1/31 ",
        "20240131",
        "2024-01-31T23:10:00Z",
        "2024-01-31 10:11:12.123456+02:00",
        "31/01/2024",
        "1/31/2024 3:05 PM",
        "31.01.2024",
        "31-Jan-2024",
        "January 31st, 2024",
        "Wed, 31 Jan 2024 10:00:00 GMT",
        "31 de enero de 2024",
        "31 января 2024 г.",
        "２０２４年１月３１日",
    ],
)
def test_spellings(text):
    assert parse_day(text, "--since") == date(2024, 1, 31)


def test_missing_parts_are_the_first():
    assert {parse_day(text) for text in ("2024-03", "March 2024", "3/2024")} == {date(2024, 3, 1)}
    assert parse_day("2024") == parse_day("01/01/2024") == date(2024, 1, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024", "ambiguous.*2024-02-01 or 2024-01-02"),
        ("31/01/24", "four digits"),
        ("2023-02-29", "no such date"),
        ("2024-31-01", "no such date"),
        ("Jan 31", "not a date"),
        ("soon", "not a date"),
        ("", "not a date"),
    ],
)
def test_refused_dates(text, cause):
    with pytest.raises(UsageError, match=f"^in.csv, line 3: .*{cause}"):
        parse_day(text, "in.csv, line 3")


@pytest.mark.parametrize(
    "cells",
    [
        ("2021", "9", "1"),
        ("2021.0", "9.0", "1,0"),
        (" 2,021 ", "09", "01"),
        ("2.021", "Sept.", "1st"),
        ("2.021e+03", "September", ""),
        ("2021-09-01", "", ""),
    ],
)
def test_three_cells(cells):
    assert day_from_cells(*cells, "here") == date(2021, 9, 1)


def test_blank_cells():
    assert day_from_cells("", " ", "", "here") is None
    assert day_from_cells("2021", "", "", "here") == date(2021, 1, 1)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("", "9", "1"), "no year"),
        (("2021", "", "5"), "no month"),
        (("21", "9", "1"), "four digits"),
        (("2021", "9.5", "1"), "mm is '9.5'"),
        (("2021", "jui", "1"), "mm is 'jui'"),
        (("2021", "13", "1"), "no such date"),
    ],
)
def test_refused_cells(cells, cause):
    with pytest.raises(UsageError, match=f"^here: .*{cause}"):
        day_from_cells(*cells, "here")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Terms: what's new?", "Terms-what-s-new"),
        ("../../etc/passwd", "etc-passwd"),
        ("Новости дня", "Новости-дня"),
        ("हिन्दी", "हिन्दी"),
        ("Zoe\u0308", "Zoë"),
        ("example.org", "example.org"),
        ("NUL.txt", "_NUL.txt"),
        ("com1 ", "_com1"),
        ("\u202e..", "untitled"),
    ],
)
def test_safe_name(text, name):
    assert safe_name(text, 40) == name
