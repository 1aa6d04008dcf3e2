"""Read a whole PDF, one page at a time."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from trapper.errors import RowFailure
from trapper.extract.fingerprint import text_fingerprint
from trapper.extract.pdf import scans
from trapper.extract.pdf.annotations import read_annotations
from trapper.extract.pdf.info import read_info
from trapper.extract.pdf.lines import make_lines
from trapper.extract.pdf.order import reading_order
from trapper.extract.pdf.paragraphs import UNNAMED_GLYPH, clean, paragraphs
from trapper.extract.pdf.pdfium import Encrypted, damaged, is_cut_off, open_pdf
from trapper.extract.pdf.words import page_text, read_words
from trapper.extract.reading import Reading

MAX_PAGES = 25_000
_PAGES_NAMED = 10


@dataclass(slots=True)
class _Page:
    layer: str  # the text that the file itself holds
    links: list[str]
    turn: int  # quarter turns clockwise of its text
    unwritten: str = ""  # stands for what the page shows and its text does not say
    recognised: list[str] = field(default_factory=list)
    unread: bool = False
    ruled: bool = False


@dataclass(slots=True)
class _Scanner:
    """Reads scanned pages, and remembers why once it cannot."""

    language: str
    problem: scans.NoText | None

    def read(self, page: pypdfium2.PdfPage) -> list[str] | None:
        if self.problem and not isinstance(self.problem, scans.Illegible):
            return None
        try:
            return scans.recognise(page, self.language)
        except scans.NoText as problem:
            self.problem = problem
            return None


def read_pdf(
    body: bytes,
    *,
    ocr: bool,
    ocr_language: str,
    tables: bool,
    progress: Callable[[], None] = lambda: None,
) -> Reading:
    """Raises RowFailure for a file that is damaged or past the limit.

    Recognised words never enter the fingerprint: the scan itself does. So no misreading hides an
    edit, and no upgrade of Tesseract invents one.
    """
    if is_cut_off(body):
        raise damaged("its end is missing")
    reading = Reading("pdf", "pdf", hashlib.sha256(body).hexdigest())
    scanner = _Scanner(ocr_language, None if ocr else scans.NoText("ocr_off", "OCR is turned off"))
    try:
        with open_pdf(body) as document:
            if len(document) > MAX_PAGES:
                detail = f"The PDF has {len(document):,} pages; the limit is {MAX_PAGES:,}"
                raise RowFailure("too_many_pages", detail)
            reading.metadata = read_info(document, body)
            unseen = _unseen_parts(document, reading.fingerprint)
            pages = _read_pages(document, scanner, tables, progress)
    except Encrypted:
        reading.no_text = "password"
        reading.no_text_detail = "The PDF needs a password, so it is tracked by its bytes"
        return reading

    reading.links = list(dict.fromkeys(link for page in pages for link in page.links))
    reading.text = layer = _join([page.layer for page in pages])
    if any(page.recognised for page in pages):
        reading.text = _join([part for page in pages for part in (page.layer, *page.recognised)])
    if reading.text:
        unwritten = " ".join(page.unwritten for page in pages if page.unwritten)
        reading.fingerprint = text_fingerprint(f"{layer}\n{unwritten}\n{unseen}", reading.links)
    if scanner.problem and any(page.unread for page in pages):
        reading.no_text = scanner.problem.reason
        reading.no_text_detail = f"{_unread_pages(pages)}, and {scanner.problem.why}"
    elif not reading.text:
        reading.no_text = "no_words"
        reading.no_text_detail = "No words were found in the PDF, so it is tracked by its bytes"
    if ruled := {number: page.turn for number, page in enumerate(pages, 1) if page.ruled}:
        from trapper.extract.pdf.tables import read_tables

        reading.tables = read_tables(body, ruled, progress)
    return reading


def _read_pages(
    document: pypdfium2.PdfDocument, scanner: _Scanner, tables: bool, progress: Callable[[], None]
) -> list[_Page]:
    if document.get_formtype() in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
        document.init_forms()
    pages = []
    for index in range(len(document)):
        try:
            with closing(document[index]) as page:
                pages.append(_read_page(document, page, scanner))
                pages[-1].ruled = tables and any(page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
        except pypdfium2.PdfiumError as error:
            raise damaged(f"page {index + 1} cannot be read") from error
        progress()
    return pages


def _read_page(
    document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, scanner: _Scanner
) -> _Page:
    with closing(page.get_textpage()) as textpage:
        text = page_text(textpage)
        gibberish = scans.is_gibberish(text)
        groups = {} if gibberish else read_words(textpage, text)
        has_ocr_layer = scans.has_hidden_text(textpage, text)
    links, notes = read_annotations(document, page)
    parts = [paragraphs(reading_order(make_lines(words))) for words in groups.values()]
    layer = "\n\n".join(filter(None, [*parts, "\n".join(notes)]))
    result = _Page(layer, links, turn=next(iter(groups), 0))
    result.unwritten = "".join(UNNAMED_GLYPH.findall(text)).encode().hex()
    if has_ocr_layer:
        result.unwritten += scans.picture_hash(page)
    elif gibberish or scans.is_scan(page, text):
        result.unwritten = scans.picture_hash(page) + text.encode("utf-8", "replace").hex()
        found = scanner.read(page)
        result.unread = found is None
        known = set(result.layer.split())
        result.recognised = [part for part in found or () if not known.issuperset(part.split())]
    return result


def _unseen_parts(document: pypdfium2.PdfDocument, raw_hash: str) -> str:
    """Hashes of what no page shows: attached files, and the XML that an XFA form is built from."""
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        return raw_hash
    try:
        files = (document.get_attachment(index) for index in range(document.count_attachments()))
        return " ".join(hashlib.sha256(file.get_data()).hexdigest() for file in files)
    except pypdfium2.PdfiumError:
        return raw_hash


def _join(parts: list[str]) -> str:
    return clean("\n\n".join(filter(None, parts))).strip()


def _unread_pages(pages: list[_Page]) -> str:
    numbers = [str(number) for number, page in enumerate(pages, 1) if page.unread]
    if len(numbers) == len(pages):
        return "The PDF is a scan"
    if len(numbers) == 1:
        return f"Page {numbers[0]} is a scan"
    more = f" and {len(numbers) - _PAGES_NAMED} more" if len(numbers) > _PAGES_NAMED else ""
    return f"Pages {', '.join(numbers[:_PAGES_NAMED])}{more} are scans"
