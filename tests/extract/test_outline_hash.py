import pytest

from trapper.extract.passage import Passage
from trapper.extract.tree import parse
from trapper.scope import Scope

NONCES = [
    "<script nonce=N>if (a < b) id = 'N</p>'</script>",
    "<style>.css-N { color: red }</style>",
    "<!-- served by <b>N</b> -->",
    "<meta name=csrf content=N><link rel=stylesheet href=/a.css?N>",
    "<input type=hidden name=token value=N>",
    "<div id=slot-N class=css-N><a href=/fees data-visit=N>Fees</a></div>",
]
CONTENT = [
    "<p>N</p>",
    "<a href=/N>link</a>",
    "<p title='<!--'>N</p>",
    "<p>&lt;!-- N --&gt;</p>",
    "<xmp><!-- N --></xmp>",
    "<script-box>N</script-box>",
    "<noscript><img src=N.png></noscript>",
    "<img src=blank.gif data-srcset='N.png 2x'>",
    "<picture><source srcset=N.webp><img></picture>",
    "<video><source src=N.mp4></video>",
    "<base href=/N/>",
    "<a href=/cdn-cgi/l/email-protection data-cfemail=006N>[email&#160;protected]</a>",
]


def outline_hash(html, url="https://a.example/", **scope):
    return Passage(parse(html), url, Scope(**scope)).outline_hash


@pytest.mark.parametrize("part", NONCES + CONTENT)
def test_only_what_no_reader_sees_is_left_out(part):
    pages = (f"<body>{part.replace('N', n)}<!-- end --><script>0</script>" for n in "12")
    assert len(set(map(outline_hash, pages))) == 1 + (part in CONTENT)


def test_the_address_counts_since_links_are_relative_to_it():
    html = "<a href=fees>Fees</a>"
    assert outline_hash(html, "https://a.example/1/") != outline_hash(html, "https://a.example/2/")


def test_a_link_that_moves_to_other_words_counts():
    before, after = "<p><a href=/a>Fees</a><p>Rules", "<p>Fees<p><a href=/a>Rules</a>"
    assert outline_hash(before) != outline_hash(after)


def test_a_class_counts_when_it_decides_what_a_selector_takes():
    before, after = "<p class=now>Open<p>Closed", "<p>Open<p class=now>Closed"
    assert outline_hash(before) == outline_hash(after)
    assert outline_hash(before, selector=".now") != outline_hash(after, selector=".now")
