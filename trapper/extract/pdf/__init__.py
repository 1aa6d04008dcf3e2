"""PDFs: their text in reading order, links, form values, tables, scanned pages and metadata."""

from trapper.extract.pdf.info import pdf_metadata
from trapper.extract.pdf.reader import read_pdf

__all__ = ["pdf_metadata", "read_pdf"]
