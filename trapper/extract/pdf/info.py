"""What a PDF says about itself."""

import re
from datetime import datetime

import pypdfium2
from pypdfium2 import raw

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
_DATE = re.compile(
    r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)(?:T?(\d\d):?(\d\d):?(\d\d)?(?:(Z)|([+-]\d\d)[':]?(\d\d)?)?)?"
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z\d]{2,8})*", re.IGNORECASE)


def pdf_metadata(body: bytes) -> dict[str, str]:
    """The fields that the PDF has a real value for. One with a password has none."""
    try:
        with open_pdf(body) as document:
            return read_info(document)
    except Encrypted:
        return {}


def read_info(document: pypdfium2.PdfDocument) -> dict[str, str]:
    def value(key: bytes, junk: re.Pattern[str] = _PLACEHOLDER) -> str:
        text = fetch_text(raw.FPDF_GetMetaText, document, key)[:_LONGEST_VALUE]
        text = clean(" ".join(text.split()))
        return "" if _PLACEHOLDER.fullmatch(text) or junk.fullmatch(text) else text

    language = fetch_text(raw.FPDFCatalog_GetLanguage, document).strip()
    fields = {
        "title": value(b"Title", _FILE_NAME),
        "author": value(b"Author", _ACCOUNT_NAME),
        "content": value(b"Subject"),
        "pubdate": _iso_date(fetch_text(raw.FPDF_GetMetaText, document, b"CreationDate")),
        "modified": _iso_date(fetch_text(raw.FPDF_GetMetaText, document, b"ModDate")),
        "language": language if _LANGUAGE.fullmatch(language) else "",
    }
    return {name: text for name, text in fields.items() if text}


def _iso_date(text: str) -> str:
    found = _DATE.match(text.strip())
    if not found:
        return ""
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = found.groups()
    zone = "+00:00" if utc else f"{zone_hours}:{zone_minutes or '00'}" if zone_hours else ""
    stamp = f"{year}-{month}-{day}" + (f"T{hour}:{minute}:{second or '00'}{zone}" if hour else "")
    try:
        # A clock that was never set reads 1970 or earlier.
        return stamp if datetime.fromisoformat(stamp).year > 1970 else ""
    except ValueError:
        return ""
