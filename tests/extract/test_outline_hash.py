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
    "<div id=slot-N></div><a class=css-N href=/fees data-visit=N>Fees</a>",
]
CONTENT = [
    "<p>N</p>",
    "<a href=/N>link</a>",
    "<p title='<!--'>N</p>",
    "<p title='<script>'>N</p>",
    "<iframe><!--</iframe><p>N</p>",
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


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p><a href=/a>Fees</a><p>Rules", "<p>Fees<p><a href=/a>Rules</a>"),
        ("<p>The<a href=/r.pdf> </a>report", "<p>The <a href=/r.pdf>report</a>"),
        ("<div class=modal hidden><p>Retracted.</div>", "<div><p>Retracted.</div>"),
        ("<main><p>One<p>Two</main><aside><p>Ad", "<main><p>One</main><aside><p>Two<p>Ad"),
    ],
)
def test_the_same_words_count_when_they_are_linked_shown_or_boxed_otherwise(before, after):
    assert outline_hash(before) != outline_hash(after)


def test_a_class_counts_when_it_decides_what_a_selector_takes():
    before, after = "<b class=now>Open</b><b>Closed</b>", "<b>Open</b><b class=now>Closed</b>"
    assert outline_hash(before) == outline_hash(after)
    assert outline_hash(before, selector=".now") != outline_hash(after, selector=".now")
