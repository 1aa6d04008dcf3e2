"""What one page may take."""

from dataclasses import dataclass
from typing import Self

from scrapy.settings import BaseSettings

from trapper.errors import UsageError

MAX_BYTES = 100 * 2**20  # of all that a page loads
MAX_FILE_SIZE = 32 * 2**20
MAX_DOM_SIZE = 32 * 2**20  # characters
MAX_HEAP_MB = 1024


@dataclass(frozen=True)
class Limits:
    pages: int
    requests: int
    timeout: float
    patience: float
    skipped: tuple[str, ...]

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        try:
            return cls(
                max(1, settings.getint("TRAPPER_BROWSER_PAGES")),
                settings.getint("TRAPPER_BROWSER_MAX_REQUESTS"),
                settings.getfloat("TRAPPER_BROWSER_TIMEOUT"),
                settings.getfloat("TRAPPER_BROWSER_PATIENCE"),
                tuple(filter(None, map(str.strip, settings.getlist("TRAPPER_BROWSER_SKIP")))),
            )
        except ValueError as error:
            raise UsageError(f"a setting has a bad value: {error}") from None
