"""A PDF's XMP metadata, which PDFium does not give out."""

import io
from xml.etree import ElementTree

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import stream_value

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_BASIC = "{http://ns.adobe.com/xap/1.0/}"
_PROPERTIES = {
    "Title": _DUBLIN_CORE + "title",
    "Author": _DUBLIN_CORE + "creator",
    "Subject": _DUBLIN_CORE + "description",
    "Lang": _DUBLIN_CORE + "language",
    "CreationDate": _BASIC + "CreateDate",
    "ModDate": _BASIC + "ModifyDate",
}


def read_xmp(body: bytes) -> dict[str, str]:
    """The document's own values, by their older names. Its pictures may have XMP too."""
    try:
        catalogue = PDFDocument(PDFParser(io.BytesIO(body)), fallback=False).catalog
        root = ElementTree.fromstring(stream_value(catalogue["Metadata"]).get_data())
    except Exception:  # pdfminer lets errors of every kind out, and the file reads without this
        return {}
    descriptions = [found for rdf in root.iter(_RDF + "RDF") for found in rdf]
    values = {}
    for key, name in _PROPERTIES.items():
        texts = [text for description in descriptions for text in _texts(description, name)]
        values[key] = "; ".join(texts if key == "Author" else texts[:1])
    return values


def _texts(description: ElementTree.Element, name: str) -> list[str]:
    """A property is an attribute, or an element that may hold a list."""
    texts = [text for element in description.findall(name) for text in element.itertext()]
    return [text.strip() for text in (description.get(name, ""), *texts) if text.strip()]
