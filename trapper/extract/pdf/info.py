"""What a PDF says about itself."""

import re

import pypdfium2
from pypdfium2 import raw

from trapper.extract.metadata.dates import iso_date
from trapper.extract.metadata.values import tidy
from trapper.extract.pdf.paragraphs import clean
from trapper.extract.pdf.pdfium import Encrypted, fetch_text, open_pdf

_LONGEST_VALUE = 2000
_PLACEHOLDER = re.compile(
    r"\(?(?:untitled|unknown|unspecified|anonymous|none|null|n/a|no title|title|author|subject"
    r"|ohne titel|sans titre|sin t[ií]tulo|unbenannt|无标题|無題|без названия)"
    r"(?:[ -]document)?[ -]?\d*\)?|[\W\d_]*",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(
    r"microsoft (?:office )?\w+ - .*|[a-z]:\\.*|(?:file|https?)://\S*|about:blank"
    r"|.*\.(?:docx?|xlsx?|pptx?|pdf|indd|qx[dp]|dvi|tex|rtf|odt|txt|e?ps|ai|cdr|exe|tiff?|jpe?g|png)"
    r"|(?:document|dokument|presentation|book|slide|layout|binder|print) ?\d*"
    r"|powerpoint[ -]pr\w+",
    re.IGNORECASE,
)
_ACCOUNT_NAME = re.compile(
    r"(?:admin(?:istrat(?:or|eur))?|(?:microsoft office |windows )?user|owner|usuario|utilisateur"
    r"|benutzer|root|guest|office|pc|hp|dell|lenovo)[ _-]?\d*",
    re.IGNORECASE,
)
_KEYS = ("Title", "Author", "Subject", "CreationDate", "ModDate")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z\d]{2,8})*", re.IGNORECASE)


def pdf_metadata(body: bytes) -> dict[str, str]:
    """The fields that the PDF has a real value for. One with a password has none."""
    try:
        with open_pdf(body) as document:
            return read_info(document, body)
    except Encrypted:
        return {}


def read_info(document: pypdfium2.PdfDocument, body: bytes) -> dict[str, str]:
    given = {key: fetch_text(raw.FPDF_GetMetaText, document, key.encode()) for key in _KEYS}
    given["Lang"] = fetch_text(raw.FPDFCatalog_GetLanguage, document)
    # Programs that write both keep them alike, and reading XMP takes a second parser.
    if not (given["Title"] or given["Author"]) and b"/Metadata" in body:
        from trapper.extract.pdf.xmp import read_xmp

        given |= {key: text for key, text in read_xmp(body).items() if not given[key]}

    def value(key: str, junk: re.Pattern[str] = _PLACEHOLDER) -> str:
        text = clean(tidy(given[key][:_LONGEST_VALUE]))
        return "" if _PLACEHOLDER.fullmatch(text) or junk.fullmatch(text) else text

    fields = {
        "title": value("Title", _FILE_NAME),
        "author": value("Author", _ACCOUNT_NAME),
        "content": value("Subject"),
        "pubdate": iso_date(given["CreationDate"]),
        "modified": iso_date(given["ModDate"]),
        "language": language if _LANGUAGE.fullmatch(language := given["Lang"].strip()) else "",
    }
    return {name: text for name, text in fields.items() if text}
