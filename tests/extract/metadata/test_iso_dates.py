from datetime import date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trapper.extract.metadata.dates import find_dates, iso_date
from trapper.extract.metadata.months import _NAMES, month_number

FIFTH_OF_MARCH = [
    "2025-03-05", " 2025/3/5 ", "2025.03.05", "2025. 3. 5.", "20250305", "05.03.2025", "5. 3. 2025",
    "05.03.25", "March 5, 2025", "Mar. 5th, 2025", "Wednesday 5 March 2025", "5th of March, 2025",
    "05-MAR-2025", "2025 Mar 5", "5. März 2025", "5 mars 2025", "5 de marzo de 2025",
    "5 de março de 2025", "5 marca 2025", "5 марта 2025 г.", "5 березня 2025", "5 Mart 2025",
    "2025. március 5.", "5 Μαρτίου 2025", "٥ مارس ٢٠٢٥", "5 במרץ 2025", "5 मार्च 2025",
    "5 มีนาคม 2568", "2025年3月5日", "2025년 3월 5일", "5 tháng 3 năm 2025", "5. maaliskuuta 2025",
    "Posted by Ann on 5 Mar 2025 in News",
]  # fmt: skip
WITH_TIME = {
    "2025-03-05T14:30:00Z": "2025-03-05T14:30:00+00:00",
    "2025-03-05T14:30:15.250-0500": "2025-03-05T14:30:15-05:00",
    "2025-03-05 14:30": "2025-03-05T14:30:00",
    "2025-03-05 14:30:00 +0100": "2025-03-05T14:30:00+01:00",
    "Wed, 05 Mar 2025 14:30:00 GMT": "2025-03-05T14:30:00+00:00",
    "March 5, 2025 at 12:05 a.m.": "2025-03-05T00:05:00",
    "March 5, 2025 2:30 PM EST": "2025-03-05T14:30:00-05:00",
    "5 March 2025 14:30-16:00": "2025-03-05T14:30:00",
    "D:20250305143000+01'00'": "2025-03-05T14:30:00+01:00",
    "D:20250305143000Z00'00'": "2025-03-05T14:30:00+00:00",
    "1741185000": "2025-03-05T14:30:00+00:00",
    "1741185000000": "2025-03-05T14:30:00+00:00",
    "2025-03-05T25:61:00": "2025-03-05",
}
NOT_DATES = [
    "", "yesterday", "2025", "March 2025", "© 2019-2025", "2025-02-30", "2025-13-01", "v3.1.12",
    "0001-01-01T00:00:00Z", "1970-01-01", "10.12.14.200", "5 marks 2025", "030-12-2025-77", "²²²²",
]  # fmt: skip
DAYS = st.dates(date(1971, 1, 1), date(2099, 12, 31))
FRAGMENTS = st.sampled_from([*"0123456789-/.:, T+Z年月٣²", "2025", "12", "31", "Mar", "de ", "pm"])


@pytest.mark.parametrize("text", FIFTH_OF_MARCH)
def test_spellings(text):
    assert iso_date(text) == "2025-03-05"


@pytest.mark.parametrize("text", WITH_TIME)
def test_time_and_offset_are_kept(text):
    assert iso_date(text) == WITH_TIME[text]


@pytest.mark.parametrize("text", NOT_DATES)
def test_not_a_date(text):
    assert iso_date(text) == ""


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("03/04/2025", "", ""),
        ("03/04/2025", "en", ""),
        ("03/04/2025", "en-US", "2025-03-04"),
        ("03/04/2025", "en-GB", "2025-04-03"),
        ("03/04/2025", "fr", "2025-04-03"),
        ("03.04.2025", "", "2025-04-03"),
        ("03.04.2025", "en-US", ""),
        ("13/04/2025", "en-US", "2025-04-13"),
        ("04/13/2025", "", "2025-04-13"),
        ("5 listopada 2025", "pl", "2025-11-05"),
        ("5. listopada 2025.", "hr", "2025-10-05"),
    ],
)
def test_language_settles_what_is_ambiguous(text, language, expected):
    assert iso_date(text, language) == expected


@pytest.mark.parametrize("language", _NAMES)
def test_no_month_name_is_shadowed_by_another_language(language):
    months = _NAMES[language].split()
    found = [{month_number(form, language) for form in forms.split("/")} for forms in months]
    assert found == [{number} for number in range(1, 13)]


@given(DAYS, st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%a %d %b %Y", "%Y年%m月%d日"]))
def test_any_day_reads_back(day, pattern):
    assert iso_date(f"Published {day.strftime(pattern)} | News") == day.isoformat()


@given(DAYS, st.times(), st.integers(-48, 56))
def test_any_moment_reads_back(day, time, quarters):
    zone = timezone(timedelta(minutes=15 * quarters))
    moment = datetime.combine(day, time, zone)
    expected = moment.isoformat(timespec="seconds")
    assert iso_date(moment.isoformat()) == iso_date(format_datetime(moment)) == expected


@given(st.text() | st.lists(FRAGMENTS, max_size=20).map("".join), DAYS, st.booleans())
def test_any_text_gives_a_real_date_or_nothing(noise, day, dated):
    found = iso_date(f"{day}{noise}" if dated else noise)
    assert found == "" or (datetime.fromisoformat(found) and iso_date(found) == found)


def test_running_text_gives_each_date():
    found = find_dates("Published 5 March 2025, updated Aug 19, 2025")
    assert [each.day for each in found] == ["2025-03-05", "2025-08-19"]
