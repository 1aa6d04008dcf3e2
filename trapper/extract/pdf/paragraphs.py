"""Join lines into paragraphs, so that an edit shows in a diff as one changed line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median_low

from trapper.extract.pdf.lines import Line, reads_leftward
from trapper.extract.pdf.words import BROKEN_WORD

_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LIST_MARK = re.compile(
    r"[•◦▪■●○‣∙·*\ue000-\uf8ff]|[-–]\s|\[\d+\]\s|\(?(?:\d{1,2}|[a-z])[.)]\s"
    r"|（?[\d一二三四五六七八九十]{1,2}[、）]"
)
_SENTENCE_END = re.compile(r"[.!?:;。！？：][\"”’')\]]?\Z")
_SHAPED_LETTERS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")
# What PDFium gives for a glyph whose font does not say which character it is.
UNNAMED_GLYPH = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_UNSEEN = re.compile("[\r\xad\ufeff\uffff]")
_COMPOUND = re.compile(r"\b(\w++)-(?=(\w+))")
_BREAK = re.compile(rf"\b(\w++){BROKEN_WORD}(?=(\w+))")
_LAST_HYPHEN = re.compile(r"(?<=\w)-\Z")
_NEARBY = 3  # lines on each side that show where the margin is
_FULL_LINE = 14  # the least width of wrapped text, in line heights


def paragraphs(lines: list[Line]) -> str:
    """The text, with a line for each paragraph or row and a blank line between blocks."""
    blocks = list(_blocks(lines))
    parts = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before:
            runs_on = _runs_on(before[-1], block[0])
            parts.append(_joint(before[-1].text, block[0].text) if runs_on else "\n\n")
        leftward = reads_leftward(line.text for line in block)
        parts.append(block[0].text)
        for index, (above, line) in enumerate(pairwise(block)):
            nearby = block[max(0, index - _NEARBY) : index + 1 + _NEARBY]
            wraps = _wraps(above, line, nearby, leftward)
            parts += [_joint(above.text, line.text) if wraps else "\n", line.text]
    return "".join(parts)


def join_lines(lines: Iterable[str]) -> str:
    """Lines that are known to be one paragraph, from a reader that marks no broken words."""
    marked = [_LAST_HYPHEN.sub(BROKEN_WORD, line) for line in map(str.strip, lines) if line]
    rest = (_joint(above, line) + line for above, line in pairwise(marked))
    return "".join([*marked[:1], *rest])


def clean(text: str) -> str:
    """A whole document's text with its broken words mended and its ligatures spelled out."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _SHAPED_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = unicodedata.normalize("NFC", UNNAMED_GLYPH.sub("\ufffd", _UNSEEN.sub("", text)))
    if BROKEN_WORD not in text:
        return text
    compounds = set(_COMPOUND.findall(text.lower()))

    def mend(found: re.Match[str]) -> str:
        head, tail = found.groups()
        is_compound = (
            (head.lower(), tail.lower()) in compounds
            or head[-1].isdigit()
            or tail[0].isdigit()
            or tail[0].isupper() != head[-1].isupper()
        )
        return head + "-" if is_compound else head

    return _BREAK.sub(mend, text).replace(BROKEN_WORD, "-")


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Stretches of lines of one size, one under another at the page's usual spacing."""
    steps = [(b.bottom - a.bottom) / b.height for a, b in pairwise(lines) if b.height > 0]
    usual = min(median_low([step for step in steps if step > 0.5] or [1]), 2.6)
    block = lines[:1]
    for above, line in pairwise(lines):
        # A Chinese line's height changes with the font of the figures in it.
        leeway = 0.45 if _UNSPACED.match(line.text) and _spans(above, line) else 0.25
        if (
            0 < line.bottom - above.bottom <= line.height * max(usual * 1.25, 1.3)
            and abs(line.height - above.height) < line.height * leeway
            and line.left < above.right
            and above.left < line.right
        ):
            block.append(line)
        else:
            yield block
            block = [line]
    yield block


def _spans(above: Line, line: Line) -> bool:
    """Whether `above` is as wide as `line`, but for a paragraph's indent."""
    return (
        abs(above.left - line.left) < line.height * 2.5 and above.right > line.right - line.height
    )


def _wraps(above: Line, line: Line, nearby: list[Line], leftward: bool) -> bool:
    """Whether `line` began only because `above` was full."""
    text = line.text
    if above.text.endswith(BROKEN_WORD):
        return True
    widest_space = 4 if text[0].islower() else 1.5
    if _is_row(above, widest_space) or _is_row(line, widest_space):
        return False
    width = above.right - above.left
    if width < above.height * (8 if text[0].islower() else _FULL_LINE) or _LIST_MARK.match(text):
        return False
    if leftward:
        room = above.left - min(other.left for other in nearby)
        indent = above.right - line.right
    else:
        room = max(other.right for other in nearby) - above.right
        indent = line.left - above.left
    if _SENTENCE_END.search(above.text[-2:]) and abs(indent) > line.height * 0.6:
        hangs = indent > 0 and _LIST_MARK.match(above.text)
        if not hangs and (indent > 0 or room > line.height):
            return False
    first_word = 2 if _UNSPACED.match(text) else len(text.partition(" ")[0]) + 2
    needed = (line.right - line.left) * first_word / len(text)
    return room < needed * 1.2 + (width * 0.2 if text[0].islower() else 0)


def _is_row(line: Line, widest_space: float = 1.5) -> bool:
    """Whether a line has gaps too wide for justified text, the one after a list's mark aside."""
    cells = line.cells[1:] if _LIST_MARK.match(line.text) else line.cells
    return any(
        max(other.left - one.right, one.left - other.right) > line.height * widest_space
        for one, other in pairwise(cells)
    )


def _runs_on(last: Line, first: Line) -> bool:
    """Whether a sentence goes on from the end of one block, as it does into the next column."""
    if not first.text[0].islower() or _is_row(last) or _is_row(first):
        return False
    if last.text.endswith(BROKEN_WORD):
        return True
    is_full = last.right - last.left > last.height * _FULL_LINE
    ends = _SENTENCE_END.search(last.text[-2:]) or _LIST_MARK.match(first.text)
    return is_full and not ends and abs(last.height - first.height) < first.height * 0.25


def _joint(before: str, after: str) -> str:
    if before.endswith((BROKEN_WORD, "\xad")) or (before[-1] in "-–—" and before[-2:-1].isalnum()):
        return ""
    return "" if _UNSPACED.match(before[-1]) and _UNSPACED.match(after) else " "
