import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trapper.errors import UsageError
from trapper.tables.dates import day_from_cells, parse_day
from trapper.tables.names import RESERVED, safe_name
from trapper.tables.prose import split_links
from trapper.tables.reader import read_inputs
from trapper.tables.rows import PADDING, distinct
from trapper.tables.writer import open_writer

PIECES = [*" ,;\t|\"'=+-@\\[]{}()<>.é🦊5\x1b", "link", "url", "sep=", "a.org", "https://a.org/"]
words = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
texts = st.lists(st.sampled_from([*PIECES, "\n", "\r"]), max_size=8).map("".join) | st.text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(st.lists(words), st.sampled_from(["\n", "\r\n", "\r"]))
def test_every_line_of_a_list_gives_one_row(folder, lines, end):
    lines = ["https://example.org/first", *lines]
    (folder / "in.txt").write_bytes(end.join(lines).encode())
    expected = [(line.strip(), n) for n, line in enumerate(lines, 1) if line.strip()]
    assert [(row.value, row.line) for row in read_inputs([str(folder / "in.txt")])] == expected


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".json", ".xlsx"])
@settings(max_examples=50)
@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=6))
def test_own_output_is_read_back_unchanged(folder, suffix, rows):
    path = folder / f"out{suffix}"
    with open_writer(path, ["=first", "url", "last one"]) as out:
        out.write_all(rows)
    read = [(r.cells["=first"], r.value, r.cells["last one"]) for r in read_inputs([str(path)])]
    assert read == [(a, b.strip(PADDING), c) for a, b, c in rows if (a + b + c).strip(PADDING)]


@pytest.mark.parametrize("suffix", [".csv", ".txt", ".json", ".html"])
@given(st.binary() | st.lists(texts).map("".join).map(str.encode), st.booleans())
def test_any_file_is_refused_at_once_or_read_to_its_end(folder, suffix, content, free_text):
    path = folder / f"any{suffix}"
    path.write_bytes(content)
    try:
        table = read_inputs([str(path)], free_text=free_text)
    except UsageError as error:
        assert str(path) in str(error)
    else:
        assert all(list(row.cells) == table.columns for row in table)


@given(texts)
def test_prose_gives_at_least_one_row_and_invents_nothing(text):
    links = split_links(text)
    assert links and all(link in text for link in links)


@given(st.lists(st.sampled_from(["", "a", "a_2", "a_3", "column_1", "column_2", " a"])))
def test_column_names_are_distinct(names):
    assert len(set(distinct(names)) - {""}) == len(names)


@given(
    st.dates().filter(lambda day: day.year >= 1000),
    st.sampled_from(["%Y%m%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_dates_round_trip(day, spelling):
    assert parse_day(day.strftime(spelling)) == parse_day(day.isoformat()) == day
    assert day_from_cells(f"{day.year}.0", f"{day.month:02}", str(day.day)) == day


@given(st.text("0123456789 -/.:,eTjan²٣") | st.text(), st.text(max_size=4))
def test_any_date_is_read_or_refused(text, month):
    with suppress(UsageError):
        assert parse_day(text).year >= 1
    with suppress(UsageError):
        assert day_from_cells(text, month, "1").day == 1


@given(st.text() | st.sampled_from(["con", "aux.x", "console", "語" * 300]), st.integers(1, 300))
def test_names_are_safe_everywhere(text, length):
    name = safe_name(text, length)
    assert 0 < len(name) <= length and len(name.encode()) <= 255
    assert not re.search(r'[<>:"/\\|?*\s\x00-\x1f]|^[.-]|\.$', name)
    assert not RESERVED.match(name)
