import random
import textwrap
from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pdfs import Page, build_pdf, column, prose_pages, prose_pdf, text
from trapper.extract.pdf import read_pdf

FIRST = (
    "Operators must report any discharge above 25 milligrams per litre to the board, and must keep "
    "the underlying samples available for inspection by an independent laboratory of their choice."
)
SECOND = (
    "Residents who disagree with a decision may appeal in writing, and the appeal panel meets in "
    "public and gives its reasons in a notice that stays on this site for the next ten full years."
)


def read(body):
    return read_pdf(body, ocr=False, ocr_language="eng", tables=False)


def text_of(*drawings, rotate=0):
    return read(build_pdf([Page(b"".join(drawings), rotate=rotate)])).text


def test_a_paragraph_is_one_line():
    assert read(prose_pdf(["Rules", FIRST, SECOND])).text == f"Rules\n\n{FIRST}\n\n{SECOND}"


def test_list_items_keep_their_lines():
    items = [f"• {FIRST[:70]}", f"• {SECOND[:69]}", "• Fees"]
    assert text_of(*column(60, 60, items)).splitlines() == items


@pytest.mark.parametrize("order", ["left first", "right first", "row by row", "upward"])
def test_columns_are_read_one_after_the_other_however_they_are_drawn(order):
    left = column(60, 100, textwrap.wrap(FIRST, 38))
    right = column(320, 100, textwrap.wrap(SECOND, 38))
    rows = [a + b for a, b in zip_longest(left, right, fillvalue=b"")]
    body = {
        "left first": left + right,
        "right first": right + left,
        "row by row": rows,
        "upward": rows[::-1],
    }[order]
    title = text(150, 60, "The water board's disclosure rules", size=18)
    found = text_of(text(290, 800, "7"), title, *body)
    assert found == f"The water board's disclosure rules\n\n{FIRST}\n\n{SECOND}\n\n7"


@given(st.integers())
@settings(max_examples=25, deadline=None)
def test_shuffled_lines_are_put_back(seed):
    lines = column(60, 60, [*textwrap.wrap(FIRST, 50), "", *textwrap.wrap(SECOND, 50)])
    random.Random(seed).shuffle(lines)
    assert text_of(*lines) == f"{FIRST}\n\n{SECOND}"


def test_a_table_drawn_by_column_is_read_by_row():
    rows = [(f"0{n}/03/2025", f"Weir {'ABCDEF'[n]}", str(n * 110)) for n in range(6)]
    columns = [column(60 + 150 * n, 60, cells) for n, cells in enumerate(zip(*rows, strict=True))]
    found = text_of(*(line for lines in columns for line in lines))
    assert found.splitlines() == [" ".join(row) for row in rows]


def test_cells_of_several_lines_stay_whole():
    cells = column(60, 60, ["Upper", "weir"]) + column(200, 60, ["Closed", "in May"])
    assert text_of(*cells).split() == ["Upper", "weir", "Closed", "in", "May"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["an indepen-", "dent laboratory"], "an independent laboratory"),
        (["the Anglo-", "Dutch board"], "the Anglo-Dutch board"),
        (["a well-known and well-", "known weir"], "a well-known and well-known weir"),
        (["since COVID-", "19 began"], "since COVID-19 began"),
    ],
)
def test_hyphens_at_line_ends(lines, expected):
    assert text_of(*column(60, 60, lines)) == expected


def test_a_raised_digit_does_not_change_the_figure_before_it():
    assert text_of(text(60, 60, "453"), text(78.4, 55, "2", size=7)) == "453²"


def test_a_sideways_page_is_read_upright():
    lines = column(60, 300, textwrap.wrap(FIRST, 50))[::-1]
    assert text_of(b"0 1 -1 0 842 0 cm\n", *lines, rotate=90) == FIRST


