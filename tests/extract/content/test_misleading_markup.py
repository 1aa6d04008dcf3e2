"""Content that is marked up like furniture, and furniture that is marked up like content."""

import pytest

from tests.support.articles import CLOSING, OPENING, page, read
from trapper.extract.content.hints import Hint, word_hints

WORDS = ("eight", "eleven")
TITLES = ("Ferry timetable for spring", "Road closures on the quay this week")
TOKENS = ("a1b2c3d4" * 4, "9f8e7d6c" * 4)
RULE = "<p>The board keeps each report for {} years, and shows it to anyone who asks.</p>"


def nested(markup):
    """As a page builder wraps it: each box has a second block, so each is a level of its own."""
    return "<div><p>Part</p>" * 4 + markup + "</div>" * 4


EDITS = {
    "class cookies": (
        "end", "<section class=cookies><h2>Cookies</h2><ul><li>{} trackers</ul></section>",
    ),
    "class sharing": (
        "middle", "<div class=data-sharing><h2>Sharing</h2><ul><li>{} firms</ul></div>",
    ),
    "class advertising": (
        "end", f"<section class=advertising><h2>Advertising</h2>{RULE}</section>",
    ),
    "class subscription": ("end", f"<div class=subscription-terms><h2>Renewal</h2>{RULE}</div>"),
    "class recent": (
        "end", "<div class=recent-changes><h2>Changes</h2><ul><li>Now {} days</ul></div>",
    ),
    "class next": (
        "end", "<div class=next-steps><h2>Next steps</h2><ul><li>Wait {} days</ul></div>",
    ),
    "heading's class": ("middle", "<h2 class=anchorHideOnScrollNavbar>The {} duties</h2>"),
    "heading's own anchor": ("end", "<div><h2><a href=#fees>Fees</a></h2><p>Fee: {}</p></div>"),
    "generated class": ("middle", "<div class=builder-526a6d67><ul><li>Lead<li>{}</ul></div>"),
    "generated id": ("middle", "<div id=node-4ad-77><ul><li>Lead<li>{}</ul></div>"),
    "term's id": ("middle", "<dl><dt id=option-sort-keys>--{}<dd>Sorts them.</dl>"),
    "dropdown question": (
        "end", "<div class='faq-item w-dropdown'><div>Why {}?</div><p>Law.</p></div>",
    ),
    "fact box": ("middle", "<aside><h3>Key facts</h3><ul><li>{} wells<li>Two dams</ul></aside>"),
    "last note": ("end", "<aside class=note><p>Reply within {} days.</p></aside>"),
    "footnotes in an aside": (
        "end", "<aside class=footnotes><ol><li>Report {}, page 4</ol></aside>",
    ),
    "footnotes in a footer": (
        "end", "<footer class=footnotes><ol><li>Report {}, p 4</ol></footer>",
    ),
    "footnotes below": ("below", "<section role=doc-endnotes><ol><li>Report {}</ol></section>"),
    "correction below": ("below", "<p class=correction>Correction: there were {} leaks.</p>"),
    "notice above": ("above", "<div class=notice><p>This policy lapses in {} days.</p></div>"),
    "tooltip": ("middle", "<div class=tooltip>Up to {} samples</div>"),
    "verdict": ("middle", "<div class=rating><h5>{} of twelve</h5></div>"),
    "price": ("middle", "<div class=price-actions>${}.00</div>", 40, 45),
    "short date": ("under_headline", "<div class=date>{} May</div>", 3, 4),
    "date beside a time stamp": (
        "under_headline", "<p>In force from <time>{} May</time>, and the clerk last checked it"
        " <time>2 hours ago</time>.</p>", 3, 4,
    ),
    "deep last line": ("end", nested("<p>Fee: {}</p>")),
    "deep line below": ("below", nested("<p>Fee: {}</p>")),
    "attachment card": (
        "end", "<div class=card><h3><a href=/{}.pdf>Schedule</a></h3><p>PDF, 2 pages</p></div>",
    ),
    "related documents": (
        "end", "<div class=related-documents><h2>Documents</h2><a href=/{}.pdf>Schedule</a></div>",
    ),
    "tabs": (
        "end", "<div class=tabs><ul class='nav nav-tabs'><li><a href=#a>Homes</a><li><a href=#b>"
        "Firms</a></ul><div id=a>Free</div><div id=b hidden>{} euros</div></div>",
    ),
    "tab's label": ("middle", "<div role=tablist><button role=tab>Under {}</button></div>"),
    "table's caption": ("middle", "<table><caption>Top {}</caption><tr><td>a<td>1</table>"),
    "table's foot": ("end", "<table><tr><td>a<td>1<tfoot class=footer><tr><td>Sum<td>{}</table>"),
    "row named like furniture": (
        "middle", "<table><tr><td>a<td>1<tr class=ads><td>Ads<td>{}</table>",
    ),
    "quotation's source": (
        "middle", "<blockquote><p>No.</p><footer>Clerk {}</footer></blockquote>",
    ),
    "address": ("end", "<address>{} Quay Street<br>Harbour</address>"),
    "order of items": ("middle", "<ol>{}</ol>", "<li>Lead<li>Tin", "<li>Tin<li>Lead"),
    "order of pictures": (
        "middle", "{}", "<img src=a.png><img src=b.png>", "<img src=b.png><img src=a.png>",
    ),
    "picture shown twice": ("middle", "<img src=a.png><img src=b.png><img src={}.png>", "a", "b"),
    "added last paragraph": ("end", "{}", "", "<p>Fees apply.</p>"),
    "version of a file": ("middle", "<p>See <a href='/a.pdf?v={}'>this</a>.</p>", 1, 2),
    "wrapped link's target": (
        "middle", "<p>See <a href='//l.example/l.php?u=https%3A%2F%2F{}.example&h=1'>this</a>.</p>",
    ),
}  # fmt: skip

