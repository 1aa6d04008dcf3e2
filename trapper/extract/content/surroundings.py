"""What the main text can do without, but where an edit must not be missed."""

import numpy as np

from trapper.extract.content.hints import FURNITURE, Hint, label_hint, word_hints
from trapper.extract.content.layout import CODE, ROW, Array, Layout, span_of, where

_NOTE = Hint.SIDEBAR | Hint.FOOTER | Hint.SHARING
# These name a place on the page. The other kinds of furniture name a subject.
_PLACES = Hint.NAVIGATION | Hint.SIDEBAR | Hint.FOOTER | Hint.OVERLAY
_SHORT_PAGE = 1_500
_LONG_BOX = 600  # characters: more than a teaser, an advertisement or a notice has
_MENU_BLOCKS = 10
_CURRENCIES = frozenset("$€£¥₹%")


def _site_gaps(layout: Layout, text: Array) -> Array:
    """Scripts may move part of the text into place from beyond the site's menu or footer."""
    is_site = layout.has(Hint.NAVIGATION | Hint.FOOTER)
    is_site &= ~layout.within(layout.is_article | layout.is_main)
    gap = text.cumsum()
    gaps: Array = (np.bincount(gap, is_site & ~text)[gap] >= _MENU_BLOCKS) & ~text
    return gaps


