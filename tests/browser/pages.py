"""Scripted pages of our own, and a way to archive many of them with one browser."""

import json
from dataclasses import dataclass

import pytest

from tests.support.web import Page, article
from trapper.fetch.browser.chromium import find_program
from trapper.store.store import Store

needs_chromium = pytest.mark.skipif(not find_program(None), reason="needs Chromium")
PATIENCE = ("-s", "TRAPPER_BROWSER_PATIENCE=1.5")
FROM_DATA = "get('data').then(show)"


def shell(script=FROM_DATA, head=""):
    """`show(words)` builds the article, with these words in a paragraph of it."""
    body = article(extra="<p id=said>The inspector wrote: WORDS.</p>").partition("<body>")[2]
    return f"""<!doctype html><html><head><title>App</title>{head}</head><body>
<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div><script>
const built = (words) => {json.dumps(body)}.replace("WORDS", words);
const show = (words) => {{ root.innerHTML = built(words) }};
const get = (...given) => fetch(...given).then((answer) => answer.json());
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
{script}</script></body></html>"""


def data(value, **keywords):
    return Page(json.dumps(value), content_type="application/json", **keywords)


def script(code, **keywords):
    return Page(code, content_type="text/javascript", **keywords)


@dataclass
class Result:
    row: dict
    text: str = ""
    rendered: str = ""

    @property
    def said(self):
        assert self.text, self.row
        return self.text.partition("The inspector wrote: ")[2].partition(".\n")[0]

    @property
    def failure(self):
        assert self.row["outcome"] == "failed", self
        return self.row["reason"]


def results(trapper, rows):
    """Each row, with the files of its version."""
    found = []
    with Store.open(trapper.folder / "archive") as store:
        for row in rows:
            names = ("text.txt", "rendered.html") if row["version"] else ()
            paths = [
                trapper.folder / "archive" / store.path(row["url"], row["version"], name)
                for name in names
            ]
            found.append(Result(row, *(p.read_text("utf-8") if p.exists() else "" for p in paths)))
    return found


def archive(trapper, rows, *options, **keywords):
    rows = [{"url": row} if isinstance(row, str) else row for row in rows]
    trapper.write("in.jsonl", map(json.dumps, rows))
    done = trapper.rows("archive", "in.jsonl", "--no-images", *PATIENCE, *options, **keywords)
    return results(trapper, done)


def update(trapper, *options):
    return results(trapper, trapper.rows("update", "--no-images", *PATIENCE, *options))
