"""The text, the lists of addresses and the snippet."""

import nh3
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.articles import URL, page, read
from trapper.errors import RowFailure
from trapper.extract.content.blocks import outline
from trapper.extract.content.features import describe
from trapper.extract.content.layout import Layout
from trapper.extract.content.model import trained_trees
from trapper.extract.passage import read_passage
from trapper.extract.snippet import ATTRIBUTES, show_images
from trapper.extract.tree import MAX_DEPTH, decode, parse
from trapper.scope import Scope

SITE = "https://harbour.example"
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


def whole(html, **options):
    return read(html, selector="body", **options)


def cloak(address, key):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


SHAPES = {
    "<h2>One</h2><p>Two\n  <b>thr</b>ee</p>": "One\n\nTwo three",
    "a<br>b<br> <br>c": "a\nb\n\nc",
    "<ul><li>a<ul><li>b</ul><li><p>c<p>d</ul>e": "- a\n  - b\n- c\n  d\n\ne",
    "<ol start=4><li>a<li value=9>b<li>c</ol>": "4. a\n9. b\n10. c",
    "<table><tr><th>a<th>b<th>c<tr><td><p>1<p>2<td><td>3</table>": "a | b | c\n1 2 | | 3",
    "<pre>if a:\n    <b>b</b>()\n\nc</pre>": "if a:\n    b()\n\nc",
    "<p>a<script>b</script><style>c</style><svg><text>d</text></svg><!-- e -->": "a",
    "<p>Press <button>Save</button> <x-y>now</x-y>.": "Press Save now.",
    "<p>co&shy;op&nbsp;\x1b[31m": "coop [31m",
}


@pytest.mark.parametrize("html", SHAPES)
def test_text_keeps_its_shape(html):
    assert whole(html).text == SHAPES[html]