LINK = "<p>See <a href='%s'>this</a>.</p>"
NOISE = {
    "generated class": ("middle", "<ul class=x-{}><li>Lead<li>Tin</ul>", "526a6d67", "77f0c1"),
    "most read": ("end", "<div class=box><h3>Most read</h3><ol><li><a href=/n>{}</a></ol></div>"),
    "most read with counts": (
        "middle", "<aside><h3>Most read</h3><ol><li><a href=/n>{}</a> 12 min</ol></aside>",
    ),
    "unlinked trending box": (
        "end", "<aside class=trending><h3>Trending</h3><ul><li>{}</ul></aside>",
    ),
    "unlinked related box": ("end", "<div class=related><h2>Related stories</h2><p>{}</p></div>"),
    "teaser with a summary": (
        "end", "<section class=related><h2>Elsewhere</h2><div><a href=/n>{0}</a><p>{0}, and what it"
        " means for all who live by the harbour, from farmers to ferry crews.</p></div></section>",
    ),
    "unnamed teasers": (
        "below", "<section><h2>From the district</h2><article><a href=/n>{0}</a><p>{0}, and what it"
        " means.</p></article><article><a href=/m>Tides</a><p>High.</p></article></section>",
    ),
    "next article": ("end", "<div class=post-links><a rel=next href=/n>Next: {}</a></div>"),
    "headed advertisement": ("middle", "<div class=ad><h3>Sponsored</h3><p>Try {}.</p></div>"),
    "advertisement by its label": ("middle", "<div aria-label=Advertisement><p>Try {}.</p></div>"),
    "advertisement by its slot": ("middle", "<div data-ad-slot=7><a href=/out>{}</a></div>"),
    "promotion": (
        "middle", "<aside class=promo><h3>Offer</h3><p>Try {}. <a href=/o>Go</a></p></aside>",
    ),
    "newsletter form": (
        "end", "<div class=signup><h3>Stay informed</h3><p>This week: {}.</p><input></div>",
    ),
    "consent in the text": (
        "middle", "<div class=cookie-consent><h2>Your privacy</h2><p>We use cookies for {}.</p>"
        "<a href=#>Accept</a></div>",
    ),
    "unnamed consent": (
        "end", "<div class=x1><p>We use cookies for {}.</p><button>Accept all</button></div>",
    ),
    "comments in the article": (
        "end", "<section class=comments><h2>Comments</h2><p>I liked {}.</p></section>",
    ),
    "weather": ("below", "<aside><h3>Weather</h3><p>It is {} degrees.</p></aside>", 9, 12),
    "footer sentence": (
        "bottom", "<footer><p>Our offices are shut because of the {}.</p></footer>",
    ),
    "feedback": ("end", "<div class=votes>{} out of 40 found this helpful</div>", 12, 13),
    "stamp as a sentence": ("end", "<p>This page was last updated {} ago.</p>", "2 days", "a week"),
    "stamp with a time": ("under_headline", "<p>Updated {} at 10:15</p>", "today", "yesterday"),
    "stamp with a counter": ("under_headline", "<p>Posted {0} hours ago. {0}1 views.</p>", 2, 9),
    "checked stamp": ("under_headline", "<p>Last checked: {} minutes ago</p>", 2, 9),
    "read counter": ("under_headline", "<p>Read {} times</p>", 20, 90),
    "retrieval time": ("end", "<p>Page generated at 2026-03-0{0} 10:1{0}:07 UTC</p>", 2, 9),
    "request id": ("end", "<p>Request ID: {}</p>", *TOKENS),
    "file's cache-buster": ("middle", LINK % "/a.pdf?v={}", 1700000000, 1700009999),
    "bare cache-buster": ("middle", LINK % "/a.pdf?{}", 1700000000, 1700009999),
    "picture's cache-buster": ("middle", "<img src='/a.png?cache={0}&hash={0}&{0}'>", *TOKENS),
    "wrapped link": ("middle", LINK % "//l.example/l.php?u=https%3A%2F%2Fa.example&h={}", *TOKENS),
    "visit": ("middle", LINK % "/help?sjid={0}-EU&visit_id={0}&pf_rd_r={0}", 1, 2),
    "visitor": ("middle", LINK % "/help?vid={0}&client_id={0}", *TOKENS),
    "tracking in a fragment": ("middle", LINK % "/help#xtor={}", 1, 2),
    "escaped address": ("middle", LINK % "mailto:{}", "a%62@c.example", "%61b@c.example"),
    "escaped path": ("middle", LINK % "/{}", "caf%C3%A9", "café"),
}  # fmt: skip


