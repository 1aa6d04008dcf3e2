import pytest
from hypothesis import given
from hypothesis import strategies as st

from trapper.extract.metadata import FIELDS
from trapper.extract.metadata.reader import read_metadata
from trapper.extract.tree import parse

URL = "https://gazette.example/news/water"
TITLE = "Board tightens water rules"
PROSE = "<p>" + "The board met on 9 January 2024 and heard a report by Some Engineer. " * 4 + "</p>"


def read(html, url=URL):
    return read_metadata(parse(html), url)


def article(under="", *, head="", before="", end="", after="", url=URL):
    return read(
        f"<title>{TITLE} | Gazette</title>{head}<body>{before}<main><article><h1>{TITLE}</h1>"
        f"{under}{PROSE * 4}{end}</article>{after}</main>",
        url,
    )


TITLES = {
    "headline first": f"<title>Water rules: board acts</title><h1>{TITLE}</h1>",
    "site name dropped": f"<title>{TITLE} - Gazette</title>",
    "logo heading": f'<title>Our Town » {TITLE}</title><h1><a href="/">Our Town</a></h1>'
    f"<h2>{TITLE}</h2>",
    "kicker": f'<title>{TITLE}</title><h1><span class="kicker">Drought</span>{TITLE}</h1>',
    "unmarked kicker": f"<title>Drought: {TITLE}</title><h1><b>Drought</b> <b>{TITLE}</b></h1>",
    "h1 for every section": f"<title>Random thoughts of a harbour engineer - {TITLE}</title>"
    f"<h2>Random thoughts of a harbour engineer</h2><h1>{TITLE}</h1>" + "<h1>A section</h1>" * 4,
    "permalink": f'<h1>{TITLE}<a class="headerlink" href="#a">¶</a></h1>',
    "line break and style": "<h1><style>b{}</style>Board tightens<br>water <b>r</b>ules</h1>",
    "a copy for each screen": f"<h1><span>{TITLE}</span><span>{TITLE}</span></h1>",
    "slogan": f'<meta property="og:title" content="{TITLE}"><h1>We keep it flowing</h1>',
    "icon title": f"<body><svg><title>Close</title></svg><title>{TITLE}</title>",
    "menu heading": f"<title>{TITLE} - Guides for all the residents here</title>"
    f"<nav><h2>Guides for all the residents here</h2></nav><h1>{TITLE}</h1>",
}


@pytest.mark.parametrize("name", TITLES)
def test_title(name):
    assert read(TITLES[name])["title"] == TITLE


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Weirs - the new rules</title>", "Weirs - the new rules"),
        ("<h1><ruby>水<rt>みず</rt></ruby>の規則</h1>", "水の規則"),
        (
            "<title>水务委员会收紧规则_港口日报</title><h2>水务委员会收紧规则</h2>",
            "水务委员会收紧规则",
        ),
        ("<title>水务委员会收紧规则-港口新闻网</title>", "水务委员会收紧规则"),
        ("<title>Red\x1b[31m alert</title>", "Red[31m alert"),
    ],
)
def test_title_text(html, title):
    assert read(html)["title"] == title


BYLINES = {
    "<p>By Ann Lee</p>": "Ann Lee",
    "<p>By Ann Lee, Senior Editor | March 5, 2025</p>": "Ann Lee",
    "<p>By Ann Lee, Bo Chen and Jan van Dijk on 5 March 2025</p>": "Ann Lee; Bo Chen; Jan van Dijk",
    "<p>By <a>Ann Lee</a> and <a>Bo Chen</a> <a>Local News</a></p>": "Ann Lee; Bo Chen",
    "<p>Posted on March 5, 2025 by <a>weir_fan</a></p>": "weir_fan",
    "<p>Written by Ann Lee, PhD</p>": "Ann Lee, PhD",
    "<p>Von Jürgen Weiß, Berlin</p>": "Jürgen Weiß",
    "<p>Por José Ortega y Gasset</p>": "José Ortega y Gasset",
    "<p>Автор: Анна Ли</p>": "Анна Ли",
    "<p>作者：王小明</p>": "王小明",
    "<p>بقلم أحمد علي</p>": "أحمد علي",
    "<dl><dt>Author</dt><dd>Ann Lee</dd></dl>": "Ann Lee",
    '<p><a class="author">Ann Lee</a><a class="author">Bo Chen</a>': "Ann Lee; Bo Chen",
    '<p><a href="/people/ann">Ann Lee</a></p>': "Ann Lee",
    '<p class="byline">March 5, 2025</p>': "",
    '<p class="byline"><a href="/category/local">Local News</a></p>': "",
    "<p>Photo by Ann Lee</p>": "",
    "<p>By the end of the year</p>": "",
    "<p>By Ann Lee</p><p>Reviewed by Bo Chen</p>": "Ann Lee",
}


@pytest.mark.parametrize("html", BYLINES)
def test_byline(html):
    assert article(html)["author"] == BYLINES[html]


@pytest.mark.parametrize("value", ["https://social.example/ann", "admin", "Gazette", "Web GmbH"])
def test_a_person_comes_before_a_link_an_account_or_a_firm(value):
    head = f'<meta name="author" content="{value}">'
    assert article("<p>By Ann Lee</p>", head=head)["author"] == "Ann Lee"


