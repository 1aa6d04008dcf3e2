"""The words of a page in the order they are drawn, with their places on the upright page."""

import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

BROKEN_WORD = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"\S+")
# TeX's bitmap fonts name no letters, and keep their ligatures at these codes.
_TEX_LIGATURE = re.compile("[\x1b-\x1f](?:(?=[a-zà-ÿ])|(?<=[a-zà-ÿ].))")
_TEX_LIGATURES = str.maketrans("\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ")
_ACCENTS = {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"} | {
    accent: unicodedata.normalize("NFKD", accent)[1] for accent in "´˜¯˘˙¨˚˝¸"
}
_ACCENT_FIRST = re.compile(f"[{''.join(_ACCENTS)}][A-Za-zı]")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Box = tuple[float, float, float, float]  # left, top, right, bottom; top is less than bottom
Word = tuple[str, Box]


def page_text(textpage: pypdfium2.PdfTextPage) -> str:
    """The page's characters, each at the index that PDFium knows it by."""
    text: str = textpage.get_text_range()
    count = textpage.count_chars()
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    text = _TEX_LIGATURE.sub(lambda found: found[0].translate(_TEX_LIGATURES), text)
    return text.replace("\x02", BROKEN_WORD)


def read_words(textpage: pypdfium2.PdfTextPage, text: str) -> dict[int, list[list[Word]]]:
    """Lines of words, by how many quarter turns clockwise they lie at. The usual way is first."""
    page = _Letters(textpage, text)
    spans = [line.span() for line in _LINE.finditer(text) if not line[0].isspace()]
    turns = [page.turn(*span) for span in spans]
    sizes: Counter[int] = Counter()
    for (start, end), turn in zip(spans, turns, strict=True):
        if turn is not None:
            sizes[turn] += end - start
    usual = max(sizes, key=sizes.__getitem__, default=0)
    groups: dict[int, list[list[Word]]] = {usual: []} if spans else {}
    for span, found in zip(spans, turns, strict=True):
        turn = usual if found is None else found
        groups.setdefault(turn, []).append(page.words(*span, turn))
    return groups


class _Letters:
    """Asking where a letter is costs more than all the rest, so a word's two ends mostly do."""

    def __init__(self, textpage: pypdfium2.PdfTextPage, text: str) -> None:
        self._handle = textpage.raw
        self._rect = raw.FS_RECTF()
        self._text = _ACCENT_FIRST.sub(self._accented, text)

    def _accented(self, found: re.Match[str]) -> str:
        """TeX draws an accent and then its letter, in one place. The length must not change."""
        accent, letter = self.box(found.start(), 0), self.box(found.start() + 1, 0)
        if not letter[0] < (accent[0] + accent[2]) / 2 < letter[2]:
            return found[0]
        return found[0][1].replace("ı", "i") + _ACCENTS[found[0][0]]

    def box(self, index: int, turn: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        left, top, right, bottom = rect.left, -rect.top, rect.right, -rect.bottom
        while turn:
            left, top, right, bottom, turn = top, -right, bottom, -left, turn - 1
        return left, top, right, bottom

    def turn(self, start: int, end: int) -> int | None:
        """Which way a line runs, going by its longest word. Vertical Japanese is one turn."""
        word = max(self._text[start:end].split(), key=len)
        if len(word) < 3:
            return None
        index = self._text.index(word, start)
        if RIGHT_TO_LEFT.search(word):
            return int(raw.FPDFText_GetCharAngle(self._handle, index) / 1.5708 + 0.5) % 4
        first, last = self.box(index, 0), self.box(index + len(word) - 1, 0)
        across, down = last[0] - first[0], last[3] - first[3]
        if abs(down) > abs(across):
            # The parts of a fraction or a tall bracket also lie one under another.
            is_turned = abs(down) > 4 * abs(across) and sum(map(str.isalnum, word)) >= 3
            return (1 if down > 0 else 3) if is_turned else None
        if across > 0:
            return 0
        return 2 if across and word.isalpha() else None

    def words(self, start: int, end: int, turn: int) -> list[Word]:
        words: list[Word] = []
        leftward = RIGHT_TO_LEFT.search(self._text, start, end)
        for found in _WORD.finditer(self._text, start, end):
            word, index, size = found[0], found.start(), len(found[0])
            first = self.box(index, turn)
            last = self.box(index + size - 1, turn) if size > 1 else first
            height = first[3] - first[1]
            if (
                first[0] <= last[0] <= first[0] + height * (0.6 * size - 0.1)
                and abs(last[3] - first[3]) <= height / 4
                and not leftward
            ):
                words.append((word, (first[0], first[1], last[2], first[3])))
            else:
                words += self._spell_out(word, index, turn)
        return _logical_order(words) if leftward else words

    def _spell_out(self, word: str, index: int, turn: int) -> list[Word]:
        """Look at each letter of an odd word: it may be two cells, or a figure and a note mark."""
        parts: list[list[Word]] = []
        for offset, letter in enumerate(word):
            left, top, right, bottom = box = self.box(index + offset, turn)
            if not parts or _far_apart(parts[-1][-1][1], box):
                parts.append([])
            elif parts[-1][-1][0].isdigit():
                base = parts[-1][0][1]
                if bottom < base[3] - (base[3] - base[1]) / 4:
                    letter = letter.translate(RAISED)
            parts[-1].append((letter, (left, top, right, bottom)))
        return [_joined(letters) for letters in parts]


def _far_apart(one: Box, other: Box) -> bool:
    gap = max(other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3])
    height = min(one[3] - one[1], other[3] - other[1])
    return height > 0 and gap > max(one[3] - one[1], other[3] - other[1]) * 0.6


