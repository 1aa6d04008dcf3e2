from datetime import datetime

import openpyxl
import pytest

from trapper.tables import xlsx_writer
from trapper.tables.merge import merge_outputs
from trapper.tables.reader import read_inputs
from trapper.tables.writer import open_writer

A, B = "https://example.org/a", "https://example.org/b"


@pytest.fixture
def book():
    return openpyxl.Workbook()


def read(book, folder):
    book.save(folder / "in.xlsx")
    return list(read_inputs([str(folder / "in.xlsx")]))


def test_title_numbers_dates_and_merged_cells(book, tmp_path):
    sheet = book.active
    sheet.append(["Reading list"])
    sheet.append([])
    sheet.append([None, "Source URLs", "mm", "seen", "collection"])
    sheet.append([None, A, 9.0, datetime(2024, 1, 31), "News"])
    sheet.append([None, B, "=1+1"])
    sheet.append([None, B])
    sheet.merge_cells("E4:E5")
    assert [(row.value, row.line, row.cells) for row in read(book, tmp_path)] == [
        (A, 4, {"mm": "9", "seen": "2024-01-31", "collection": "News"}),
        (B, 5, {"mm": "=1+1", "seen": "", "collection": "News"}),
        (B, 6, {"mm": "", "seen": "", "collection": ""}),
    ]


@pytest.mark.parametrize("header", ["url", "Article"])
def test_hyperlink_cells(book, tmp_path, header):
    sheet = book.active
    sheet.append([header, "note"])
    for row, text in enumerate(["A headline", "example.org/…", B], 2):
        sheet.append([text, "x"])
        sheet.cell(row, 1).hyperlink = A
    sheet["A2"].hyperlink.location = "part"
    sheet.append([f'=HYPERLINK("{B}","here")', "x"])
    rows = read(book, tmp_path)
    assert [row.value for row in rows] == [f"{A}#part", A, B, B]
    assert rows[0].cells == {"note": "x"}


def test_every_visible_sheet_with_links(book, tmp_path):
    book.active.append(["Notes on this workbook"])
    book.active.append(["Made by the desk"])
    for title, link in (("2023", A), ("2024", B), ("old", A)):
        sheet = book.create_sheet(title)
        sheet.append(["link"])
        sheet.append([link])
    sheet.sheet_state = "hidden"
    rows = read(book, tmp_path)
    assert [row.value for row in rows] == [A, B]
    assert rows[1].place.endswith("in.xlsx, sheet 2024, line 2")


def test_text_stays_text_and_numbers_stay_exact(tmp_path):
    texts = ["=1+1", "@name", "+123", "-5", "{=A1}", "<r>x & y</r>", A]
    with open_writer(tmp_path / "out.xlsx", list("abcdefghijk")) as out:
        out.write([*texts, 1591424770524585083, -5, True, ["é"]])
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in cells] == [*texts, "1591424770524585083", -5, True, '["é"]']
    assert "".join(cell.data_type for cell in cells) == "ssssssssnbs"


def test_control_characters_come_back(tmp_path):
    text = "a\x00\x1b\r\nb _x0001_ \uffff"
    with open_writer(tmp_path / "out.xlsx", ["url", "text"]) as out:
        out.write([A, text])
    assert [row.cells for row in read_inputs([str(tmp_path / "out.xlsx")])] == [{"text": text}]


def test_nothing_is_lost_at_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "MAX_ROWS", 3)
    texts = ["short", "🦊" * 20_000, f"see {B} " * 3000, "end"]
    with open_writer(tmp_path / "out.xlsx", ["row", "url", "text"]) as out:
        out.write_all([n, A, text] for n, text in enumerate(texts, 1))
    shown = [row.cells["text"] for row in read_inputs([str(tmp_path / "out.xlsx")])]
    assert [text.endswith("“Long cells”]") for text in shown] == [False, True, True, False]
    merge_outputs([tmp_path / "out.xlsx"], tmp_path / "all.csv")
    assert [row.cells["text"] for row in read_inputs([str(tmp_path / "all.csv")])] == texts
