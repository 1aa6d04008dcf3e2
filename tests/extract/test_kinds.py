import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.support.pdfs import prose_pdf
from trapper.extract.kinds import identify, image_suffix

PDF = prose_pdf(["Rules"])
PAGE = b"<!DOCTYPE html><html><body><p>Rules</p></body></html>"
XML = b'<?xml version="1.0"?>\n'
ANY = "application/octet-stream"


def zipped(name, data=b"x"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, data)
    return file.getvalue()


CASES = {
    "pdf called html": (PDF, "text/html", "/a.html", "pdf", "pdf"),
    "pdf after a warning": (b"<br><b>Warning</b>\n" + PDF, "text/html", "/a", "pdf", "pdf"),
    "cut-off pdf": (PDF[:200], ANY, "/a", "pdf", "pdf"),
    "page about pdfs": (b"<html><p>Files begin %PDF-1.7</p>", "text/html", "/a", "html", "html"),
    "page called pdf": (PAGE, "application/pdf", "/a.pdf", "html", "html"),
    "fragment called pdf": (b"<h1>Not found</h1>", "application/pdf", "/a.pdf", "html", "html"),
    "page after comments": (b"\xef\xbb\xbf<!-- a -->\n" + PAGE, "", "/a", "html", "html"),
    "utf-16 page": (PAGE.decode().encode("utf-16"), "", "/a", "html", "html"),
    "xhtml": (XML + PAGE, "application/xml", "/a", "html", "html"),
    "bare words": (b"Closed today", "Text/HTML; charset=utf-8", "/a", "html", "html"),
    "blank": (b" \n", "application/pdf", "/a.pdf", "html", "html"),
    "text": ("Правила".encode("cp1251"), "text/plain", "/a", "text", "txt"),
    "csv by name": (b"a,b\n1,2\n", ANY, "/a.CSV?b=c.d", "text", "csv"),
    "csv called excel": (b"a,b\n", "application/vnd.ms-excel", "/a.csv", "text", "csv"),
    "markdown with a tag": (b"<p>Logo</p>\n# Rules", "text/plain", "/a.md", "text", "md"),
    "json called html": (b'{"a": "<p>"}', "text/html", "/a", "text", "json"),
    "feed": (XML + b"<rss></rss>", "text/html", "/a", "text", "xml"),
    "atom": (b"<feed></feed>", "application/atom+xml", "/a", "text", "xml"),
    "docx by content": (zipped("word/document.xml"), ANY, "/a", "file", "docx"),
    "zipped pdf": (zipped("a.pdf", PDF), "application/pdf", "/a.pdf", "file", "zip"),
    "old excel": (b"\xd0\xcf\x11\xe0" + bytes(60), ANY, "/a.xls", "file", "xls"),
    "program": (b"MZ" + bytes(60), "text/html", "/a.exe", "file", "bin"),
    "svg": (XML + b"<svg></svg>", "text/xml", "/a", "file", "svg"),
}


@pytest.mark.parametrize("name", CASES)
def test_identify(name):
    body, content_type, path, *expected = CASES[name]
    assert list(identify(body, content_type, "https://example.org" + path)) == expected


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "webp", "avif", "bmp", "tiff", "ico"])
def test_real_images(suffix):
    file = io.BytesIO()
    Image.new("RGB", (16, 16)).save(file, Image.registered_extensions()[f".{suffix}"])
    assert image_suffix(file.getvalue()) == suffix


@pytest.mark.parametrize(
    ("body", "suffix"),
    [
        (XML + b'<!-- x --><!DOCTYPE svg [<!ENTITY a "b">]>\n<svg/>', "svg"),
        (b"<html><svg></svg></html>", ""),
        (b"BMW prices", ""),
        (b"", ""),
    ],
)
def test_images_in_text(body, suffix):
    assert image_suffix(body) == suffix


@given(st.binary(), st.text(), st.text())
def test_the_suffix_is_always_safe(body, content_type, url):
    suffix = identify(body, content_type, url)[1]
    assert suffix.isascii() and suffix.isalnum() and len(suffix) <= 7
