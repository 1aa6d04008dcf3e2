"""What a worker is given to read."""

from dataclasses import dataclass

RENDERED_TYPE = "text/html; charset=utf-8"  # of a browser's DOM, whatever its markup declares


@dataclass(frozen=True, slots=True)
class Body:
    data: bytes
    content_type: str = ""
    url: str = ""  # the address that was asked for
    final_url: str = ""  # the address that answered


@dataclass(frozen=True, slots=True)
class PdfChoices:
    ocr: bool = True
    ocr_language: str = "eng"
    tables: bool = False
