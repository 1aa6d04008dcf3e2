"""Which blocks are the page's main content."""

from trapper.extract.content.blocks import Choice, Outline
from trapper.extract.content.features import describe
from trapper.extract.content.hints import FURNITURE, Hint
from trapper.extract.content.layout import Array, Layout, ratio, span_of, where
from trapper.extract.content.model import trained_trees
from trapper.extract.content.surroundings import Surroundings

_LIKELY = 0.58
_POSSIBLE = 0.35
_SURE = 0.8
_ROTATING = FURNITURE & ~(Hint.NAVIGATION | Hint.SIDEBAR | Hint.OVERLAY)
_ADVERT_LENGTH = 600
_NOTICE_LENGTH = 100


def main_content(page: Outline, title: str, url: str) -> Choice:
    layout = Layout(page, title, url)
    return choose(layout, trained_trees().likelihood(describe(layout)))


def choose(layout: Layout, likelihood: Array) -> Choice:
    # The bar drops with the page's own best, so a page with no sure content gives its likeliest.
    expected = likelihood * layout.length
    best = ratio((likelihood * expected).sum(), expected.sum())
    likely = (likelihood > _LIKELY * best**1.5) & (layout.length > 0)
    is_furniture = layout.has(FURNITURE)
    if not likely.any():  # a page of pictures
        return Choice([], where(~is_furniture).tolist())
    likely = _without_strays(layout, likely, likelihood)
    is_inner = _inner_boxes(layout, likely)
    text = likely | _gaps(layout, likely, is_inner)
    if layout.headline is not None and not is_furniture[layout.headline]:
        text[layout.headline] = True
    around = Surroundings(layout, text, is_inner)
    possible = (likelihood > _POSSIBLE * best**1.5) & (layout.length > 0) & ~layout.has(_ROTATING)
    watched = text | around.belonging(possible)
    text = text | (watched & around.readable())
    text[_hidden_copies(layout, text)] = False
    return Choice(where(text).tolist(), where(watched).tolist())


def _without_strays(layout: Layout, likely: Array, likelihood: Array) -> Array:
    """Leave out banners, teasers and comments, however well they read, unless they are all."""
    doubted = Hint.CONSENT | Hint.RELATED
    strays = layout.has(doubted if layout.is_forum else doubted | Hint.COMMENTS)
    strays |= layout.page_foot(likely)
    strays &= (likelihood < _SURE) | (layout.link_share > 0.5)
    is_advert = layout.has(Hint.ADVERT)
    strays |= is_advert & (layout.path_sums(is_advert * layout.length) < _ADVERT_LENGTH)
    last = where(likely)[-1]
    strays[last] |= "©" in layout.texts[last] and layout.length[last] < _NOTICE_LENGTH
    rest: Array = likely & ~strays
    if not layout.prose[rest].any():
        rest = likely & ~(strays & layout.has(Hint.CONSENT))
    return rest if rest.any() else likely


def _inner_boxes(layout: Layout, likely: Array) -> Array:
    """The boxes that hold neither the whole page, nor the site's menu, nor its footer."""
    is_page = ~layout.has(Hint.CONSENT | Hint.OVERLAY)
    is_inner: Array = layout.box_sums(is_page) < is_page.sum()
    chosen = where(likely)
    menu = where(layout.has(Hint.NAVIGATION)[: min(chosen[0], layout.headline or 0)])
    footer = where(layout.has(Hint.FOOTER) & (layout.places > chosen[-1]))
    for place in (*menu[:1], *footer[-1:]):
        is_inner &= (layout.start > place) | (layout.end <= place)
    is_inner |= layout.is_article
    return is_inner


def _gaps(layout: Layout, likely: Array, is_inner: Array) -> Array:
    """The short lines, items and headings in the midst of running text."""
    gaps = layout.amid(likely, is_inner, 0.9, 2) & (layout.link_share < 0.9)
    gaps[:-1] |= (layout.is_heading & (layout.link_share < 0.5))[:-1] & likely[1:]
    is_extra = layout.has(FURNITURE | Hint.BYLINE | Hint.CAPTION | Hint.CONTROL | Hint.HIDDEN)
    found: Array = gaps & span_of(likely) & ~is_extra & (layout.length > 0)
    return found


def _hidden_copies(layout: Layout, text: Array) -> list[int]:
    """Pages hold a text twice, for wide and for narrow screens."""
    is_copy = text & (layout.copies > 1) & (layout.prose > 0)
    is_hidden = layout.has(Hint.HIDDEN) & ~layout.has(Hint.PANEL)
    shown = {layout.texts[index] for index in where(is_copy & ~is_hidden)}
    spare = []
    for index in where(is_copy & is_hidden).tolist():
        if layout.texts[index] in shown:
            spare.append(index)
        shown.add(layout.texts[index])
    return spare
