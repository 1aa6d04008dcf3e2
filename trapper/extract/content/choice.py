"""Which blocks are the page's main content."""

import numpy as np

from trapper.extract.content.blocks import Choice, Outline
from trapper.extract.content.features import describe
from trapper.extract.content.hints import CHROME, Hint
from trapper.extract.content.layout import CODE, ROW, Array, Layout, ratio
from trapper.extract.content.model import trained_trees

# Against the page's own best blocks, so that a page with no sure content still gives its likeliest.
_LIKELY = 0.55
_SURE = 0.8
_FURNITURE = CHROME | Hint.COMMENTS
_NEVER_CONTENT = Hint.CONSENT | Hint.RELATED
_NOTE = Hint.SIDEBAR | Hint.FOOTER | Hint.CONSENT | Hint.SHARING
_SHORT_PAGE = 1_500


def main_content(page: Outline, title: str, url: str) -> Choice:
    layout = Layout(page, title, url)
    return choose(layout, trained_trees().likelihood(dict(describe(layout))))


def choose(layout: Layout, likelihood: Array) -> Choice:
    expected = likelihood * layout.length
    standard = ratio((likelihood * expected).sum(), expected.sum())
    likely = (likelihood > _LIKELY * standard**1.5) & (layout.length > 0)
    is_furniture = layout.has(_FURNITURE)
    if not likely.any():  # a page of pictures
        return Choice([], np.flatnonzero(~is_furniture).tolist())
    likely = _without_strays(layout, likely, likelihood)
    text = likely | _gaps(layout, likely, is_furniture)
    if layout.headline is not None and not is_furniture[layout.headline]:
        text[layout.headline] = True
    watched = text | _belonging(layout, text, is_furniture)
    text[_hidden_copies(layout, text)] = False
    return Choice(np.flatnonzero(text).tolist(), np.flatnonzero(watched).tolist())


def _without_strays(layout: Layout, likely: Array, likelihood: Array) -> Array:
    """Leave out banners, teasers and comments, however well they read, unless they are all there is."""
    strays = layout.has(_NEVER_CONTENT) & (likelihood < _SURE)
    if not layout.is_forum:
        strays |= layout.has(Hint.COMMENTS) & (likelihood < _SURE)
    rest: Array = likely & ~strays
    return rest if layout.prose[rest].any() else likely


def _hidden_copies(layout: Layout, text: Array) -> list[int]:
    """Pages hold a text twice, for wide and for narrow screens."""
    is_copy = text & (layout.copies > 1) & (layout.prose > 0)
    is_hidden = layout.has(Hint.HIDDEN) & ~layout.has(Hint.PANEL)
    shown = {layout.texts[index] for index in np.flatnonzero(is_copy & ~is_hidden)}
    spare = []
    for index in np.flatnonzero(is_copy & is_hidden).tolist():
        if layout.texts[index] in shown:
            spare.append(index)
        shown.add(layout.texts[index])
    return spare


def _span(chosen: Array) -> Array:
    """From the first chosen block to the last."""
    span: Array = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
    return span


def _amid(layout: Layout, chosen: Array, share: float, levels: int) -> Array:
    """Whether a box close around each block, short of the whole page, is mostly chosen text."""
    is_full = layout.box_sums(chosen * layout.length) > share * layout.box_sums(layout.length)
    is_full &= layout.end - layout.start < layout.size
    amid: Array = np.logical_or.reduce([is_full[level] for level in layout.levels[:levels]])
    return amid


def _gaps(layout: Layout, likely: Array, is_furniture: Array) -> Array:
    """The short lines, items and headings in the midst of running text."""
    is_extra = is_furniture | layout.has(Hint.BYLINE | Hint.CAPTION | Hint.CONTROL | Hint.HIDDEN)
    gaps = _span(likely) & _amid(layout, likely, 0.9, 2) & (layout.link_share < 0.9)
    gaps[:-1] |= (
        layout.is_heading[:-1] & (layout.link_share[:-1] < 0.5) & likely[1:] & _span(likely)[:-1]
    )
    found: Array = gaps & ~is_extra & (layout.length > 0)
    return found


def _belonging(layout: Layout, text: Array, is_furniture: Array) -> Array:
    """What the main text can do without, but where an edit must not be missed."""
    span = _span(text)
    near = span | _amid(layout, text, 0.6, 3) | (layout.major_hints & Hint.PROSE.value != 0)
    if (text * layout.length).sum() < _SHORT_PAGE:
        # With so little prose, the lists and figures around it are the point of the page.
        near |= layout.major_hints & (Hint.MAIN | Hint.ARTICLE).value != 0
    belonging: Array = near & (~is_furniture | _notes(layout, span))
    return belonging & ~_teasers(layout, text) & ~_widgets(layout)


def _notes(layout: Layout, span: Array) -> Array:
    """Warnings, corrections and cookie tables are marked up like the furniture around a text."""
    is_statement = layout.ends_sentence | (layout.kind == ROW) | (layout.kind == CODE)
    is_statement |= layout.counts["digits"] >= 4  # a date
    has_controls = layout.box_sums(layout.has(Hint.CONTROL))[layout.levels[0]] > 0
    in_article = layout.major_hints & Hint.ARTICLE.value != 0
    within = span & ~layout.has(_FURNITURE & ~_NOTE) & ~has_controls
    below = in_article & ~layout.has(_FURNITURE & ~Hint.FOOTER)
    notes: Array = is_statement & (layout.link_share < 0.5) & (within | below)
    return notes


def _teasers(layout: Layout, text: Array) -> Array:
    """Cards that lead to other pages: a linked heading or picture, and none of the main text."""
    is_link = layout.link_share > 0.5
    leads_away = is_link & (layout.is_heading | layout.has_embed | layout.has(Hint.CARD))
    is_card = (layout.box_sums(leads_away) > 0) & (layout.box_sums(text) == 0)
    teasers: Array = is_card[layout.levels[0]] & ~layout.has(Hint.PANEL)
    return teasers


def _widgets(layout: Layout) -> Array:
    """Buttons, bare counts and authors' portraits."""
    is_button = layout.has(Hint.CONTROL) & ~layout.has(Hint.PANEL) & (layout.length < 20)
    is_count = (layout.length < 7) & (layout.counts["digits"] > 0)
    widgets: Array = layout.has(Hint.BYLINE) & (is_count | (layout.length == 0))
    return widgets | (is_button & (layout.link_share < 0.5))
