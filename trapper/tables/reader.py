"""The one reader: any input that a user brings, as a stream of rows."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trapper.errors import UsageError
from trapper.tables.delimited import TABLE_SUFFIXES, text_source
from trapper.tables.folders import PAGE_SUFFIXES, saved_page_files
from trapper.tables.prose import is_link
from trapper.tables.rows import InputRow, Source, Table, distinct
from trapper.tables.text import JSON_LINES_SUFFIXES, InputFile

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["InputRow", "Table", "read_inputs", "table_from"]

NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as xlsx or CSV",
    b"%PDF-": "a PDF, not a list of links",
    b"{\\rtf": "rich text: save it as plain text",
    b"SQLite format": "a database, not a list of links",
}


def read_inputs(
    inputs: Sequence[str], *, column: str = "", free_text: bool = False, saved_pages: bool = False
) -> Table:
    """Open URLs, files, folders and `-` as one table. A fault in any is raised here."""
    names = [os.fspath(name) for name in inputs]
    if names.count("-") > 1:
        raise UsageError("standard input (-) can be read only once")
    sources: list[Source] = []
    for name in names:
        path = name if os.path.exists(name) else os.path.expanduser(name)
        if name != "-" and not os.path.exists(path):
            sources.append(given("command line", [typed_url(name)]))
        elif saved_pages and (pages := saved_page_files(path)):
            sources += [given(page, [page]) for page in pages]
        else:
            for file in folder_files(path, saved_pages) if os.path.isdir(path) else [path]:
                sources += file_sources(InputFile(file), column, free_text)
    return Table(sources, free_text=free_text)


def table_from(
    rows: Iterable[str | Mapping[str, object]] | DataFrame,
    *,
    column: str = "",
    free_text: bool = False,
    name: str = "rows",
) -> Table:
    """A library caller's links, dicts or DataFrame as a table. Lines count the rows from 1."""
    from trapper.tables.objects import object_source

    items = list(enumerate(each_row(rows), 1))
    # Links are accounted for item by item, so that the results line up with the caller's own.
    source = object_source(name, lambda: items, column, free_text, keep_blank=free_text)
    return Table([source], free_text=free_text)


def each_row(rows: Any) -> Iterator[object]:
    if isinstance(rows, str | Mapping):
        yield rows
    elif hasattr(rows, "itertuples"):
        names = distinct(map(str, rows.columns))
        for values in rows.itertuples(index=False, name=None):
            yield dict(zip(names, values, strict=True))
    elif isinstance(rows, Iterable):
        yield from rows
    else:
        raise UsageError(f"expected links, dicts or a DataFrame, not {type(rows).__name__}")


def given(name: str, values: Sequence[str]) -> Source:
    return Source(name, [], lambda: [(0, [value]) for value in values])


def typed_url(text: str) -> str:
    """An argument that names no file, if it is meant as a URL."""
    if "://" in text or re.match(r"\s*(?:mailto:|//|\[[0-9a-f:]+\])", text, re.IGNORECASE):
        return text
    host, slash, _ = text.strip().partition("/")
    if is_link(text) and not os.path.isdir(host) and (slash or is_host(host)):
        return text
    raise UsageError(f"{text}: no such file (a URL would start with https://)")


def is_host(name: str) -> bool:
    """Tells `example.org` from `links.cvs`."""
    from tldextract import TLDExtract

    parts = TLDExtract(suffix_list_urls=(), cache_dir=None)(name)
    return bool(parts.suffix or parts.ipv4 or ":" in name or name.endswith((".test", ".example")))


def folder_files(folder: str, saved_pages: bool) -> list[str]:
    from trapper.tables.telegram import export_files

    if files := export_files(Path(folder)):
        return list(map(str, files))
    wanted = ".html or .pdf file" if saved_pages else "Telegram export (result.json, messages.html)"
    raise UsageError(f"{folder}: this folder holds no {wanted}")


def file_sources(file: InputFile, column: str, free_text: bool) -> list[Source]:
    """Go by the content, since standard input has no name and files often have the wrong one."""
    signature = file.start(16)
    if signature.startswith(b"PK\x03\x04"):
        from trapper.tables.xlsx_reader import workbook_sources

        return workbook_sources(file, column, free_text)
    for mark, kind in NOT_TABLES.items():
        if signature.startswith(mark):
            raise UsageError(f"{file.name}: this is {kind}")
    with file.open() as text:
        start = text.read(1 << 16).lstrip()
    if 20 * start.count("\0") > len(start) + 100:
        raise UsageError(
            f"{file.name}: this is not text, or not in a usual encoding: save it as UTF-8"
        )
    if not start:
        return [text_source(file, column, free_text)]
    if file.suffix in PAGE_SUFFIXES or start[:14].lower().startswith(("<!doctype html", "<html")):
        from trapper.tables.telegram import html_export

        return [html_export(file)]
    looks_like_json = re.match(r'\{\s*"[^"\n]*"\s*:|\[\s*(?:\{\s*"|"[^"\n]*"\s*[,\]])', start)
    if file.suffix in (".json", *JSON_LINES_SUFFIXES) or (
        looks_like_json and file.suffix not in TABLE_SUFFIXES
    ):
        return [json_source(file, start, column, free_text)]
    return [text_source(file, column, free_text)]


def json_source(file: InputFile, start: str, column: str, free_text: bool) -> Source:
    from trapper.tables import objects, telegram

    if file.suffix not in JSON_LINES_SUFFIXES and telegram.is_json_export(start):
        return telegram.json_export(file)
    return objects.object_source(file.name, objects.json_rows(file), column, free_text)
