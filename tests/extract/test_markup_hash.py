import pytest

from trapper.extract.markup_hash import markup_hash
from trapper.extract.tree import parse

NONCES = [
    "<script nonce=N>if (a < b) id = 'N</p>'</script>",
    "<style>.css-N { color: red }</style>",
    "<!-- served by <b>N</b> -->",
    "<meta name=csrf content=N><link rel=stylesheet href=/a.css?N>",
    "<input type=hidden name=token value=N>",
]
CONTENT = [
    "<p>N</p>",
    "<a href=/N>link</a>",
    "<p title='<!--'>N</p>",
    "<p title='<script>'>N</p>",
    "<p>&lt;!-- N --&gt;</p>",
    "<xmp><!-- N --></xmp>",
    "<iframe><!--</iframe><p>N</p>",
    "<textarea><script>N</script></textarea>",
    "<script-box>N</script-box>",
    "<noscript><img src=N.png></noscript>",
    "<template><p>N</p></template>",
    "<base href=/N/>",
]


@pytest.mark.parametrize("part", NONCES + CONTENT)
def test_only_what_no_reader_sees_is_left_out(part):
    pages = (f"<body>{part.replace('N', n)}<!-- end --><script>0</script>" for n in "12")
    assert len({markup_hash(parse(page), "") for page in pages}) == 1 + (part in CONTENT)


def test_the_address_counts_since_links_are_relative_to_it():
    tree = parse("<a href=fees>Fees</a>")
    assert markup_hash(tree, "https://a.example/1/") != markup_hash(tree, "https://a.example/2/")
