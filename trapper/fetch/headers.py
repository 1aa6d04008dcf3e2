"""Scrapy's Headers, built in one pass: its constructor scans the names again for each one."""

from collections.abc import Iterable

from scrapy.http import Headers


def headers_of(pairs: Iterable[tuple[bytes, bytes]]) -> Headers:
    grouped: dict[bytes, tuple[bytes, list[bytes]]] = {}
    for name, value in pairs:
        grouped.setdefault(name.lower(), (name, []))[1].append(value)
    headers = Headers()
    dict.update(headers, grouped.values())
    return headers
