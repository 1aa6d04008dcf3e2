import shutil
from dataclasses import replace
from functools import cache
from hashlib import sha256
from io import BytesIO

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import pdfs
from tests.support.pdfs import Page, build_pdf, prose_pdf, text
from trapper.errors import RowFailure
from trapper.extract.pdf import pdf_metadata, read_pdf, reader

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")

RULE = "Operators must report any discharge above {} milligrams per litre to the board."
COVER = Page(text(60, 60, "Water rules"))


def read(body, **choices):
    return read_pdf(body, **{"ocr": False, "ocr_language": "eng", "tables": False, **choices})


@cache
def scan(limit):
    return pdfs.scanned(Page(text(60, 100, RULE.format(limit))))


def annotated(*annotations):
    return read(build_pdf([replace(COVER, annotations=list(annotations))]))


def test_a_regenerated_file_is_the_same_content():
    old = prose_pdf([RULE], info={"ModDate": "D:20250101"})
    new = prose_pdf([RULE], info={"ModDate": "D:20250202"}, compress=False)
    assert read(old).fingerprint == read(new).fingerprint


def test_progress_is_reported_for_each_page():
    calls = []
    read(build_pdf([COVER] * 3), progress=lambda: calls.append(1))
    assert len(calls) == 3


def test_web_links_are_listed_once_and_count_as_content():
    urls = ["https://a.example/1", "javascript:alert(1)", "https://a.example/1", "www.b.example"]
    assert annotated(*map(pdfs.link, urls)).links == ["https://a.example/1", "http://www.b.example"]
    one, two = (annotated(pdfs.link(f"https://a.example/{n}")) for n in (1, 2))
    assert one.fingerprint != two.fingerprint


def test_form_values_and_notes_are_text():
    reading = annotated(
        pdfs.text_field("Name", "Zoë"),
        pdfs.text_field("Town", ""),
        pdfs.tick_box("Agree", True),
        pdfs.tick_box("Post", False),
        pdfs.note("Withdrawn"),
    )
    assert reading.text == "Water rules\n\nName: Zoë\nAgree: Yes\nWithdrawn"


def test_an_edit_to_an_attached_file_is_a_change():
    one, two = (read(build_pdf([COVER], attachment=data)) for data in (b"25", b"26"))
    assert one.fingerprint != two.fingerprint


@pytest.mark.parametrize("turn", [b"", b"0 1 -1 0 842 0 cm\n"])
def test_tables_are_csv_and_hold_no_formula(turn):
    rows = [["Weir", "Flow, l/s"], ["=1+1", "-3"]]
    body = build_pdf([COVER, Page(turn + pdfs.table(60, 400, rows))])
    [table] = read(body, tables=True).tables
    assert table.decode("utf-8-sig") == 'Weir,"Flow, l/s"\r\n\'=1+1,-3\r\n'
    assert read(body).tables == []


def test_right_to_left_cells_are_in_reading_order():
    body = build_pdf([Page(pdfs.table(60, 60, [["רטיל 25 לעמ", "a"], ["b", "c"]]))])
    assert read(body, tables=True).tables[0].decode("utf-8-sig") == "מעל 25 ליטר,a\r\nb,c\r\n"


@pytest.mark.parametrize(
    ("pages", "locked", "reason"),
    [([COVER], True, "password"), ([Page()], False, "no_words"), (None, False, "ocr_off")],
)
def test_a_file_without_text_is_tracked_by_its_bytes(pages, locked, reason):
    body = build_pdf(pages or [scan(25)], locked=locked)
    reading = read(body)
    assert (reading.text, reading.no_text) == ("", reason)
    assert reading.fingerprint == sha256(body).hexdigest()


def test_without_tesseract_the_row_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    reading = read(build_pdf([scan(25)]), ocr=True)
    assert reading.no_text == "no_tesseract"
    assert "tesseract-ocr" in reading.no_text_detail


@needs_tesseract
@pytest.mark.parametrize("language", ["xyz", "eng+xyz", "--help", "../eng"])
def test_an_unknown_language_is_named(language):
    reading = read(build_pdf([scan(25)]), ocr=True, ocr_language=language)
    assert reading.no_text == "no_ocr_language"
    assert language in reading.no_text_detail


@needs_tesseract
def test_ocr_adds_words_but_leaves_the_fingerprint_alone():
    body = build_pdf([COVER, scan(25), Page()])
    unread, recognised = read(body), read(body, ocr=True)
    assert unread.no_text_detail == "Page 2 is a scan, and OCR is turned off"
    assert (recognised.text, recognised.no_text) == (f"Water rules\n\n{RULE.format(25)}", "")
    assert recognised.fingerprint == unread.fingerprint


@pytest.mark.parametrize(
    "overlay",
    [b"", text(400, 820, "Exhibit 12"), text(60, 100, RULE.format(25) * 4, size=2, hidden=True)],
    ids=["bare", "stamped", "earlier OCR"],
)
def test_an_edit_in_a_scanned_page_is_a_change(overlay):
    def fingerprint(limit, date):
        pages = [COVER, replace(scan(limit), content=overlay)]
        return read(build_pdf(pages, info={"ModDate": date})).fingerprint

    assert fingerprint(25, "D:2025") == fingerprint(25, "D:2026") != fingerprint(26, "D:2025")


WHOLE = prose_pdf([RULE] * 3, compress=False)


@pytest.mark.parametrize(
    "body",
    [WHOLE[:-60], WHOLE[:900], WHOLE + b"20 0 obj\n<< /Type /Pa", b"%PDF-1.4\nnothing\n%%EOF"],
    ids=["no trailer", "half", "cut in an update", "no objects"],
)
def test_a_damaged_file_fails(body):
    with pytest.raises(RowFailure) as failure:
        read(body)
    assert failure.value.reason == "damaged_pdf"