class Surroundings:
    def __init__(self, layout: Layout, text: Array, is_inner: Array) -> None:
        self._layout, self._text, self._is_inner = layout, text, is_inner
        self._holds_text = layout.box_sums(text) > 0
        self._span = span_of(text) & ~_site_gaps(layout, text)
        first, last = where(text)[[0, -1]]
        home = layout.smallest((layout.start <= first) & (layout.end > last))
        self._at_home = layout.distance_past(home) == 0
        # With no box around the text but the page's own, only its siblings are known to be near.
        self._is_flat = bool((layout.levels[0][text & (layout.prose > 0)] == home).any())
        self._in_story = self._span | layout.within(layout.is_article & layout.is_major)
        if is_inner[home]:
            self._in_story |= self._at_home
        self._leads_away = (layout.link_share > 0.5) & ~layout.links_file
        self._is_furniture = self._furniture()

    def belonging(self, possible: Array) -> Array:
        """`possible` marks the blocks that the trees nearly chose."""
        layout, span = self._layout, self._span
        belonging: Array = self._near() & (~self._is_furniture | self._notes())
        belonging &= ~self._teasers() & ~self._widgets()
        belonging |= self._fellows() | self._rival_prose()
        belonging |= possible & ~self._mentions("©", possible & ~span)
        belonging &= ~layout.page_foot(self._text)
        # A heading after the text, over nothing that belongs, is the title of some other box.
        belonging &= ~layout.is_heading | span | np.append((belonging | self._text)[1:], False)
        return belonging

    def readable(self) -> Array:
        """The sections, tables and closing lines that a reader would look for in the text."""
        layout, text = self._layout, self._text
        is_extra = layout.has(
            Hint.BYLINE | Hint.CAPTION | Hint.CONTROL | Hint.CARD | Hint.CONTENTS | Hint.EXTRA
        )
        is_plain = ~(is_extra | self._is_furniture | self._leads_away) & (layout.length > 0)
        is_own = layout.has(FURNITURE) & ~layout.has(_PLACES & ~Hint.NAVIGATION)
        is_own |= layout.has(Hint.PANEL) | (layout.kind == ROW)
        since_start = np.logical_or.accumulate(text & (layout.prose > 0))
        is_close = layout.amid(text, self._is_inner, 0.6, 2) & self._in_story & since_start
        readable: Array = is_plain & is_close & is_own
        return readable

    def _near(self) -> Array:
        layout, text, is_inner = self._layout, self._text, self._is_inner
        is_story = layout.is_major & (layout.own_hints & (Hint.MAIN | Hint.ARTICLE) != 0)
        holders = layout.is_major & (layout.own_hints & Hint.PROSE != 0)
        if (text * layout.length).sum() < _SHORT_PAGE:
            # With so little prose, the lists and figures around it are the point of the page.
            holders |= is_story
        close = self._span | layout.amid(text, is_inner, 0.6, 3) | layout.within(holders & is_inner)
        # Further off, links are most likely the site's own, but plain words are the page's.
        far = layout.within(is_inner & (is_story | layout.filled_with(text, 0.6)))
        if self._is_flat:
            far |= self._at_home & ~self._mentions("©", self._at_home & ~far & ~close)
        is_plain = ~self._leads_away & ~layout.filled_with(self._leads_away, 0.2)[layout.levels[0]]
        is_beside_text = self._holds_text[layout.levels[0]]
        is_plain = (is_plain & (layout.length > 0)) | (is_beside_text & ~self._leads_away)
        near: Array = close | (far & is_plain)
        return near

    def _mentions(self, sign: str, blocks: Array) -> Array:
        found = blocks.copy()
        found[blocks] = [sign in self._layout.texts[at] for at in where(blocks).tolist()]
        return found

    def _furniture(self) -> Array:
        """In the story, a box with no buttons that leads nowhere is only named like furniture."""
        layout = self._layout
        named = layout.own_hints * ~layout.is_major & FURNITURE
        named[layout.filled_with(self._text, 0.5)] = 0
        if layout.is_forum:
            named &= ~Hint.COMMENTS
        is_control = layout.has(Hint.CONTROL) & ~layout.has(Hint.PANEL)
        length = layout.box_length
        # A long section may well end in a link or hold a button.
        is_quiet = layout.box_sums(self._leads_away | is_control) <= length // _LONG_BOX
        is_quiet &= layout.box_sums(layout.linked * ~layout.links_file) < 0.3 * length
        is_quiet &= named & Hint.COMMENTS == 0
        for box in where((named != 0) & is_quiet & self._in_story[layout.start]).tolist():
            if not layout.boxes[box].has_field and self._is_part_of_story(box, length[box]):
                named[box] = 0
        furniture: Array = layout.within(named != 0) | (layout.label_hints != 0)
        return furniture

    def _is_part_of_story(self, box: int, length: float) -> bool:
        layout = self._layout
        start, end, hints = layout.start[box], layout.end[box], int(layout.own_hints[box])
        opening, subject = layout.texts[start], hints & (FURNITURE & ~_PLACES)
        if label_hint(opening) or "©" in opening:
            return False
        if hints & Hint.CONSENT and hints & (Hint.EXTRA | Hint.OVERLAY):  # "cookie-banner"
            return False
        if not subject or (layout.kind[start:end] == ROW).any():
            return True
        if subject == Hint.RELATED and layout.links_file[start:end].any():
            return True
        if layout.is_heading[start] and end - start > 1:
            has_no_link = not layout.linked[start:end].any() and not subject & Hint.ADVERT
            if has_no_link or word_hints(opening) & subject:
                return True
        return length > _LONG_BOX or (subject == Hint.CONSENT and bool(self._span[start]))

    def _notes(self) -> Array:
        """Warnings and corrections may share a box with the furniture around a text."""
        layout = self._layout
        is_row = layout.kind == ROW
        has_date = layout.counts["digits"] >= 4
        is_statement = layout.ends_sentence | has_date | is_row | (layout.kind == CODE)
        has_controls = layout.box_sums(layout.has(Hint.CONTROL))[layout.levels[0]] > 0
        among = (self._span | is_row) & ~layout.has(FURNITURE & ~_NOTE) & ~has_controls
        among |= is_row & ~layout.has(FURNITURE & ~Hint.CONSENT) & ~has_controls
        in_article = layout.within(layout.is_article & layout.is_major)
        below = in_article & ~layout.has(FURNITURE & ~Hint.FOOTER)
        notes: Array = is_statement & (layout.link_share < 0.5) & (among | below)
        return notes

    def _teasers(self) -> Array:
        """Cards that lead to other pages: a linked heading or picture, and no main text."""
        layout, leads_away = self._layout, self._leads_away
        is_title = leads_away & (layout.is_heading | layout.has_embed | layout.has(Hint.CARD))
        titles = layout.box_sums(is_title)
        is_card = titles > 0
        # Beyond the story, any link with a few words under it will do.
        is_card |= (leads_away & ~self._in_story)[layout.start] & ~leads_away[layout.end - 1]
        is_card &= ~self._holds_text
        is_card &= layout.box_prose < _LONG_BOX * np.maximum(titles, 1)
        teasers: Array = is_card[layout.levels[0]] & ~layout.has(Hint.PANEL)
        listed = teasers & self._in_story & ~self._is_furniture
        if layout.length[listed].sum() > max(layout.length[self._text].sum() / 2, _LONG_BOX):
            teasers &= ~listed  # the page is a list of them
        return teasers

    def _fellows(self) -> Array:
        """The other items of a list of cards or posts that the main text has a good part of."""
        layout, text = self._layout, self._text
        is_common = layout.path_sums(text) >= np.maximum(
            0.3 * layout.path_sums(layout.length > 0), 3
        )
        is_apart = self._is_furniture & (layout.path_sums(text & self._is_furniture) < 3)
        is_open = self._in_story & ~is_apart & (layout.label_hints == 0)
        fellows: Array = is_common & is_open & ~layout.has(Hint.ADVERT | Hint.CONSENT)
        return fellows

    def _rival_prose(self) -> Array:
        """A second run of paragraphs, about as long as the main text, may be the true one."""
        layout = self._layout
        is_aside = layout.has(FURNITURE & ~(Hint.SIDEBAR | Hint.NAVIGATION) | Hint.BYLINE)
        prose = layout.prose * ~(is_aside | self._text)
        enough = min(max(layout.prose[self._text].sum() / 2, _SHORT_PAGE), 2 * _SHORT_PAGE)
        is_rival = layout.path_sums(prose) > enough
        is_running = layout.box_sums(prose * is_rival) > _LONG_BOX
        is_running &= ~layout.filled_with(self._leads_away, 0.1) & ~self._holds_text
        rivals: Array = is_running[layout.levels[0]] & ~is_aside
        return rivals

    def _widgets(self) -> Array:
        """Buttons, bare counts and authors' portraits."""
        layout = self._layout
        is_small = layout.box_length < 100
        is_button = layout.within(is_small & (layout.own_hints & Hint.CONTROL != 0))
        is_button &= ~layout.has(Hint.PANEL) & (layout.length < 20)
        is_button &= (layout.link_share < 0.5) & ~layout.is_heading & (layout.kind != ROW)
        for index in where(is_button & (layout.counts["digits"] > 0)).tolist():
            is_button[index] = _CURRENCIES.isdisjoint(layout.texts[index])
        digits = layout.counts["digits"]
        is_count = (layout.length < 7) & (digits > 0) & (layout.length - digits < 3)
        widgets: Array = is_button | (layout.has(Hint.BYLINE) & (is_count | (layout.length == 0)))
        return widgets
