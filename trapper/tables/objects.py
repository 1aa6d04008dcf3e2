"""Rows that come as objects: JSON Lines, a JSON array, or a library caller's own."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from trapper.errors import UsageError
from trapper.tables.cells import cell_text
from trapper.tables.layout import HEAD_RECORDS, URL_NAMES, check_width, link_column
from trapper.tables.rows import PADDING, Record, Source, distinct, place_of, plain_name
from trapper.tables.text import JSON_LINES_SUFFIXES, MAX_LINE, TOO_LONG, InputFile

Numbered = tuple[int, Any]


def parse_json(text: str, file: str, line: int = 1, **options: Any) -> Any:
    try:
        return json.loads(text, strict=False, **options)
    except json.JSONDecodeError as error:
        line += error.doc.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise UsageError(f"{file}, line {line}: this is not valid JSON: {error.msg}") from None
    except RecursionError, ValueError:
        cause = "this JSON is nested too deeply or holds too long a number"
        raise UsageError(f"{file}, line {line}: {cause}") from None


def json_lines(file: InputFile, limit: int = MAX_LINE) -> Iterator[Numbered]:
    for number, line in enumerate(file.lines(limit), 1):
        if text := line.strip(PADDING):
            yield number, text if text == TOO_LONG else parse_json(text, file.name, number)


def json_rows(file: InputFile, limit: int = MAX_LINE) -> Callable[[], Iterable[Numbered]]:
    """JSON Lines are streamed. A single document, under whichever suffix, is held in memory."""
    with file.open() as text:
        is_array = text.read(4096).lstrip().startswith("[")
    first = list(islice(filter(None, (line.strip(PADDING) for line in file.lines(limit))), 2))
    several = len(first) == 2 and (first[0].endswith("}") or first[0] == TOO_LONG)
    if not is_array and (several or not first or file.suffix in JSON_LINES_SUFFIXES):
        return lambda: json_lines(file, limit)
    with file.open() as text:
        rows = json_array(parse_json(text.read(), file.name))
    return lambda: rows


def json_array(document: Any) -> list[Numbered]:
    """The rows of a JSON file: its array, the one array that its object wraps, or that object."""
    if isinstance(document, dict) and not any(
        plain_name(key) in URL_NAMES[1:4] for key in document
    ):
        arrays = [value for value in document.values() if isinstance(value, list)]
        document = arrays[0] if len(arrays) == 1 else document
    return list(enumerate(document if isinstance(document, list) else [document], 1))


def value_text(value: object) -> str:
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' blanks
        return ""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return cell_text(value.tolist() if hasattr(value, "tolist") else value)


def object_source(
    name: str,
    objects: Callable[[], Iterable[Numbered]],
    column: str,
    free_text: bool,
    keep_blank: bool = False,
) -> Source:
    """Each object is a link or a mapping. The columns are the keys of them all."""
    spellings: dict[str, str] = {}
    usual_key: dict[Any, Any] = {}
    names: dict[Any, None] = {}

    def keyed(item: Mapping[Any, object]) -> dict[Any, object]:
        """The item with its keys as the first row to have them spelled them."""
        row = {}
        for key, value in item.items():
            if key not in usual_key:
                usual_key[key] = spellings.setdefault(plain_name(str(key)), key)
            usual = usual_key[key]
            row[key if usual in item or usual in row else usual] = value
        return row

    def cells(item: Mapping[Any, object], keys: Iterable[Any]) -> list[str]:
        row = keyed(item)
        return [value_text(row.get(key)) for key in keys]

    for line, item in objects():
        if isinstance(item, Mapping):
            names.update(dict.fromkeys(keyed(item)))
            check_width(len(names), place_of(name, line))
        elif isinstance(item, list | tuple):
            cause = 'a row must be a link, or named values such as {"url": ...}, not a list'
            raise UsageError(f"{place_of(name, line)}: {cause}")
    keys, columns = list(names), distinct(map(str, names))
    if keys:
        mappings = ((n, cells(item, keys)) for n, item in objects() if isinstance(item, Mapping))
        head = list(islice(mappings, HEAD_RECORDS))
        link = link_column(columns, head, place_of(name, head[0][0]), column, free_text)
        keys.insert(0, keys.pop(link))
        del columns[link]

    def records() -> Iterator[Record]:
        for line, item in objects():
            record = cells(item, keys) if isinstance(item, Mapping) else [value_text(item)]
            if keep_blank or "".join(record).strip(PADDING):
                yield line, record

    return Source(name, columns, records)
