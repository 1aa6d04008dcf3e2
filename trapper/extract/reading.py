"""What reading one body gives."""

from dataclasses import dataclass, field
from typing import Literal

# Raise it whenever a change can alter the text or fingerprint of a body that was already saved.
EXTRACTOR_VERSION = 1


@dataclass(slots=True)
class Reading:
    kind: Literal["html", "pdf", "text", "file"]
    suffix: str  # of the raw copy, without the dot
    fingerprint: str  # SHA-256 of the content: its words, link targets and images
    page_hash: str = ""  # of all the page's text, when trapper chose the passage itself
    outline_hash: str = ""  # of all a web page's words, links, pictures and boxes
    text: str = ""  # the clean text alone
    notes: str = ""  # the bylines, captions and the like that are watched beside it
    snippet: str = ""  # sanitised HTML
    links: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)
    tables: list[bytes] = field(default_factory=list)  # CSV files, with --tables
    no_text: str = ""  # why a PDF has no text, as a short code
    no_text_detail: str = ""
