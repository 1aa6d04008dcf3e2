"""Pages whose words are in a picture: find them, track them, and read them with Tesseract."""

import hashlib
import io
import math
import os
import re
import shutil
import subprocess
from itertools import groupby
from operator import itemgetter
from statistics import fmean

import pypdfium2
from pypdfium2 import raw

from trapper.extract.pdf.paragraphs import join_lines
from trapper.extract.pdf.pdfium import fetch_bytes

OCR_SECONDS = 50  # for one page
_DOTS_PER_INCH = 300
_MOST_PIXELS = 25_000_000
_LONGEST_SIDE = 30_000  # Tesseract takes 32,767
_OPTIONS = ("--psm", "1", "-c", "tessedit_create_tsv=1")  # 1 also turns the page upright
_LEAST_CONFIDENCE = 50  # of 100
_STRAY_WORDS = 20  # what Tesseract may see in a photograph
_STAMP = 250  # characters of a header or a Bates number on top of a scan
_OUTLINES = 20  # shapes; fewer are the rules and boxes of a blank page
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LANGUAGES = re.compile(r"\w+(?:/\w+)?(?:\+\w+(?:/\w+)?)*", re.ASCII)


class NoText(Exception):
    """A scanned page cannot be read. `reason` is a short fixed code."""

    def __init__(self, reason: str, why: str) -> None:
        super().__init__(reason, why)
        self.reason = reason
        self.why = why


class Illegible(NoText):
    """The fault is this page's, and the next one may do better."""


def is_gibberish(text: str) -> bool:
    """Whether the fonts do not say which letters their glyphs are."""
    return len(text) > 40 and len(_UNMAPPED.findall(text)) * 3 > len(text)


def is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    """Whether the page shows more than its text layer holds."""
    if len(text.strip()) > _STAMP:
        return False
    shapes = list(page.get_objects())
    images = [shape for shape in shapes if shape.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not text.strip():
        return bool(images) or len(shapes) > _OUTLINES
    covered = sum(_area_on_page(image) for image in images)
    return bool(covered * 2 > page.get_width() * page.get_height())


def has_hidden_text(textpage: pypdfium2.PdfTextPage, text: str) -> bool:
    """Whether the text is an earlier OCR's, which an edit to the picture would leave as it is."""
    middle = text[len(text) // 2 :]
    shape = raw.FPDFText_GetTextObject(textpage, len(text) - len(middle.lstrip()))
    return bool(raw.FPDFTextObj_GetTextRenderMode(shape) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def picture_hash(page: pypdfium2.PdfPage) -> str:
    """A hash of what is drawn on the page, and where. Lossless packing does not count."""
    digest = hashlib.sha256()
    for shape in page.get_objects():
        digest.update(repr([shape.type, *(f"{edge:.1f}" for edge in shape.get_bounds())]).encode())
        if shape.type == raw.FPDF_PAGEOBJ_IMAGE:
            digest.update(fetch_bytes(raw.FPDFImageObj_GetImageDataDecoded, shape))
        elif shape.type == raw.FPDF_PAGEOBJ_PATH:
            digest.update(b"%d" % raw.FPDFPath_CountSegments(shape))
    return digest.hexdigest()


def recognise(page: pypdfium2.PdfPage, language: str) -> list[str]:
    """The page's paragraphs as Tesseract reads them."""
    program = shutil.which("tesseract")
    if not program:
        raise NoText("no_tesseract", "Tesseract is not installed (apt install tesseract-ocr)")
    no_language = NoText(
        "no_ocr_language",
        f"Tesseract has no data for the language {language!r} (see tesseract --list-langs)",
    )
    if not _LANGUAGES.fullmatch(language):
        raise no_language
    image, resolution = _render(page)
    try:
        done = subprocess.run(
            [program, "stdin", "stdout", "-l", language, "--dpi", str(resolution), *_OPTIONS],
            input=image,
            capture_output=True,
            timeout=OCR_SECONDS,
            # Its threads cost more than they save, and the other cores have their own rows.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired:
        raise NoText("ocr_failed", f"Tesseract took over {OCR_SECONDS} seconds a page") from None
    except OSError as error:
        raise NoText("ocr_failed", f"Tesseract could not be started ({error.strerror})") from None
    if any(f"loading language '{name}'".encode() in done.stderr for name in language.split("+")):
        raise no_language
    if done.returncode:
        raise NoText("ocr_failed", f"Tesseract ended with status {done.returncode}")
    return _paragraphs(done.stdout.decode("utf-8", "replace"))


def _paragraphs(table: str) -> list[str]:
    """From Tesseract's table of words. In the wrong language it finds words, but doubts them."""
    rows = [row for line in table.splitlines() if len(row := line.split("\t")) == 12]
    words = [row for row in rows if row[0] == "5" and row[11].strip()]
    if words and fmean(float(row[10]) for row in words) < _LEAST_CONFIDENCE:
        if len(words) < _STRAY_WORDS:
            return []
        raise Illegible("illegible", "Tesseract could not read it; is the OCR language right?")
    return [
        join_lines(" ".join(row[11] for row in line) for _, line in groupby(block, itemgetter(4)))
        for _, block in groupby(words, itemgetter(2, 3))
    ]


def _area_on_page(shape: pypdfium2.PdfObject) -> float:
    left, bottom, right, top = shape.get_bounds()
    area: float = (right - left) * (top - bottom)
    while shape := shape.container:
        a, b, c, d, _, _ = shape.get_matrix().get()
        area *= abs(a * d - b * c)
    return area


def _render(page: pypdfium2.PdfPage) -> tuple[bytes, int]:
    width, height = (max(side, 1) for side in page.get_size())
    scale = min(
        _DOTS_PER_INCH / 72,
        math.sqrt(_MOST_PIXELS / (width * height)),
        _LONGEST_SIDE / max(width, height),
    )
    image = io.BytesIO()
    page.render(scale=scale, grayscale=True, draw_annots=False).to_pil().save(image, "PPM")
    return image.getvalue(), max(round(scale * 72), 70)
