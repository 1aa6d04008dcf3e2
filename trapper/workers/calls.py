"""The calls that need more than a plain function of `trapper.extract`."""

from typing import Any

from trapper.extract import document
from trapper.extract.reading import Reading
from trapper.workers.child import still_working


def read_document(*arguments: Any) -> Reading:
    return document.read_document(*arguments, progress=still_working)  # type: ignore[misc]
