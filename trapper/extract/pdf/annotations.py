"""What lies on top of a page: links, the values filled into a form, and typed notes."""

import re

import pypdfium2
from pypdfium2 import raw

from trapper.extract.pdf.pdfium import fetch_bytes, fetch_text

_WEB_LINK = re.compile(r"(?:https?://|ftp://|mailto:)[^\0-\x1f\x7f]+", re.IGNORECASE)
_NOTES = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT)
_TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def read_annotations(
    document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage
) -> tuple[list[str], list[str]]:
    """The page's link targets, and a line of text for each filled-in field and note."""
    links, lines = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_LINK:
            links.append(_target(document, annotation))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            lines.append(_field(document, annotation))
        elif kind in _NOTES:
            lines.append(fetch_text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        raw.FPDFPage_CloseAnnot(annotation)
    return (
        [link for link in links if _WEB_LINK.fullmatch(link)],
        [" ".join(line.split()) for line in lines if line.strip()],
    )


def _target(document: pypdfium2.PdfDocument, annotation: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    target = fetch_bytes(raw.FPDFAction_GetURIPath, document, action)
    link = target.decode("utf-8", "replace").strip("\0 \r\n")
    return "http://" + link if link.startswith("www.") else link


def _field(document: pypdfium2.PdfDocument, annotation: object) -> str:
    form = document.formenv
    if not form:  # merging files often keeps the fields and drops the form that lists them
        name = fetch_text(raw.FPDFAnnot_GetStringValue, annotation, b"T")
        value = fetch_text(raw.FPDFAnnot_GetStringValue, annotation, b"V")
    else:
        name = fetch_text(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
        name = name or fetch_text(raw.FPDFAnnot_GetFormFieldName, form, annotation)
        value = fetch_text(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        is_tick_box = raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICK_BOXES
        if is_tick_box and not raw.FPDFAnnot_IsChecked(form, annotation):
            return ""
        chosen = [
            fetch_text(raw.FPDFAnnot_GetOptionLabel, form, annotation, option)
            for option in range(raw.FPDFAnnot_GetOptionCount(form, annotation))
            if raw.FPDFAnnot_IsOptionSelected(form, annotation, option)
        ]
        value = ", ".join(chosen) or value
    return f"{name.rstrip(': ')}: {value}" if value.strip() else ""
