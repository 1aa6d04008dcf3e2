"""`meta_from_html` and `meta_from_url`."""

from collections.abc import Mapping
from typing import Any

from trapper.errors import RowFailure
from trapper.urls import host_of


def meta_from_html(
    html: str | bytes, url: str | None = None, override_meta_keys: Mapping[str, Any] | None = None
) -> dict[str, str]:
    """Title, author, image and the rest. A field that the page does not give is ""."""
    from trapper.extract.description import prose_of
    from trapper.extract.metadata import check_meta_keys
    from trapper.extract.metadata.reader import read_metadata
    from trapper.extract.passage import read_passage
    from trapper.extract.tree import parse
    from trapper.scope import Scope

    keys = check_meta_keys(override_meta_keys) if override_meta_keys else None
    tree = parse(html)
    return read_metadata(tree, url, keys, lambda: prose_of(read_passage(tree, url, Scope()).text))


def meta_from_url(
    url: str,
    override_meta_keys: Mapping[str, Any] | None = None,
    proxy: str | Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    **options: object,
) -> dict[str, str]:
    """Fetch a page and read it as `meta_from_html` does, or raise RowFailure with the reason.

    `headers` go to the URL's own host only. `options` are those of `trapper meta`.
    """
    from trapper.api.crawl import rows_from
    from trapper.spiders.meta import COLUMNS, MetaSpider
    from trapper.tables.reader import table_from

    options |= {
        "meta_keys": override_meta_keys,
        "proxy": proxy or None,
        "headers": {host_of(url): headers} if headers and host_of(url) else None,
    }
    rows = rows_from(MetaSpider, options, table_from([{"url": url}]))
    if not rows:
        raise RowFailure("no_url", "the URL is empty")
    if rows[0]["status"] == "failed":
        raise RowFailure(rows[0]["reason"], rows[0]["detail"])
    return {name: value for name, value in rows[0].items() if name not in COLUMNS}