def before_and_after(case, default, size):
    place, markup, *values = case
    text = {"under_headline": (OPENING + CLOSING) * size}

    def version(value):
        return read(page(**text | {place: markup.format(value) + text.get(place, "")}))

    return map(version, values or default)


@pytest.mark.parametrize("size", [0, 4])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_the_fingerprint_and_shows(name, size):
    before, after = before_and_after(EDITS[name], WORDS, size)
    assert before.fingerprint != after.fingerprint
    assert before.snippet != after.snippet


@pytest.mark.parametrize("size", [0, 4])
@pytest.mark.parametrize("name", NOISE)
def test_noise_leaves_the_fingerprint(name, size):
    before, after = before_and_after(NOISE[name], TITLES, size)
    assert before.fingerprint == after.fingerprint


@pytest.mark.parametrize("size", [0, 4])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_can_be_read_without_the_snippet(name, size):
    before, after = (
        (passage.text, passage.notes, passage.links, passage.images)
        for passage in before_and_after(EDITS[name], WORDS, size)
    )
    assert (before != after) == (name != "picture shown twice")


@pytest.mark.parametrize("name", ["class cookies", "class advertising", "class subscription"])
def test_a_section_named_like_furniture_is_in_the_text(name):
    _, after = before_and_after(EDITS[name], WORDS, 4)
    assert "eleven" in after.text


def test_the_notes_have_what_the_text_leaves_out_but_no_stamps():
    passage = read(
        page(
            "<figure><img src=a.png><figcaption>The weir</figcaption></figure>",
            under_headline="<div class=byline>Ada Lane · 2 hours ago</div>",
        )
    )
    assert passage.notes == "Ada Lane\nThe weir"


def test_a_page_with_no_boxes_is_watched_to_its_end():
    def flat(fee, year):
        menu = "<nav><a href=/>Home</a></nav>"
        return read(f"{menu}<h1>Fees</h1>{(OPENING + CLOSING) * 4}<div>{fee}</div><p>© {year}</p>")

    assert flat("Fee 40", 2025).fingerprint != flat("Fee 45", 2025).fingerprint
    assert flat("Fee 40", 2025).fingerprint == flat("Fee 40", 2026).fingerprint


def test_the_footer_stays_out_when_text_is_streamed_in_after_it():
    def streamed(offer):
        links = "".join(f"<li><a href=/{number}>Service {number}</a>" for number in range(12))
        footer = f"<footer><ul>{links}</ul><p>Shut on {offer}.</p></footer><div>{offer}</div>"
        return read(page(OPENING * 3, bottom=f"{footer}<div hidden id=S:1>{CLOSING * 4}</div>"))

    assert streamed("Monday").text.count("next dry season") > 0
    assert streamed("Monday").fingerprint == streamed("Friday").fingerprint


def test_a_consent_banner_is_left_out_unless_phrases_ask_for_it():
    banner = "<div id=cookie-bar><p>We use cookies here.</p><button>Accept</button></div>"
    assert read(page(bottom=banner)).fingerprint == read(page()).fingerprint
    assert read(page(bottom=banner), opening="We use", closing="cookies").text == "We use cookies"


def test_a_table_keeps_every_row_in_its_snippet():
    rows = "".join(f"<tr><td>Well {number}<td>{number}" for number in range(50))
    snippet = read(page(f"<table>{rows}</table>")).snippet
    assert snippet.count("<table") == snippet.count("</table>") == 1
    assert all(f"<tr><td>Well {n}</td><td>{n}</td></tr>" in snippet for n in range(50))


def test_an_open_frame_in_a_template_does_not_swallow_the_page():
    head = "<head><template><noscript><iframe src=x></noscript></template></head>"
    assert read(f"{head}<p>The story.</p>").text == "The story."


def test_a_link_that_a_browser_would_take_as_relative_is_not_in_the_snippet():
    links = "<p><a href=http:x>Fees</a> <a href=https:x>Rules</a></p>"
    assert "href" not in read(links, url=None, selector="p").snippet


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("menu-item-2041", Hint.NAVIGATION),
        ("ad-300", Hint.ADVERT),
        ("ad2", Hint.ADVERT),
        ("ad4471", 0),
        ("tag-7", 0),
        ("story__ad-12", Hint.ARTICLE),
    ],
)
def test_a_numbered_name_tells_what_its_words_do(name, hint):
    assert word_hints(name) == hint
