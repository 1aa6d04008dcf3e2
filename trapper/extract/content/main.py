"""Which blocks are the page's main content."""

from itertools import accumulate

from trapper.extract.content.blocks import Outline
from trapper.extract.content.hints import Hint, hints

_CHROME = (
    Hint.NAVIGATION | Hint.FOOTER | Hint.SIDEBAR | Hint.RELATED | Hint.SHARING | Hint.COMMENTS
    | Hint.PROMOTION | Hint.OVERLAY | Hint.CONSENT
).value  # fmt: skip


def main_content(page: Outline) -> list[int]:
    prose = [sum(len(run.text.strip()) for run in b.runs if run.href is None) for b in page.blocks]
    total = list(accumulate(prose, initial=0))
    dropped = [False] * len(page.boxes)
    for index, box in enumerate(page.boxes):
        is_minor = total[box.end] - total[box.start] < total[-1] / 2
        dropped[index] = dropped[box.parent] or (is_minor and bool(hints(box) & _CHROME))
    left = (0 if dropped[b.box] else n for b, n in zip(page.blocks, prose, strict=True))
    total = list(accumulate(left, initial=0))
    best = page.boxes[0]
    for box in page.boxes:
        if box.end - box.start > 2 and total[box.end] - total[box.start] > 0.85 * total[-1]:
            best = box
    return [i for i in range(best.start, best.end) if not dropped[page.blocks[i].box]]