@pytest.mark.parametrize("body", [WHOLE + b"<p>Done</p>" * 500, b"Notice\n" + WHOLE, WHOLE[:-6]])
def test_a_servers_litter_is_not_damage(body):
    assert read(body).fingerprint == read(WHOLE).fingerprint


def test_too_many_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    with pytest.raises(RowFailure, match="3 pages; the limit is 2"):
        read(build_pdf([COVER] * 3), progress=pytest.fail)


RICH = build_pdf(
    [Page(pdfs.table(60, 60, ["ab", "cd"]), [pdfs.link("https://a.b/"), pdfs.tick_box("A", True)])],
    compress=False,
)


@given(st.dictionaries(st.integers(1, 1800), st.sampled_from(b"0 9-/<[(R\xff"), max_size=8))
@settings(max_examples=150, deadline=None)
def test_corruption_gives_a_reading_or_a_failure(damage):
    body = bytearray(RICH)
    for place, byte in damage.items():
        body[-place] = byte
    try:
        assert len(read(bytes(body), tables=True).fingerprint) == 64
    except RowFailure as failure:
        assert failure.reason == "damaged_pdf"


def test_metadata():
    info = {
        "Title": "Règles  de l'eau",
        "Author": "Ada Weir",
        "Subject": "Limits",
        "CreationDate": "D:20250212174500-05'00'",
        "ModDate": "D:20250301",
    }
    assert pdf_metadata(build_pdf([COVER], info=info, language="fr-CA")) == {
        "title": "Règles de l'eau",
        "author": "Ada Weir",
        "content": "Limits",
        "pubdate": "2025-02-12T17:45:00-05:00",
        "modified": "2025-03-01",
        "language": "fr-CA",
    }


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("Title", "untitled"),
        ("Title", "Microsoft Word - rules v2"),
        ("Title", "rules_final.indd"),
        ("Author", "(anonymous)"),
        ("Author", "Administrator"),
        ("Subject", "unspecified"),
        ("CreationDate", "D:20251340"),
        ("CreationDate", "D:19700101000000Z"),
    ],
)
def test_placeholders_are_not_metadata(key, value):
    assert pdf_metadata(build_pdf([COVER], info={key: value})) == {}


def table_of(drawing):
    [table] = read(build_pdf([Page(drawing)]), tables=True).tables
    return table.decode("utf-8-sig").splitlines()


def test_a_note_mark_in_a_table_does_not_change_the_figure():
    drawing = pdfs.table(60, 60, [["Site", "Level"], ["Weir", "453"]]) + text(192.4, 90, "2", 7)
    assert table_of(drawing) == ["Site,Level", "Weir,453²"]


def test_letters_printed_twice_are_in_a_table_once():
    drawing = pdfs.table(60, 60, [["Site", "Level"], ["Well", "1100"]]) + text(64.3, 94, "Well")
    assert table_of(drawing) == ["Site,Level", "Well,1100"]


def test_rows_of_figures_with_no_rule_between_them_are_parted():
    rows = [["Site", "May", "June"], ["", "", ""]]
    cells = [["Weir", "1", "2"], ["Well", "3", "4"]]
    drawing = pdfs.table(60, 60, rows) + b"".join(
        text(64 + 110 * across, 88 + 9 * down, cell, 7)
        for down, row in enumerate(cells)
        for across, cell in enumerate(row)
    )
    assert table_of(drawing) == ["Site,May,June", "Weir,1,2", "Well,3,4"]


def extended(body, old, new, added=b""):
    """The file with more in its catalogue, saved again so that its index is right."""
    body = body.replace(old, new).replace(b"xref\n0 ", added + b"xref\n0 ")
    with pypdfium2.PdfDocument(body) as document:
        document.save(saved := BytesIO())
    return saved.getvalue()


def test_a_form_that_also_has_xfa_is_read_like_any_other(capfd):
    boxes = [pdfs.tick_box("Agreed", True), pdfs.tick_box("Paid", False)]
    body = build_pdf([replace(COVER, annotations=boxes)])
    hybrid = extended(body, b"/AcroForm <<", b"/AcroForm << /XFA []")
    assert read(hybrid).text == "Water rules\n\nAgreed: Yes"
    assert capfd.readouterr().err == ""


XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreateDate="2025-03-05T09:00:00+01:00">
<dc:title><rdf:Alt><rdf:li>Weirs &amp; wells</rdf:li><rdf:li>Wehre</rdf:li></rdf:Alt></dc:title>
<dc:creator><rdf:Seq><rdf:li>Ann Lee</rdf:li><rdf:li>Bo Chen</rdf:li></rdf:Seq></dc:creator>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def with_xmp(xmp):
    stream = b"99 0 obj\n<< /Type /Metadata /Length %d >>\nstream\n%b\nendstream\nendobj\n"
    catalogue = b"/Catalog /Metadata 99 0 R"
    return extended(build_pdf([COVER]), b"/Catalog", catalogue, stream % (len(xmp), xmp))


def test_metadata_that_is_only_in_xmp():
    assert pdf_metadata(with_xmp(XMP)) == {
        "title": "Weirs & wells",
        "author": "Ann Lee; Bo Chen",
        "pubdate": "2025-03-05T09:00:00+01:00",
    }


def test_broken_xmp_costs_only_the_metadata():
    reading = read(with_xmp(XMP[:200]))
    assert (reading.text, reading.metadata) == ("Water rules", {})


def test_a_scan_that_is_only_packed_again_is_the_same_content():
    packed, plain = (build_pdf([COVER, scan(25)], compress=choice) for choice in (True, False))
    assert read(packed).fingerprint == read(plain).fingerprint