def _joined(letters: list[Word]) -> Word:
    """One word. PDFium leaves some words of Arabic as drawn, last letter first."""
    text = ""
    for leftward, group in groupby(letters, key=lambda each: bool(RIGHT_TO_LEFT.match(each[0]))):
        run = list(group)
        backwards = leftward and run[0][1][0] < run[-1][1][0] and run[0][1][2] < run[-1][1][2]
        glyphs = groupby(run[:: -1 if backwards else 1], key=lambda each: each[1])
        spelled = ["".join(letter for letter, _ in glyph) for _, glyph in glyphs]
        text += "".join(map(_ligature, spelled) if leftward else spelled)
    boxes = [box for _, box in letters]
    _, top, _, bottom = max(boxes, key=lambda box: box[3] - box[1])
    return text, (min(box[0] for box in boxes), top, max(box[2] for box in boxes), bottom)


def _ligature(letters: str) -> str:
    """PDFium turns round the letters that one glyph stands for, unless Unicode has the glyph."""
    is_turned = sum(map(str.isalpha, letters)) > 1 and letters not in _arabic_ligatures()
    return letters[::-1] if is_turned else letters


@cache
def _arabic_ligatures() -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB50, 0xFEFD))


def _logical_order(words: list[Word]) -> list[Word]:
    """A line with right-to-left words in it, in the order it is read."""
    if any(box[1] > words[0][1][3] or box[3] < words[0][1][1] for _, box in words):
        return words  # more than one line
    seen = sorted(words, key=lambda word: word[1][0])
    runs: list[tuple[str, list[Word]]] = []
    for word in seen:
        way = "rtl" if RIGHT_TO_LEFT.search(word[0]) else "ltr" if _has_letter(word[0]) else ""
        if runs and (way == runs[-1][0] or not way):  # figures go with the words on their left
            runs[-1][1].append(word)
        else:
            runs.append((way, [word]))
    sizes = Counter[str]()
    for way, run in runs:
        sizes[way] += len(run)
    leftward = sizes["rtl"] >= sizes["ltr"]
    ordered = []
    for way, run in runs[:: -1 if leftward else 1]:
        ordered += run[::-1] if way == "rtl" or (leftward and not way) else run
    return ordered


def _has_letter(word: str) -> bool:
    return any(map(str.isalpha, word))
