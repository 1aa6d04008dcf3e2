"""Count, archive and read a pile of links. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from trapper.errors import RowFailure, TrapperError, UsageError
from trapper.version import VERSION

if TYPE_CHECKING:
    from trapper.api.archive import Archive
    from trapper.api.links import classify, known_shorteners, resolve_links, unshorten
    from trapper.api.meta import meta_from_html, meta_from_url
    from trapper.api.page import extract_page

__version__ = VERSION
__all__ = [
    "Archive",
    "RowFailure",
    "TrapperError",
    "UsageError",
    "classify",
    "extract_page",
    "known_shorteners",
    "meta_from_html",
    "meta_from_url",
    "resolve_links",
    "unshorten",
]

_MODULES = {
    "Archive": "archive",
    "extract_page": "page",
    **dict.fromkeys(("classify", "known_shorteners", "resolve_links", "unshorten"), "links"),
    **dict.fromkeys(("meta_from_html", "meta_from_url"), "meta"),
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'trapper' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"trapper.api.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