STAMP = '<span class="author">Bo Chen</span> <time datetime="2025-06-01">1 June 2025</time>'
DECOYS = {
    "comment": {"after": f'<ol class="comment-list"><li>{STAMP}</li></ol>'},
    "comment's microdata": {
        "after": '<div itemscope itemtype="https://schema.org/Comment">'
        '<meta itemprop="author" content="Bo Chen">'
        '<meta itemprop="datePublished" content="2025-06-01"></div>'
    },
    "teaser": {"after": f'<div><h3><a href="/f">Ferry timetable for spring</a></h3>{STAMP}</div>'},
    "side bar": {"after": f'<div class="sidebar">{STAMP}</div>'},
    "bare aside": {"after": f"<aside><h2>Most read</h2><p>{STAMP}</p></aside>"},
    "masthead": {"before": '<div class="date"><time datetime="2026-01-02">Friday</time></div>'},
    "site header": {"before": "<header><p>Friday 2 January 2026</p></header>"},
    "copyright": {"end": '<p class="meta">© 2 January 2026 Harbour District</p>'},
    "birthday": {"under": "<table><tr><th>Born</th><td>5 March 2001</td></tr></table>"},
    "future": {"under": "<p>5 March 2150</p>"},
    "timeline": {"end": "<p>5 March 2020</p><p>Built.</p><p>6 May 2021</p><p>Opened.</p>"},
    "day and month unclear": {"under": "<p>03/04/2025</p>"},
}


@pytest.mark.parametrize("name", DECOYS)
def test_other_peoples_names_and_dates_are_left_alone(name):
    found = article(**DECOYS[name])
    assert (found["author"], found["pubdate"]) == ("", "")


def test_a_list_page_has_no_author_or_date():
    found = read(
        f"<h1>Latest</h1><p>One</p><p>Two</p><div>{STAMP}</div>", "https://gazette.example/"
    )
    assert (found["author"], found["pubdate"]) == ("", "")


def test_a_thread_is_its_first_posts():
    posts = [("ann_l", "2025-03-05"), ("bo_c", "2025-03-09")]
    found = read(
        "<h1>Weir broken?</h1>"
        + "".join(
            f'<div>{PROSE * 3}<a class="username">{n}</a> <time>{d}</time></div>' for n, d in posts
        )
    )
    assert (found["author"], found["pubdate"]) == posts[0]


PUBLISHED = '<meta property="article:published_time" content="2025-03-06T01:00:00Z">'
DATES = {
    "under the headline": ({"under": "<p>5. März 2025</p>"}, "2025-03-05", ""),
    "both": (
        {"under": "<p>Updated 19 Aug 2025, published 5 Mar 2025</p>"},
        "2025-03-05",
        "2025-08-19",
    ),
    "update last": (
        {"under": "<p>5 Mar 2025</p><p>Updated 19 Aug 2025</p>"},
        "2025-03-05",
        "2025-08-19",
    ),
    "shown as updated only": (
        {"end": "<p>Last updated 19 August 2025</p>"},
        "2025-08-19",
        "2025-08-19",
    ),
    "tagged as modified only": (
        {"head": '<meta itemprop="dateModified" content="2025-08-19">'},
        "",
        "2025-08-19",
    ),
    "opening a paragraph": ({"under": PROSE.replace("<p>", "<p>05.03.2025 – ")}, "2025-03-05", ""),
    "at the end": ({"end": "<p>Veröffentlicht am 05.03.2025</p>"}, "2025-03-05", ""),
    "in the address": ({"url": "https://gazette.example/2025/03/05/water"}, "2025-03-05", ""),
    "by the country": (
        {"under": "<p>05/03/2025</p>", "url": "https://gazette.example.uk/a"},
        "2025-03-05",
        "",
    ),
    "the local day": (
        {"head": PUBLISHED, "under": "<p>March 5, 2025 8:00 pm</p>"},
        "2025-03-05",
        "",
    ),
    "a subtitle's date": (
        {"head": PUBLISHED, "under": "<p>Minutes of the meeting of 4 March 2025</p>"},
        "2025-03-06T01:00:00+00:00",
        "",
    ),
}


@pytest.mark.parametrize("name", DATES)
def test_dates(name):
    parts, pubdate, modified = DATES[name]
    found = article(**parts)
    assert (found["pubdate"], found["modified"]) == (pubdate, modified)


def test_deep_nesting():
    nest = '<div class="author title date">' * 3000
    assert read(f"<h1>{TITLE}</h1>{nest}<h2>{'<span>' * 3000}x")["title"] == TITLE


SCRAPS = st.sampled_from(
    [*BYLINES, *TITLES.values(), STAMP, PROSE, "<h1>", "</h1>", "<main>", "<!-- x -->", "<a href>",
     "<!DOCTYPE html>", "<template>", "<svg>", "<table>", "<time>", "<p class=date>", "By", " | "]
)  # fmt: skip


@given(st.lists(SCRAPS | st.text(max_size=8), max_size=12))
def test_any_markup_gives_every_field_and_leaves_the_tree_alone(scraps):
    tree = parse("".join(scraps))
    html = tree.html
    assert tuple(read_metadata(tree, URL)) == FIELDS
    assert tree.html == html
