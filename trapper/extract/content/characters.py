"""How many characters of each kind the blocks of a page have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_COUNTED = {  # each entry is one character, or a first and a last
    "stops": [*".!?。！？।؟"],
    "digits": ["09"],
    "wide": ["\u3040\ud7ff"],
}
_STOP, _END = 1, len(_COUNTED) + 1


def _character_classes() -> NDArray[Any]:
    """For each UTF-16 unit, its place in _COUNTED from 1 on, or 0."""
    table = np.zeros(1 << 16, np.uint8)
    for number, ranges in enumerate(_COUNTED.values(), 1):
        for characters in ranges:
            table[ord(characters[0]) : ord(characters[-1]) + 1] = number
    table[0] = _END
    return table


_CLASSES = _character_classes()


def count_characters(texts: list[str]) -> dict[str, NDArray[Any]]:
    """For each text, the counts in _COUNTED, its "units", and whether it has a "final stop"."""
    units = np.frombuffer("\0".join(["", *texts, ""]).encode("utf-16", "replace"), np.uint16)
    classes = _CLASSES.take(units)
    edges = (classes == _END).nonzero()[0]
    counted = classes.compress(classes != 0)
    text_numbers = (counted == _END).cumsum()
    table = np.bincount(text_numbers * (_END + 1) + counted).reshape(-1, _END + 1)[1:-1].T
    counts = dict(zip(_COUNTED, table[1:], strict=False))
    counts["units"] = edges[1:] - edges[:-1] - 1
    counts["final stop"] = classes.take(edges[1:] - 1) == _STOP
    return counts
