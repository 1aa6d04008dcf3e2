"""What a page says about itself: title, author, dates and the rest."""

from typing import TYPE_CHECKING

from trapper.extract.metadata.fields import FIELDS
from trapper.extract.metadata.overrides import MetaKeys, check_meta_keys

if TYPE_CHECKING:
    from trapper.extract.metadata.reader import read_metadata

__all__ = ["FIELDS", "MetaKeys", "check_meta_keys", "read_metadata"]


def __getattr__(name: str) -> object:
    # A process that only names columns and checks options need not load the parser.
    if name == "read_metadata":
        from trapper.extract.metadata.reader import read_metadata

        return read_metadata
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