SENTENCES = {
    "Russian": "Операторы обязаны сообщать о каждом сбросе и хранить пробы для проверки.",
    "Chinese": "经营者必须向水务委员会报告每一次排放，并保存样本以供独立实验室检查。",
    "Arabic": "يجب على المشغلين الإبلاغ عن كل تصريف والاحتفاظ بالعينات للتفتيش المستقل.",
    "Hindi": "संचालकों को हर रिसाव की सूचना देनी होगी और जाँच के लिए नमूने रखने होंगे।",
    "Thai": "ผู้ประกอบการต้องรายงานการปล่อยน้ำเสียทุกครั้ง และเก็บตัวอย่างไว้ให้ตรวจสอบ",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_the_main_text_is_found_in_any_script_without_hints(language):
    sentence = SENTENCES[language]
    links = "".join(f'<div><a href="/{n}">{sentence[n : n + 6]}</a></div>' for n in range(8))
    paragraphs = [f"{n} {sentence} {sentence}" for n in range(4)]
    story = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    assert (
        read(f"<div>{links}</div><div>{story}</div><div>{links}</div>").text.split("\n\n")
        == paragraphs
    )


def test_a_hidden_copy_of_a_paragraph_is_read_once():
    paragraph = "<p>Samples are kept cold, and go to the laboratory on the day they are taken.</p>"
    text = read(page(f'{paragraph}<div class="hide-on-desktop">{paragraph}</div>')).text
    assert text.count("Samples are kept cold") == 1


@pytest.mark.parametrize("name", ["box__adKqa", "f3ad41c", "css-ad-1", "has-sidebar"])
def test_a_generated_class_name_hides_no_text(name):
    assert "Samples are kept" in read(page(f'<p class="{name}">Samples are kept cold.</p>')).text


@pytest.mark.parametrize("html", ["", " ", "<p></p>", "<script>go()</script>"])
def test_an_empty_page_has_no_text(html):
    passage = read(html)
    assert (passage.text, passage.links, passage.images) == ("", [], [])


def test_a_page_of_one_line_or_one_picture_keeps_it():
    assert read("<p>Closed today").text == "Closed today"
    assert read("<img src=/a.png>").images == [f"{SITE}/a.png"]
    assert read("<frameset><frame src=/a></frameset>").media == [f"{SITE}/a"]


def test_cloaked_addresses_are_decoded():
    hidden = cloak("&#99;lerk@example.org", 0x3C)
    passage = whole(
        f'<a href="/cdn-cgi/l/email-protection" data-cfemail="{hidden}">[email&#160;protected]</a>'
        f' <a href="/cdn-cgi/l/email-protection#{cloak("mayor@example.org", 7)}">Mayor</a>'
    )
    assert passage.text == "clerk@example.org Mayor"
    assert passage.links == ["mailto:clerk@example.org", "mailto:mayor@example.org"]


def test_links_are_absolute_and_lead_somewhere():
    hrefs = ["a b", "/x?y=1&amp;z", "#top", " JavaScript:go()", "//[", "//o.example/", "a b"]
    html = '<base href="/docs/">' + "".join(f'<a href="{href}">link</a>' for href in hrefs)
    assert whole(html).links == [f"{SITE}/docs/a%20b", f"{SITE}/x?y=1&z", "https://o.example/"]


IMAGES = {
    f'<img src="{PIXEL}" data-src="/a.png">': ["/a.png"],
    '<img src="/s.png" srcset="/m.png 480w,/w_9,h_9/l.png 960w">': ["/w_9,h_9/l.png"],
    '<img srcset="/a.png, /b.png 2x">': ["/b.png"],
    '<picture>\n<source srcset="/a.webp"><img src="/a.jpg"></picture>': ["/a.jpg"],
    f'<picture>\n<source srcset="/a.webp"><img src="{PIXEL}"></picture>': ["/a.webp"],
    '<img data-src="/big.png"> <noscript><img src="/small.png"></noscript>': ["/big.png"],
    '<img src="/img/blank.gif"><noscript><img src="/a.png"></noscript>': ["/a.png"],
    '<img src="/p.gif" width="1" height="1"><img src="file:///etc/passwd"><img>': [],
}


@pytest.mark.parametrize("html", IMAGES)
def test_each_picture_has_one_address(html):
    assert whole(html).images == [SITE + path for path in IMAGES[html]]


def test_embedded_media_is_listed():
    html = "<video><source src=/a.mp4></video><iframe src=/map></iframe><object data=/a.pdf>"
    assert whole(html).media == [f"{SITE}/a.mp4", f"{SITE}/map", f"{SITE}/a.pdf"]


def test_the_snippet_keeps_the_structure():
    html = (
        "<div><h2>Caps</h2><ol start=3><li><em>Lead</em> <a href=/l>rules</a></ol><pre>a\n b</pre>"
        "<table><tr><th colspan=2>Metal<th>mg<tr><td>Zinc<td><td>3</table></div>"
    )
    snippet = parse(whole(html).snippet.encode())
    assert snippet.css_first("ol > li[value='3'] > em").text() == "Lead"
    assert snippet.css_first("li > a").attributes["href"] == f"{SITE}/l"
    assert [cell.text() for cell in snippet.css("tr + tr > td")] == ["Zinc", "", "3"]
    assert snippet.css_first("th").attributes["colspan"] == "2"
    assert snippet.css_first("pre").text() == "a\n b"


def test_the_snippet_shows_only_saved_images():
    snippet = whole('<p>Überlauf &lt;img data-url="x"&gt;<img src="/a?b&c" alt="Weir">').snippet

    def sources(html):
        return [image.attributes.get("src") for image in LexborHTMLParser(html).css("img")]

    shown = show_images(snippet, {f"{SITE}/a?b&c": '../"a.png', "x": "x.png"})
    assert sources(snippet) == [None]
    assert sources(shown) == ['../"a.png']
    assert sources(show_images(shown, {f"{SITE}/a?b&c": "b.png"})) == ["b.png"]
    assert show_images(shown, {}) == snippet
    assert "Überlauf" in LexborHTMLParser(snippet.encode(), encoding=True).text()


SOUP = st.lists(
    st.sampled_from([
        "<p>", "</p>", "<div class=nav>", "</div>", "<table>", "<tr>", "<td>", "</table>", "<ol>",
        "<li>", "<pre>", "<h1>", "<br>", "<b>", "</b>", "<noscript>", "<picture>", "<article>",
        "<a href='javascript:go()' onclick=go()>", "<a href=/x>", "</a>", "<x-y id=ad>", "<math>",
        "<img src=/a onerror=go() alt='\"><script>'>", "<iframe src=//x></iframe>", "<time>",
        "&lt;script&gt;", "<script>go()</script>", "2 hours ago", "Related", " ", "\0", "𝒳",
        "<td colspan='\"><script>'>", "<a href='/\" onclick=go()'>", "<embed src=javascript:go()>",
        "Operators must report every discharge to the board. ",
    ]),
    max_size=40,
).map("".join)  # fmt: skip


@given(SOUP, st.sampled_from([URL, None]))
def test_any_markup_gives_a_snippet_that_runs_and_loads_nothing(html, url):
    tree = parse(html)
    before = tree.html
    passage = read_passage(tree, url, Scope())
    assert len(passage.fingerprint) == 64
    assert "\0" not in passage.text
    for node in LexborHTMLParser(passage.snippet).css("body *"):
        assert node.tag not in ("script", "iframe", "style")
        assert not any(name == "src" or name.startswith("on") for name in node.attributes)
        assert (node.attributes.get("href") or "http").startswith("http")
    assert tree.html == before


@given(SOUP, st.sampled_from([URL, None]))
def test_a_sanitiser_finds_nothing_to_take_out_of_a_snippet(html, url):
    def elements(markup):
        nodes = LexborHTMLParser(f"<!DOCTYPE html><body>{markup}").css("body *")
        return [(node.tag, node.attributes) for node in nodes if node.tag != "p"]

    body = read_passage(parse(html), url, Scope(selector="body")).snippet.partition("</style>")[2]
    assert elements(nh3.clean(body, attributes=ATTRIBUTES, url_relative="deny")) == elements(body)


def test_a_selector_takes_each_match_once():
    html = "<div class=a>one<div class=a>two</div></div><p>no</p><span class=a>three</span>"
    assert read(html, selector=".a, div").text == "one\n\ntwo\n\nthree"


@pytest.mark.parametrize(
    ("selector", "reason"), [("#none", "selector_not_found"), ("p[", "bad_selector")]
)
def test_a_selector_that_fails_is_named(selector, reason):
    with pytest.raises(RowFailure) as failure:
        read(page(), selector=selector)
    assert failure.value.reason == reason
    assert selector in failure.value.detail


@pytest.mark.parametrize("charset", ["utf-8", "cp1251", "koi8-u", "utf-16"])
def test_an_undeclared_charset_is_found(charset):
    assert decode(SENTENCES["Russian"].encode(charset), "text/plain") == SENTENCES["Russian"]


def test_an_open_frame_in_noscript_does_not_swallow_the_page():
    html = page(head='<noscript><iframe src="/count" /></noscript>')
    assert read(html).text == read(page()).text


def test_deep_nesting_is_read_up_to_the_limit_and_refused_past_it():
    assert read("<div>" * (MAX_DEPTH - 10) + "Deep").text == "Deep"
    with pytest.raises(RowFailure) as failure:
        parse("<ul><li>" * 1_000_000)
    assert failure.value.reason == "too_deep"


def test_a_long_page_with_unclosed_items_and_markup_in_scripts_is_not_deep():
    script = "<script>" + r'"<div>a<\/div>",' * 20_000 + "</script>"
    assert len(parse(script + "<ul>" + "<li><font>item" * 20_000).css("li")) == 20_000


def test_a_long_link_around_many_blocks_does_not_swell_the_snippet():
    html = f'<a href="/{"x" * 10_000}">' + "<div>line</div>" * 1_000
    assert len(whole(html).snippet) < 3 * len(html)


def test_the_weights_were_trained_on_todays_features():
    layout = Layout(outline([parse(page()).body]), "", URL)
    assert [name for name, _ in describe(layout)] == trained_trees().features
