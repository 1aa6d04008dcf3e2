"""What kind of file a body is. Its bytes decide; the header and the URL only break ties."""

import codecs
import re
from typing import Literal

Kind = Literal["html", "pdf", "text", "file"]

_HEAD_BYTES = 4096
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_IMAGES = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)"
    rb"|(?P<webp>RIFF....WEBP)|(?P<avif>....ftyp(?:avi[fs]|mif1.{4,24}?avif))"
    rb"|(?P<heic>....ftyp(?:hei[cxms]|hevc|mif1|msf1))|(?P<tiff>II\*\0|MM\0\*)"
    rb"|(?P<bmp>BM....\0\0\0\0)|(?P<ico>\0\0[\x01\x02]\0[^\0]\0)"
    rb"|(?P<jxl>\xff\x0a|\0\0\0\x0cJXL )|(?P<jp2>\0\0\0\x0cjP  )",
    re.DOTALL,
)
_OTHER_FILES = re.compile(
    rb"(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<doc>\xd0\xcf\x11\xe0)|(?P<gz>\x1f\x8b\x08)|(?P<rtf>\{\\rtf)"
    rb"|(?P<rar>Rar!\x1a)|(?P<xz>\xfd7zXZ)|(?P<mp3>ID3[\x02-\x04])|(?P<ogg>OggS\0)"
    rb"|(?P<wav>RIFF....WAVE)|(?P<mp4>\0...ftyp)|(?P<webm>\x1aE\xdf\xa3)|(?P<ps>%!PS)"
    rb"|(?P<tar>.{257}ustar[\0 ])",
    re.DOTALL,
)
# Formats that share their first bytes, so that only a name tells them apart.
_SAME_CONTAINER = {
    "zip": {"docx", "xlsx", "pptx", "docm", "xlsm", "odt", "ods", "odp", "epub", "kmz"},
    "doc": {"xls", "ppt", "msg"},
    "mp4": {"m4a", "m4v", "mov"},
    "webm": {"mkv"},
}
_ZIP_MEMBERS = {
    b"word/document": "docx",
    b"xl/workbook": "xlsx",
    b"ppt/presentation": "pptx",
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "ods",
    b"opendocument.presentation": "odp",
    b"application/epub+zip": "epub",
}
_SUFFIX_OF_SUBTYPE = {
    "plain": "txt",
    "csv": "csv",
    "tab-separated-values": "tsv",
    "json": "json",
    "x-ndjson": "jsonl",
    "xml": "xml",
    "markdown": "md",
    "calendar": "ics",
    "yaml": "yaml",
    "vtt": "vtt",
    "vnd.ms-excel": "xls",
    "vnd.ms-powerpoint": "ppt",
}
_TEXT_SUFFIXES = {"txt", "csv", "tsv", "json", "jsonl", "xml", "md", "ics", "yaml", "vtt", "srt"}
# A list, so that a stranger's URL never names a file that a double click would run.
_DATA_SUFFIXES = {"7z", "avi", "bz2", "dta", "flac", "mp3", "parquet", "sav", "shp", "sqlite"}

_PDF_HEADER = re.compile(rb"%PDF-\d\.\d")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")
_FIRST_TAG = re.compile(
    rb"(?>(?:\s|<\?.*?>|<!--.*?-->|<!doctype\s+(?!html)(?>(?:[^>\[]|\[.*?\])*)>)*)"
    rb"<(?:!doctype\s+)?([a-z][\w:.-]*)",
    re.DOTALL | re.IGNORECASE,
)
_PAGE_TAGS = {b"html", b"head", b"body"}
_FRAGMENT_TAGS = re.compile(rb"script|meta|title|link|style|iframe|div|p|h[1-6]|table|br|center")


def identify(body: bytes, content_type: str, url: str) -> tuple[Kind, str]:
    """The kind of a body, and a safe suffix for its raw copy.

    A blank body counts as HTML whatever it claims to be, so that it is judged an empty page.
    """
    subtype = content_type.partition(";")[0].partition("/")[2].strip().lower()
    names = [_SUFFIX_OF_SUBTYPE.get(subtype.rpartition("+")[2], ""), _url_suffix(url)]
    if suffix := image_suffix(body) or _container_suffix(body, names):
        return "file", suffix
    if _is_pdf(body):
        return "pdf", "pdf"
    head = _head(body)
    tag = _first_tag(head)
    if tag in _PAGE_TAGS or not (head.strip() or body[_HEAD_BYTES:].strip()):
        return "html", "html"
    if len(_BINARY.findall(head)) * 50 > len(head) and "charset=utf-16" not in content_type.lower():
        return "file", next((name for name in names if name in _DATA_SUFFIXES), "bin")
    if head.lstrip().startswith(b"<?xml") and tag and not _FRAGMENT_TAGS.fullmatch(tag):
        return "text", "xml"
    if subtype in ("html", "xhtml+xml") and not _is_json(head, body):
        return "html", "html"
    if _FRAGMENT_TAGS.fullmatch(tag) and not _TEXT_SUFFIXES.intersection(names):
        return "html", "html"
    named = (name for name in names if name in _TEXT_SUFFIXES and name != "txt")
    return "text", next(named, "json" if _is_json(head, body) else "txt")


def image_suffix(body: bytes) -> str:
    """The suffix for an image, or "" when the bytes are not one."""
    if found := _IMAGES.match(body):
        return found.lastgroup or ""
    return "svg" if _first_tag(_head(body)) in (b"svg", b"svg:svg") else ""


def _head(body: bytes) -> bytes:
    head = body[:_HEAD_BYTES]
    if head.startswith(_WIDE_MARKS):
        return head.decode("utf-16", "ignore").encode()
    return head.removeprefix(codecs.BOM_UTF8)


def _first_tag(head: bytes) -> bytes:
    found = _FIRST_TAG.match(head)
    return found[1].lower() if found else b""


def _is_pdf(body: bytes) -> bool:
    found = _PDF_HEADER.search(body, 0, 1024)
    if not found:
        return False
    # Servers print warnings ahead of real PDFs, and pages about PDFs quote the header.
    at_start = not _head(body[: found.start()]).strip()
    return at_start or body[-1024:].rstrip(b"\0\r\n\t ").endswith(b"%%EOF")


def _is_json(head: bytes, body: bytes) -> bool:
    return bool(re.match(rb'\s*(\{\s*"|\[\s*[{"\[])', head)) and body.rstrip()[-1:] in b"}]"


def _container_suffix(body: bytes, names: list[str]) -> str:
    found = _OTHER_FILES.match(body)
    suffix = (found.lastgroup or "") if found else ""
    for name in names:
        if name in _SAME_CONTAINER.get(suffix, ()):
            return name
    if suffix == "zip":
        listing = body[:200] + body[-65536:]
        return next((name for member, name in _ZIP_MEMBERS.items() if member in listing), suffix)
    return suffix


def _url_suffix(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rpartition(".")[2].lower()
