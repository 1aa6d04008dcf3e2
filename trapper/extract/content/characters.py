"""How many characters of each kind the blocks of a page have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_COUNTED = {  # each entry is one character, or a first and a last
    "stops": [*".!?。！？।؟"],
    "digits": ["09"],
    "capitals": ["AZ", "АЯ"],
    "symbols": [*"|»›>©·•$€£@/→"],
    "wide": ["\u3040\ud7ff"],
}


def _character_classes() -> NDArray[Any]:
    """For each UTF-16 unit, its place in _COUNTED from 1 on, or 0."""
    table = np.zeros(1 << 16, np.uint8)
    for number, ranges in enumerate(_COUNTED.values(), 1):
        for characters in ranges:
            table[ord(characters[0]) : ord(characters[-1]) + 1] = number
    return table


_CLASSES = _character_classes()
_STOP = 1


def count_characters(texts: list[str]) -> dict[str, NDArray[Any]]:
    """For each text, the counts in _COUNTED, its "units", and whether it has a "final stop"."""
    units = np.frombuffer("\0".join([*texts, ""]).encode("utf-16-le", "replace"), np.uint16)
    classes, ends = _CLASSES[units], np.flatnonzero(units == 0)
    edges = np.append(-1, ends)
    counts = {"units": np.diff(edges) - 1, "final stop": classes[ends - 1] == _STOP}
    for number, name in enumerate(_COUNTED, 1):
        counts[name] = np.diff(np.flatnonzero(classes == number).searchsorted(edges))
    return counts
