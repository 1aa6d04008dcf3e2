import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trapper.errors import UsageError
from trapper.extract.metadata import FIELDS, check_meta_keys
from trapper.extract.metadata.reader import read_metadata
from trapper.extract.tree import parse

URL = "https://gazette.example/news/water"


def read(html, url=URL, **options):
    return read_metadata(parse(html), url, **options)


def tags(**values):
    return "".join(f'<meta name="{k.replace("__", ":")}" content="{v}">' for k, v in values.items())


def ld(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{text}</script>'


def test_every_field_of_a_well_tagged_page():
    html = '<html lang="en_gb"><link rel="Canonical" href="/water">' + tags(
        og__title="Water rules", author="Alex Example", og__image="weir.png", og__type="article",
        og__description="Fees &amp;amp; limits", twitter__site="https://x.com/gazette",
        og__site_name="Gazette", og__url="/news/1", og__video="//cdn.example/a.mp4",
        og__audio="/a.mp3", article__published_time="2025-03-05T09:00:00Z",
        article__modified_time="2025-08-19", publisher="Harbour Media",
    )  # fmt: skip
    assert list(read(html).items()) == [
        ("title", "Water rules"),
        ("author", "Alex Example"),
        ("image", "https://gazette.example/news/weir.png"),
        ("content", "Fees & limits"),
        ("type", "article"),
        ("twitter_handle", "@gazette"),
        ("site_name", "Gazette"),
        ("url", "https://gazette.example/news/1"),
        ("pubdate", "2025-03-05T09:00:00+00:00"),
        ("media", "https://cdn.example/a.mp4"),
        ("audio", "https://gazette.example/a.mp3"),
        ("language", "en-GB"),
        ("canonical_url", "https://gazette.example/water"),
        ("modified", "2025-08-19"),
        ("publisher", "Harbour Media"),
    ]


@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<meta name><h1></h1><a href>"])
def test_a_page_that_says_nothing(html):
    assert read(html, None) == dict.fromkeys(FIELDS, "")


@pytest.mark.parametrize("attribute", ["name", "PROPERTY", "itemprop"])
def test_any_attribute_any_case_head_or_body(attribute):
    assert read(f'<p>Hi</p><META {attribute}="OG:Title" CONTENT="Water">')["title"] == "Water"


def test_citation_and_dublin_core():
    found = read(
        '<meta name="citation_author" content="van der Berg, Jan">'
        '<meta name="citation_author" content="Curie, Marie">'
        '<meta name="DC.Title" content="On weirs"><meta name="DC.Publisher" content="Weir Press">'
        '<meta name="citation_publication_date" content="1911/3">'
    )
    assert (found["author"], found["pubdate"]) == ("van der Berg, Jan; Curie, Marie", "1911-03")
    assert (found["title"], found["publisher"]) == ("On weirs", "Weir Press")


def test_json_ld_references_across_blocks():
    article = {
        "@type": ["NewsArticle"],
        "author": [{"@id": "#a"}, "Bo Chen"],
        "image": {"@id": "#i"},
        "comment": {"@type": "Comment", "author": "A Reader"},
    }
    others = [{"@id": "#a", "name": "Ann Lee"}, {"@id": "#i", "url": "/i.png"}]
    found = read(ld("{broken") + ld(article) + ld({"@graph": others}))
    assert (found["author"], found["image"]) == (
        "Ann Lee; Bo Chen",
        "https://gazette.example/i.png",
    )


def test_json_ld_as_templates_leave_it():
    block = '/*<![CDATA[*/{"@type": "Article", "headline": "Weirs,]\nwells",};/*]]>*/'
    assert read(ld(block))["title"] == "Weirs,] wells"


HOSTILE = {
    "deep": "[" * 100_000,
    "deep objects": '{"@graph":' * 50_000,
    "deep id": '{"@type":"Article","author":{"@id":' + "[" * 1000 + "]" * 1000 + "}}",
    "cycle": '[{"@type":"Article","@id":"a","author":{"@id":"b"}},{"@id":"b","name":{"@id":"a"}}]',
    "half a surrogate": '{"@type":"Article","author":"Ann \\ud800"}',
    "huge number": '{"@type":"Article","author":' + "9" * 10_000 + ",}",
    "open quotes": '{"' + '\\"' * 200_000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_json_ld_is_passed_over(name):
    assert read(ld(HOSTILE[name]) + tags(author="Bo Chen"))["author"] == "Bo Chen"


KEYS = st.sampled_from(["@type", "@id", "@graph", "@value", "author", "name", "image", "url"])
LEAVES = st.none() | st.integers(0, 9) | st.sampled_from(["Article", "#a", "javascript:x", "//["])
THINGS = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(st.dictionaries(KEYS, THINGS))
def test_any_json_ld_gives_strings_and_web_addresses(thing):
    found = read(ld(thing | {"@type": "Article"}))
    assert all(isinstance(value, str) for value in found.values())
    assert found["image"] == "" or found["image"].startswith("https://")


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "data:image/png,x", "file:///a", "//[", " "]
)
def test_other_schemes_give_way_to_the_next_source(link):
    found = read(tags(og__image=link, twitter__image="/b.png"))
    assert found["image"] == "https://gazette.example/b.png"


def test_what_relative_addresses_resolve_against():
    image = tags(og__image="a.png")
    assert read('<base href="/m/">' + image)["image"] == "https://gazette.example/m/a.png"
    assert (
        read(tags(og__url="http://x.example/") + image, None)["image"] == "http://x.example/a.png"
    )
    assert read(image, None)["image"] == ""


def test_credentials_stay_out():
    assert (
        read("", "https://ann:secret@gazette.example/a@b")["url"] == "https://gazette.example/a@b"
    )


def test_main_text_is_read_only_without_a_description():
    assert read(tags(description="Fees"), main_text=pytest.fail)["content"] == "Fees"
    sentence = "The board met again and talked about the weir for a long while. "
    assert read("", main_text=lambda: sentence * 50)["content"] == (sentence * 4).strip()


def test_override_replaces_the_look_up_and_adds_fields():
    html = (
        tags(author="Desk", og__title="Water", section="Local", when="5 March 2025", pic="/p.png")
        + '<meta property="BT:author" content="Ann Lee"><b itemprop="price">4.50</b>'
    )
    keys = {"Author": {"Property": "bt:Author"}, "title": {"name": ["absent"]}, "pubdate": "when",
            "image": ["pic"], "Section": "section", "price": {"itemprop": ["price"]}}  # fmt: skip
    found = read(html, override=check_meta_keys(keys))
    assert list(found) == [*FIELDS, "Section", "price"]
    assert [found[key] for key in ("author", "title", "pubdate", "image", "Section", "price")] == [
        "Ann Lee", "", "2025-03-05", "https://gazette.example/p.png", "Local", "4.50",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (["author"], "must map fields"),
        ({"": "a"}, "needs a name"),
        ({"Status": "a"}, "uses that column"),
        ({"title": "a", "Title": "b"}, "twice"),
        ({"title": {"nmae": "a"}}, "'nmae'"),
        ({"title": {"name": [1]}}, "must be tag names"),
        ({"title": None}, "must be tag names"),
    ],
)
def test_bad_meta_keys_name_their_cause(keys, cause):
    with pytest.raises(UsageError, match=cause):
        check_meta_keys(keys)


def test_naming_the_fields_loads_no_parser():
    code = "import sys, trapper.extract.metadata; sys.exit('selectolax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
