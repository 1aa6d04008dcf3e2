"""What a worker is given to read."""

import re
from dataclasses import dataclass

RENDERED_TYPE = "text/html; charset=utf-8"  # of a browser's DOM, whatever its markup declares
LOCATION = re.compile(rb"<!DOCTYPE html>\n<!-- location: ([!-~]+) -->")


@dataclass(frozen=True)
class Body:
    data: bytes
    content_type: str = ""
    url: str = ""  # the address that was asked for
    final_url: str = ""  # the address that answered


def rendered_body(dom: bytes, url: str, served_at: str) -> Body:
    """A DOM opens with the address at which the browser ended up: scripts redirect too."""
    noted = LOCATION.match(dom)
    return Body(dom, RENDERED_TYPE, url, noted[1].decode() if noted else served_at)


@dataclass(frozen=True)
class PdfChoices:
    ocr: bool = True
    ocr_language: str = "eng"
    tables: bool = False
