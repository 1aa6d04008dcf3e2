"""Text folded for search: words in lower case and without accents, parted by spaces.

Each character folds on its own, whatever stands beside it, so a place in the folded text can be
traced back to the original. In scripts that put no spaces between words, each character is a word.
"""

import re
import unicodedata

SIGNS = "+#%$"  # words of their own, so that C++ is not C

_BEYOND_ASCII = re.compile(r"[^\0-\x7f][^A-Za-z]*")
_ASCII = bytes(
    ord(chr(code).lower()) if chr(code).isalnum() or chr(code) in SIGNS else 32
    for code in range(128)
) + bytes(range(128, 256))
# Accents; Hebrew and Arabic vowel points and the tatweel; variation selectors.
_IGNORED = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]"
)
# Thai, Lao, Tibetan, Myanmar, Khmer, Han, kana, Yi, and Hangul, whose endings join the word.
_UNSPACED = (
    (0x0E00, 0x109F),
    (0x1100, 0x11FF),
    (0x1780, 0x17FF),
    (0x2E80, 0xA4CF),
    (0xAC00, 0xD7FF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_PLAIN = str.maketrans("ıøłđ", "iold")


def _fold_character(character: str) -> str:
    if character.isascii():
        return character
    category = unicodedata.category(character)
    if category == "Cf" and character != "\u200b":  # soft hyphens, joiners, direction marks
        return ""
    if category in ("So", "Sc") or character in "§¶":
        return f" {character} "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", character).casefold())
    folded = ""
    for part in unicodedata.normalize("NFC", re.sub(_IGNORED, "", parts)).translate(_PLAIN):
        if unicodedata.category(part)[0] not in "LMN" and part not in SIGNS:
            folded += " "
        elif any(first <= ord(part) <= last for first, last in _UNSPACED):
            folded += f" {part} "
        else:
            folded += part
    return folded


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = self[code] = _fold_character(chr(code))
        return folded


_FOLDS = _Folds()


def fold(text: str) -> bytes:
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDS), text)
    for sign in SIGNS:
        text = text.replace(sign, f" {sign} ")
    return text.encode().translate(_ASCII)
