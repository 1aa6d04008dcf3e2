"""What counts as a change. In each case `{}` takes one value and then another."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.articles import page, read
from trapper.extract.fingerprint import text_fingerprint

LONG = "We and our partners store and read information on your device to measure audiences. " * 20
WORDS = ("eight", "eleven")
TITLES = ("Ferry timetable for spring", "Road closures on the quay this week")

EDITS = {
    "effective date": ("under_headline", "<p>Effective 1 March {}</p>", 2024, 2025),
    "dated byline": ("under_headline", '<div class="meta">Last updated: {} May</div>', 3, 4),
    "date beside a stamp": ("under_headline", "<div>{} May · 2 hours ago</div>", 3, 4),
    "author beside a stamp": ("under_headline", "<div>By {} 2 hours ago</div>", "Ada", "Bea"),
    "standfirst": ("under_headline", '<header><p class="dek">Now {} rules</p></header>', *WORDS),
    "subheading": ("middle", "<h2>The {} duties</h2>", *WORDS),
    "one-word item": ("middle", "<ul><li>Lead</li><li>{}</li></ul>", "Zinc", "Tin"),
    "last item": ("end", "<ul><li>Lead</li><li>{}</li></ul>", "Zinc", "Tin"),
    "last line": ("end", "<p>Fee: {} euros</p>", 40, 45),
    "cell": ("middle", "<table><tr><th>Lead<td>{}<tr><th>Zinc<td>3</table>", 0.1, 0.7),
    "last table": ("end", "<table><tr><th>Lead<td>{}<tr><th>Zinc<td>3</table>", 0.1, 0.7),
    "digit across cells": ("middle", "<table><tr><td>{}</table>", "1<td>23", "12<td>3"),
    "tick across cells": ("middle", "<table><tr><td>Sold{}</table>", "<td>x<td>", "<td><td>x"),
    "sign": ("middle", "<p>The balance moved by {}4%.</p>", "+", "-"),
    "case": ("middle", "<p>Data goes to {} agencies.</p>", "us", "US"),
    "caption": ("middle", "<figure><img src=a.png><figcaption>{} pipes</figure>", *WORDS),
    "quotation": ("middle", "<blockquote>We found {} leaks</blockquote>", *WORDS),
    "code": ("middle", "<pre>limit = {}</pre>", 25, 26),
    "definition": ("middle", "<dl><dt>Term<dd>{} days</dl>", 30, 90),
    "callout": ("middle", '<aside class="note"><p>Reply within {} days.</p></aside>', *WORDS),
    "footnote": ("end", '<ol class="footnotes"><li>Report, page {}.</li></ol>', 4, 5),
    "disclaimer": ("end", '<p class="disclaimer">Valid for {} weeks.</p>', *WORDS),
    "hidden tab": ("end", '<div role="tabpanel" style="display:none">Fee {}</div>', 40, 45),
    "read-more panel": ("end", '<div class="read-more" hidden><p>It has {}.</p></div>', *WORDS),
    "panel's question": ("middle", "<button>Who pays after {} years?</button><p>You.</p>", *WORDS),
    "details": ("end", "<details><summary>Fees</summary>{} euros</details>", 40, 45),
    "form around text": ("middle", "<form><p>You agree to {} visits a year.</p></form>", *WORDS),
    "section on cookies": (
        "end", '<section id="cookies"><h2>Cookies</h2><p>We set {}.</p></section>', *WORDS,
    ),
    "section on sharing": (
        "middle", '<div id="how-we-share"><h2>Sharing</h2><ul><li>{} firms</ul></div>', *WORDS,
    ),
    "section on advertising": ("middle", '<h2 id="advertising">Our {} partners</h2>', *WORDS),
    "section on comments": (
        "end", '<h2 id="comments">Comments</h2><p>Kept {} days.</p>', *WORDS,
    ),
    "cookie table": ("middle", '<table class="cookie-table"><tr><td>_id<td>{} days</table>', 7, 9),
    "last cookie table": ("end", '<table class="cookies"><tr><td>_id<td>{} days</table>', 7, 9),
    "attachment": ("end", '<ul><li><a href="/{}.pdf">Schedule</a></li></ul>', "a", "b"),
    "download button": ("end", '<div class="btn"><a href="/{}.pdf">Download</a></div>', "a", "b"),
    "link's parameter": ("middle", '<p>See <a href="/doc?id={}">this</a>.</p>', 1, 2),
    "link's short sid": ("middle", '<p>See <a href="/doc?sid={}">this</a>.</p>', 1, 2),
    "link's fragment": ("middle", '<p>See <a href="/doc#{}">this</a>.</p>', "a", "b"),
    "link to a known target": (
        "middle", "<p><a href=/a>A</a>, <a href=/b>B</a>, <a href=/c>C</a>, <a href=/{}>D</a>",
        "a", "b",
    ),
    "picture": ("middle", '<img src="/{}.png">', "a", "b"),
    "lead picture": ("under_headline", '<figure><img src="/{}.png"></figure>', "a", "b"),
    "last picture": ("end", '<p><a href="/big"><img src="/{}.png"></a></p>', "a", "b"),
    "linked picture with caption": (
        "middle", "<figure><a href=/big><img src=/{}.png></a><figcaption>Weir</figure>", "a", "b",
    ),
    "drawn picture": ("middle", '<img src="/chart.php?v={}">', 1, 2),
    "video": ("middle", '<iframe src="https://video.example/embed/{}"></iframe>', "a", "b"),
    "video by parameter": ("middle", '<iframe src="//video.example/?v={}"></iframe>', "a", "b"),
    "short claim": ("middle", "<p>It began {} years ago.</p>", 7, 2),
    "stressed claim": ("middle", "<p>It began <em>{} years ago</em>, we now know.</p>", 7, 2),
    "claim in an item": ("middle", "<ul><li>Founded {} years ago</li></ul>", 7, 2),
    "count in a sentence": ("middle", "<p>We received <b>{} comments</b>.</p>", 311, 31),
    "count in a table": ("middle", "<table><tr><td>Farmers<td>{} comments</table>", 311, 31),
}  # fmt: skip

NOISE = {
    "stamp": ("under_headline", "<p>Updated {} ago</p>", "5 minutes", "an hour"),
    "stamp in a byline": ("under_headline", "<p>By Ada Lane | {}</p>", "just now", "3h ago"),
    "stamp after a name": ("under_headline", "<p>Posted by Ada {}</p>", "today", "2 days ago"),
    "stamp in German": ("under_headline", "<span>vor {}</span>", "2 Stunden", "3 Tagen"),
    "stamp in Japanese": ("under_headline", "<span>{}前</span>", "2時間", "3日"),
    "stamp of a long line": (
        "under_headline", "<p>This page was last checked by the clerk <time>{} ago</time>.</p>",
        "2 hours", "3 days",
    ),
    "stamp and counter": ("under_headline", "<p>Posted {0} hours ago · {0}1 views</p>", 2, 9),
    "counter": ("under_headline", '<a href="#c">Comments ({})</a>', 2, 14),
    "readers": ("under_headline", "<p>{} people are reading this now</p>", 12, 40),
    "likes": ("end", "<button>♥ {}</button>", 2, 14),
    "shares": ("end", '<div class="share"><a href="//s.example/?n={0}">Share {0}</a></div>', 2, 3),
    "render time": ("below", "<p>Page generated in 0.{} seconds</p>", 12, 31),
    "advertisement": ("middle", '<div class="ad-slot"><p>Try {} today.</p></div>', *TITLES),
    "labelled advertisement": (
        "middle", '<div><b>Advertisement</b><p><a href="/out"><img src="/{}.png"></a></div>',
        "a", "b",
    ),
    "newsletter box": ("middle", '<div class="newsletter"><p>Join {} readers.</p></div>', 90, 91),
    "related box": ("end", '<div class="related"><a href="/n">{}</a></div>', *TITLES),
    "related box inside": ("middle", '<aside><h3>See</h3><a href="/n">{}</a></aside>', *TITLES),
    "related label": ("end", '<h2>Related articles</h2><ul><li><a href="/n">{}</a></ul>', *TITLES),
    "related line": ("middle", '<p><b>Read more:</b> <a href="/n">{}</a></p>', *TITLES),
    "teasers": (
        "below", '<div><div><h3><a href="/n">{0}</a></h3><p>{0}, and what it means for all who live'
        " by the harbour.</p></div></div>", *TITLES,
    ),
    "comments": ("below", '<div id="comments"><h2>Comments</h2><p>I saw {}.</p></div>', *WORDS),
    "long comments": ("below", f'<div class="comments"><p>{LONG} {{}}.</p></div>', *WORDS),
    "consent banner": (
        "top", '<div id="cookie-notice"><p>We and {} partners use cookies to improve this site.</p>'
        "<button>Accept</button></div>", 90, 91,
    ),
    "consent banner inside": (
        "end", '<div class="cookie-banner"><p>We and {} partners use cookies to improve this site.'
        "</p><button>Accept</button></div>", 90, 91,
    ),
    "long consent dialog": ("bottom", f'<div role="dialog"><p>{LONG} {{}}.</p></div>', *WORDS),
    "ticker": ("top", "<div>Breaking: {}</div>", *TITLES),
    "breadcrumb": ("above", '<ol class="breadcrumb"><li><a href="/">{}</a></ol>', "Home", "Start"),
    "tracking": ("middle", '<p>See <a href="/d?id=1&gclid={0}&_ga={0}">it</a>.</p>', "a", "b"),
    "session": ("middle", '<p>See <a href="/d?sid={}">it</a>.</p>', "a1" * 16, "b2" * 16),
    "signed file": ("middle", '<p><a href="/d.pdf?Expires={0}&Signature={0}">File</a></p>', 1, 2),
    "stamped file": ("middle", '<p><a href="/d.pdf?ts={}">File</a></p>', 1700000000, 1700009999),
    "generated anchor": ("middle", '<p>See <a href="#box-{}">below</a>.</p>', 1, 2),
    "absolute link": ("middle", '<p>See <a href="{}/d">it</a>.</p>', "", "https://harbour.example"),
    "picture's size": ("middle", '<img src="/a.png?w={0}&v={0}">', 400, 800),
    "tracking pixel": ("middle", '<img src="/p.gif?n={}" width="1" height="1">', 1, 2),
    "player's session": ("middle", '<iframe src="//v.example/embed/a?si={}"></iframe>', "a", "b"),
    "soft hyphen": ("middle", "<p>The labo{}ratory is named.</p>", "", "&shy;"),
}  # fmt: skip


def before_and_after(case, semantic):
    place, markup, *values = case
    return [read(page(semantic=semantic, **{place: markup.format(value)})) for value in values]


@pytest.mark.parametrize("semantic", [True, False])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_the_fingerprint_and_shows(name, semantic):
    before, after = before_and_after(EDITS[name], semantic)
    assert before.fingerprint != after.fingerprint
    assert before.snippet != after.snippet


@pytest.mark.parametrize("semantic", [True, False])
@pytest.mark.parametrize("name", NOISE)
def test_noise_leaves_the_fingerprint(name, semantic):
    before, after = before_and_after(NOISE[name], semantic)
    assert before.fingerprint == after.fingerprint


@pytest.mark.parametrize("name", NOISE)
def test_noise_that_appears_leaves_the_main_text_whole(name):
    _, after = before_and_after(NOISE[name], semantic=True)
    assert set(read(page()).text.split("\n")) <= set(after.text.split("\n"))


def test_a_correction_in_the_footer_of_an_article_is_an_edit():
    case = ("end", "<footer><p>Correction: there were {} leaks.</p></footer>", *WORDS)
    before, after = before_and_after(case, semantic=True)
    assert before.fingerprint != after.fingerprint


def test_an_edited_headline_shows_in_the_text():
    before, after = read(page()), read(page(headline="Water secrecy policy"))
    assert before.fingerprint != after.fingerprint
    assert after.text.startswith("Water secrecy policy\n\n")


def test_an_edit_outside_the_passage_changes_only_the_page_hash():
    before, after = (read(page(top=f"<nav>{word}</nav>")) for word in WORDS)
    assert before.fingerprint == after.fingerprint
    assert before.page_hash != after.page_hash
    assert read(page(), selector="article").page_hash == ""


def test_a_site_that_moves_keeps_its_fingerprint():
    html = page('<p>See <a href="/fees">the fees</a>.</p><img src="/a.png">')
    assert read(html).fingerprint == read(html, "http://www.port.example/water").fingerprint


def test_a_layout_table_is_content():
    def old_page(limit):
        return (
            "<table><tr><td><a href=/>Home</a><br><a href=/n>News</a></td><td><h1>Rules</h1>"
            "<font>Operators must report every discharge to the board within one working day."
            f"<br><br>Limit: {limit}<br><br>The board keeps each report on this site for ten years,"
            " and answers questions about them in writing.</font></td></tr></table>"
        )

    assert "\n\nLimit: 25\n\n" in read(old_page(25)).text
    assert read(old_page(25)).fingerprint != read(old_page(26)).fingerprint


def test_a_page_that_is_a_list_of_documents_is_watched():
    def register(last):
        items = "".join(f'<li><a href="/{n}.pdf">Minutes {n}</a>' for n in [*range(30), last])
        intro = "<p>The board publishes the minutes of each of its meetings on this page.</p>"
        return f"<nav><a href=/>Home</a></nav><main><h1>Minutes</h1>{intro}<ul>{items}</ul></main>"

    assert read(register(30)).fingerprint != read(register(31)).fingerprint


RICH = page(
    "<h2>Your rights</h2><ul><li>See records</li><li>Ask <a href=/fix>for a fix</a></li></ul>"
    "<table><tr><th>Metal</th><th>Limit</th></tr><tr><td>Lead</td><td>10</td></tr></table>"
)
WORD_PLACES = [
    word.span()
    for text in re.finditer(r"(?<=>)[^<]+", RICH[: RICH.index("</article>")])
    if text.start() > RICH.index("<article>")
    for word in re.compile(r"\w+").finditer(RICH, *text.span())
]


@given(st.sampled_from(WORD_PLACES), st.text("abcxyzé語7", max_size=9))
def test_changing_any_word_changes_the_fingerprint(place, word):
    start, end = place
    edited = read(RICH[:start] + word + RICH[end:])
    assert (edited.fingerprint == read(RICH).fingerprint) == (word == RICH[start:end])


@given(st.randoms(use_true_random=True))
def test_reformatting_never_changes_the_fingerprint(random):
    wrappers = ["{}", "{}", "{}", "<span>{}</span>", "<b>{}</b>", "{}<!-- x -->", "\n  {}\t"]
    html = RICH
    for start, end in reversed(WORD_PLACES):
        html = html[:start] + random.choice(wrappers).format(html[start:end]) + html[end:]
    starts = ["<p>", '\n<P class="x9f">', "<p\ndata-id=4>", "<div></div><p>"]
    html = re.sub("<p>", lambda _: random.choice(starts), html)
    assert read(html).fingerprint == read(RICH).fingerprint


def test_plain_text_is_compared_by_its_words_and_links():
    assert text_fingerprint("one two\r\n\fthree") == text_fingerprint(" one  two three\n")
    assert text_fingerprint("cafe\u0301") == text_fingerprint("café")
    assert text_fingerprint("1 25") != text_fingerprint("12 5")
    assert text_fingerprint("a", ["http://a/?utm_id=1"]) == text_fingerprint("a", ["http://a/"])
    assert text_fingerprint("a", ["http://a/1"]) != text_fingerprint("a", ["http://a/2"])


def test_indenting_an_empty_link_is_no_edit():
    icon = "<p>Fees are listed <a href=/fees>{}</a> for each berth.</p>"
    tight, loose = icon.format("<i></i>"), icon.format("\n  <i></i>\n")
    assert read(page(tight)).fingerprint == read(page(loose)).fingerprint
