"""The options that name a store."""

from dataclasses import dataclass

from trapper.options import declare
from trapper.options.declare import Options, option


@dataclass(frozen=True, kw_only=True)
class StoreOptions(Options):
    store: str = option(
        "archive", declare.path, "A folder or s3://bucket/path. Default: ./archive.", metavar="DIR"
    )
    catalog: str = option(
        "", declare.text, "Keep the index in PostgreSQL: postgresql://…", metavar="URL"
    )