def test_a_note_up_the_margin_follows_the_body():
    lines = column(60, 60, textwrap.wrap(FIRST, 50))
    stamp = b"q 0 1 -1 0 842 0 cm\n" + text(600, 30, "Draft of March") + b"Q\n"
    assert text_of(lines[0], stamp, *lines[1:]) == f"{FIRST}\n\nDraft of March"


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("المياه مجلس"[::-1], "المياه مجلس"),
        ("ﻡﻼﺳ", "سلام"),
        ("םימה תצעומ לש ISO 5667 ןקת", "תקן ISO 5667 של מועצת המים"),
        ("רטיל 25 לעמ", "מעל 25 ליטר"),
        ("Привет, ﬁsh", "Привет, fish"),
    ],
)
def test_other_scripts(drawn, expected):
    assert text_of(text(60, 60, drawn)) == expected


def test_chinese_lines_join_without_a_space():
    lines = ["经营者必须向委员会报告任何超过标准的排", "放，并保存样品。"]
    assert text_of(*column(60, 60, lines)) == "".join(lines)


WORDS = st.lists(st.from_regex(r"[a-z]{1,9}|[0-9]{1,3}", fullmatch=True), min_size=1, max_size=90)


@given(WORDS, st.integers(30, 85))
@settings(max_examples=40, deadline=None)
def test_reflowing_keeps_the_fingerprint_and_an_edit_changes_it(words, width):
    before = read(prose_pdf([" ".join(words)]))
    assert before.text.split() == words
    reflowed = build_pdf(prose_pages([" ".join(words)], width), compress=False)
    assert read(reflowed).fingerprint == before.fingerprint
    words[len(words) // 2] += "1"
    assert read(prose_pdf([" ".join(words)])).fingerprint != before.fingerprint


PLACED = st.tuples(st.integers(0, 500), st.integers(20, 800), st.integers(2, 40))


@given(st.lists(PLACED, min_size=1, max_size=40, unique_by=lambda placed: placed[:2]))
@settings(max_examples=60, deadline=None)
def test_no_layout_loses_a_word(places):
    words = [f"w{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(len(places))]
    drawn = (text(x, y, word, size) for (x, y, size), word in zip(places, words, strict=True))
    assert sorted("".join(text_of(*drawn).split())) == sorted("".join(words))


def test_tex_ligatures_and_accents_are_letters():
    drawn = b"BT /F1 11 Tf 60 700 Td [(De\x1cne o\x1ecial Fr\xb4) 445 (ed, it\xb4s)] TJ ET"
    assert text_of(drawn) == "Define official Fréd, it´s"


def test_a_glyph_without_a_name_is_marked_and_counts_as_content():
    up, down = (read(build_pdf([Page(text(60, 60, f"Рост 12{code}15"))])) for code in "\x15\x16")
    assert up.text == down.text == "Рост 12\ufffd15"
    assert up.fingerprint != down.fingerprint


@pytest.mark.parametrize("letters", ["06440627", "06270644"])
def test_a_glyph_for_two_arabic_letters_keeps_their_order(letters):
    body = build_pdf([Page(text(60, 60, "م\ue000س"))], compress=False)
    ranges = b"<e000> <e0ff> <e000>\n<e100> <e1ff> <e100>"
    body = body.replace(ranges, f"<e000> <e000> <{letters}>".encode().ljust(len(ranges)))
    assert read(body.replace(b"256 beginbf", b"255 beginbf")).text == "سلام"


def test_a_chinese_paragraph_holds_together_when_its_lines_differ_in_height():
    lines = ["经营者必须向委员会报告任何超过标准的排", "放，并保存样品。"]
    assert text_of(text(60, 60, lines[0], 12), text(60, 76, lines[1], 9)) == "".join(lines)


def test_chinese_list_items_keep_their_lines():
    lines = ["一、经营者必须向委员会报告任何超过标准的排放", "二、保存样品"]
    assert text_of(*column(60, 60, lines)) == "\n".join(lines)
