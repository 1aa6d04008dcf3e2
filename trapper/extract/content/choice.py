"""Which blocks are the page's main content."""

import numpy as np

from trapper.extract.content.blocks import Choice, Outline
from trapper.extract.content.features import describe
from trapper.extract.content.hints import CHROME, Hint
from trapper.extract.content.layout import CODE, ROW, Array, Layout, ratio
from trapper.extract.content.model import trained_trees

_LIKELY = 0.55
_SURE = 0.8
_FURNITURE = CHROME | Hint.COMMENTS
_NOTE = Hint.SIDEBAR | Hint.FOOTER | Hint.CONSENT | Hint.SHARING
_ADVERT_LENGTH = 600
_SHORT_PAGE = 1_500


def main_content(page: Outline, title: str, url: str) -> Choice:
    layout = Layout(page, title, url)
    return choose(layout, trained_trees().likelihood(describe(layout)))


def choose(layout: Layout, likelihood: Array) -> Choice:
    # The bar drops with the page's own best, so a page with no sure content gives its likeliest.
    expected = likelihood * layout.length
    best = ratio((likelihood * expected).sum(), expected.sum())
    likely = (likelihood > _LIKELY * best**1.5) & (layout.length > 0)
    is_furniture = layout.has(_FURNITURE)
    if not likely.any():  # a page of pictures
        return Choice([], np.flatnonzero(~is_furniture).tolist())
    likely = _without_strays(layout, likely, likelihood)
    is_inner = _inner_boxes(layout, likely)
    text = likely | _gaps(layout, likely, is_inner)
    if layout.headline is not None and not is_furniture[layout.headline]:
        text[layout.headline] = True
    watched = text | _belonging(layout, text, is_inner)
    text[_hidden_copies(layout, text)] = False
    return Choice(np.flatnonzero(text).tolist(), np.flatnonzero(watched).tolist())


def _without_strays(layout: Layout, likely: Array, likelihood: Array) -> Array:
    """Leave out banners, teasers and comments, however well they read, unless they are all."""
    doubted = Hint.CONSENT | Hint.RELATED
    strays = layout.has(doubted if layout.is_forum else doubted | Hint.COMMENTS)
    strays &= (likelihood < _SURE) | (layout.link_share > 0.5)
    is_advert = layout.has(Hint.ADVERT)
    strays |= is_advert & (layout.path_sums(is_advert * layout.length) < _ADVERT_LENGTH)
    rest: Array = likely & ~strays
    if not layout.prose[rest].any():
        rest = likely & ~(strays & layout.has(Hint.CONSENT))
    return rest if rest.any() else likely


def _inner_boxes(layout: Layout, likely: Array) -> Array:
    """The boxes that hold neither the whole page, nor the site's menu, nor its footer."""
    is_page = ~layout.has(Hint.CONSENT | Hint.OVERLAY)
    is_inner: Array = layout.box_sums(is_page) < is_page.sum()
    chosen = np.flatnonzero(likely)
    menu = np.flatnonzero(layout.has(Hint.NAVIGATION)[: min(chosen[0], layout.headline or 0)])
    footer = np.flatnonzero(layout.has(Hint.FOOTER) & (layout.places > chosen[-1]))
    for place in (*menu[:1], *footer[-1:]):
        is_inner &= (layout.start > place) | (layout.end <= place)
    is_inner |= layout.is_article
    return is_inner


def _span(chosen: Array) -> Array:
    """From the first chosen block to the last."""
    span: Array = np.logical_or.accumulate(chosen) & np.logical_or.accumulate(chosen[::-1])[::-1]
    return span


def _amid(layout: Layout, chosen: Array, boxes: Array, share: float, levels: int) -> Array:
    """Whether one of `boxes` is close around each block, and is mostly chosen text."""
    is_full = layout.box_sums(chosen * layout.length) > share * layout.box_sums(layout.length)
    is_full &= boxes
    amid: Array = np.logical_or.reduce([is_full[level] for level in layout.levels[:levels]])
    return amid


def _gaps(layout: Layout, likely: Array, is_inner: Array) -> Array:
    """The short lines, items and headings in the midst of running text."""
    gaps = _amid(layout, likely, is_inner, 0.9, 2) & (layout.link_share < 0.9)
    gaps[:-1] |= (layout.is_heading & (layout.link_share < 0.5))[:-1] & likely[1:]
    is_extra = layout.has(_FURNITURE | Hint.BYLINE | Hint.CAPTION | Hint.CONTROL | Hint.HIDDEN)
    found: Array = gaps & _span(likely) & ~is_extra & (layout.length > 0)
    return found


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


def _belonging(layout: Layout, text: Array, is_inner: Array) -> Array:
    """What the main text can do without, but where an edit must not be missed."""
    holder = Hint.PROSE
    if (text * layout.length).sum() < _SHORT_PAGE:
        # With so little prose, the lists and figures around it are the point of the page.
        holder |= Hint.MAIN | Hint.ARTICLE
    holders = is_inner & layout.is_major & (layout.own_hints & holder.value != 0)
    span = _span(text)
    near = span | _amid(layout, text, is_inner, 0.6, 3) | layout.within(holders)
    belonging: Array = near & (~layout.has(_FURNITURE) | _notes(layout, span))
    belonging &= ~_teasers(layout, text) & ~_widgets(layout)
    # A heading after the text, over nothing that belongs, is the title of some other box.
    belonging &= ~layout.is_heading | span | np.append((belonging | text)[1:], False)
    return belonging


def _notes(layout: Layout, span: Array) -> Array:
    """Warnings, corrections and cookie tables are marked up like the furniture around a text."""
    is_row = layout.kind == ROW
    has_date = layout.counts["digits"] >= 4
    is_statement = layout.ends_sentence | has_date | is_row | (layout.kind == CODE)
    has_controls = layout.box_sums(layout.has(Hint.CONTROL))[layout.levels[0]] > 0
    among = (span | is_row) & ~layout.has(_FURNITURE & ~_NOTE) & ~has_controls
    in_article = layout.within(layout.is_article & layout.is_major)
    below = in_article & ~layout.has(_FURNITURE & ~Hint.FOOTER)
    notes: Array = is_statement & (layout.link_share < 0.5) & (among | below)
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
    in_byline = layout.has(Hint.BYLINE) & (is_count | (layout.length == 0))
    widgets: Array = in_byline | (is_button & (layout.link_share < 0.5))
    return widgets
