"""Whole pages as sites serve them: with a menu, a masthead date, a side bar and a footer."""

import json

import pytest

from trapper.extract.metadata.reader import read_metadata
from trapper.extract.tree import parse

SITE = "https://gazette.example"
TITLE = "Board tightens water rules"
SENTENCE = "The board adopted its revised policy after a consultation that drew many replies."
PROSE = f"<p>{SENTENCE} Operators must report any discharge, and keep samples of it.</p>" * 4
STORY = f"<article><h1>{TITLE}</h1>{PROSE}</article>"


def read(head="", main=STORY, path="/news/water", title=f"{TITLE} | Harbour District"):
    html = (
        f'<html lang="en"><head><title>{title}</title>{head}</head><body>'
        '<div class="date">Friday 2 January 2026</div>'
        f'<header><nav><a href="/">Home</a></nav></header><main>{main}</main>'
        '<aside class="sidebar"><h2>Most read</h2><p>By Zed Other, 1 May 2024</p></aside>'
        "<footer>© 2025 Harbour District</footer>"
    )
    return read_metadata(parse(html), SITE + path, main_text=lambda: SENTENCE)


def meta(attribute, **tags):
    return "".join(
        f'<meta {attribute}="{key.replace("__", ":")}" content="{value}">'
        for key, value in tags.items()
    )


def linked(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def under_headline(html):
    return STORY.replace("</h1>", "</h1>" + html)


ANN = {"author": "Ann Lee", "pubdate": "2025-03-05"}
NOBODY = {"author": "", "pubdate": ""}
ARTICLE = {"@type": "NewsArticle", "author": {"name": "Ann Lee"}, "datePublished": "2025-03-05"}
CASES = {
    "nothing declared": ({}, {"title": TITLE, "content": SENTENCE, "image": "", **NOBODY}),
    "upper case": (
        {"head": '<META NAME="AUTHOR" CONTENT="Ann Lee"><META PROPERTY="OG:TYPE" CONTENT="book">'},
        {"author": "Ann Lee", "type": "book"},
    ),
    "tags in the body": (
        {"main": meta("property", og__image="//cdn.example/a.png") + STORY},
        {"image": "https://cdn.example/a.png"},
    ),
    "itemprop": (
        {"head": meta("itemprop", author="Ann Lee", datePublished="2025-03-05", image="/a.png")},
        {**ANN, "image": SITE + "/a.png"},
    ),
    "Dublin Core": (
        {
            "head": meta("name", **{"DC.Title": TITLE, "DC.Creator": "Ann Lee"})
            + meta("name", **{"DCTERMS.issued": "2025-03-05", "DC.Publisher": "The Board"}),
            "main": PROSE,
            "title": "Item 77",
        },
        {"title": TITLE, "publisher": "The Board", **ANN},
    ),
    "citation tags": (
        {
            "head": meta("name", citation_title=TITLE, citation_author="Lee, Ann")
            + meta("name", citation_author="Chen, Bo", citation_publication_date="2025/3/5"),
            "main": "<h1>Repository</h1>" + PROSE,
        },
        {"title": TITLE, "author": "Lee, Ann; Chen, Bo", "pubdate": "2025-03-05"},
    ),
    "a broken block before a good one": (
        {"head": '<script type="application/ld+json">{"a":</script>' + linked([ARTICLE])},
        ANN,
    ),
    "a reference across blocks": (
        {
            "head": linked({"@type": "Person", "@id": "#p", "name": "Ann Lee"})
            + linked({**ARTICLE, "author": [{"@id": "#p"}], "image": [{"url": "/a.png"}]})
        },
        {**ANN, "image": SITE + "/a.png"},
    ),
    "base address": (
        {"head": '<base href="/static/">' + meta("property", og__video="a.mp4", og__audio="a.mp3")},
        {"media": SITE + "/static/a.mp4", "audio": SITE + "/static/a.mp3"},
    ),
    "only a profile link": (
        {"head": meta("property", article__author="https://social.example/gazette")},
        NOBODY,
    ),
    "visible byline": (
        {"main": under_headline("<p>By <a href='/ann'>Ann Lee</a> | March 5th, 2025</p>")},
        ANN,
    ),
    "the tag holds the site's name": (
        {"head": meta("property", og__title="Harbour District")},
        {"title": TITLE},
    ),
    "the tag ends in the site's name": (
        {"head": meta("property", og__title=f"{TITLE} | Harbour District"), "main": PROSE},
        {"title": TITLE},
    ),
    "a slogan for a heading": (
        {
            "head": meta("property", og__title="Water testing for farms"),
            "main": "<h1>Testing your water has never been easier</h1>" + PROSE,
            "title": "Water testing for farms",
        },
        {"title": "Water testing for farms"},
    ),
    "an article's headline beats its tag": (
        {"head": meta("property", og__title="New water rules: what to know", og__type="article")},
        {"title": TITLE},
    ),
    "a home page keeps the site's name": (
        {"main": "<h1>News of the harbour</h1>", "path": "/", "title": "Gazette - Harbour news"},
        {"title": "Gazette - Harbour news", **NOBODY},
    ),
    "a lone subheading that the title names": (
        {"main": "<h2>Boat training</h2>" + PROSE, "title": "Harbour fire service - Training"},
        {"title": "Boat training"},
    ),
    "a lone subheading about something else": (
        {"main": "<h2>Spring sale</h2>" + PROSE, "title": "Boat training"},
        {"title": "Boat training"},
    ),
    "a home page called Home": (
        {"main": PROSE, "path": "/", "title": "Home - Gazette"},
        {"title": "Gazette"},
    ),
}


@pytest.mark.parametrize(("page", "expected"), CASES.values(), ids=CASES)
def test_fields(page, expected):
    fields = read(**page)
    assert {name: fields[name] for name in expected} == expected


HEADING = '<h2><a href="/news/{n}">Ferry timetable {n}</a></h2>'
BYLINE = '<p class="byline">By Ann Lee, <time datetime="2025-03-0{n}">{n} March 2025</time></p>'
ENTRIES = {
    "articles": f"<article>{HEADING}{BYLINE}<p>{SENTENCE}</p></article>",
    "whole posts": f"<article>{HEADING}{BYLINE}{PROSE * 2}</article>",
    "date first": f"<div>{BYLINE}{HEADING}</div>",
    "no wrapper": HEADING + BYLINE,
    "list items": '<li><a href="/news/{n}">Ferry timetable</a> <span>{n} March 2025</span></li>',
    "table rows": '<table><tr><td>{n} March 2025<td><a href="/{n}.pdf">Minutes</a></table>',
}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_a_list_does_not_take_its_first_entrys_author_or_date(entry):
    entries = "".join(entry.format(n=n) for n in (9, 7, 5, 3))
    fields = read(main=f"<h1>Notices</h1>{entries}", path="/notices", title="Notices")
    assert (fields["title"], fields["author"], fields["pubdate"]) == ("Notices", "", "")


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_a_story_above_a_list_keeps_its_own(entry):
    entries = "".join(entry.format(n=n) for n in (9, 7, 4, 3)).replace("Ann Lee", "Bo Chen")
    fields = read(main=under_headline(BYLINE.format(n=5)) + entries)
    assert {name: fields[name] for name in ANN} == ANN
