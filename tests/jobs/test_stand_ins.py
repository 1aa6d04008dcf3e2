"""A few stock words in place of a page are a bad fetch. A few words of the site's own are news."""

import re

from tests.support.pdfs import prose_pdf
from tests.support.web import Page, article


def plain(text, content_type="text/plain"):
    return Page(text, content_type=content_type)


def json(text):
    return plain(text, "application/json")


def in_template(words):
    return re.sub(r"(?s)</h1>.*</article>", f"</h1><p>{words}</p></article>", article())


STAND_INS = [
    *("OK", "Loading...", "Service unavailable", "{}", "<html><body>It works!</body></html>"),
    *map(plain, ["OK", "Loading…", "0", "no healthy upstream", "Server busy, try again later."]),
    *map(
        json,
        [
            "{}",
            "[]",
            "null",
            '{"ok": true}',
            '{"status": "ok", "data": []}',
            '{"error": "pool drained"}',
        ],
    ),
    plain("<?xml version='1.0'?><status>OK</status>", "text/xml"),
    plain(b"\0\0\0\0", "application/octet-stream"),
    in_template("Loading..."),
]
EDITS = [
    *("Retracted.", "本文已撤回", "<p>These rules were withdrawn on 3 May.</p>"),
    *map(in_template, ["Withdrawn", "The ferry service is unavailable.", "OK. We were wrong.", ""]),
    *map(in_template, ["None", "Failed", "412", "❌"]),
    plain("Closed on Monday"),
    *map(json, ['{"deaths": 412}', '{"licensed": false}', '{"vote": "failed", "ayes": 200}']),
    *map(json, ['{"status": "retracted"}', '{"retracted": true}']),
]


def test_a_stand_in_replaces_nothing_and_a_short_notice_is_an_edit(tracker, site):
    pages = {site.add(f"/p{n}", article()): page for n, page in enumerate(STAND_INS + EDITS)}
    tracker.archive(*pages)
    site.pages.update(pages)
    rows = {row["url"]: row for row in tracker.update()}
    found = [(page, rows[url]["outcome"], rows[url]["version"]) for url, page in pages.items()]
    assert found == [(p, "failed", 1) for p in STAND_INS] + [(p, "changed", 2) for p in EDITS]


def test_files_and_passages_are_guarded_too_but_a_status_may_become_ok(tracker, site):
    status = article(extra="<p id=state>Down</p>")
    pdf = site.add("/a.pdf", plain(prose_pdf(["The limit is 25."]), "application/pdf"))
    passage, light = site.add("/passage", article()), site.add("/light", plain("Down"))
    chosen = site.add("/chosen", status.replace("Down", "Down for a long while. " * 9))
    rows = [{"url": passage, "opening": "Operators must"}, {"url": chosen, "selector": "#state"}]
    tracker.archive(pdf, light, *rows)
    site.pages.update(dict.fromkeys([pdf, passage, light], plain("OK")))
    site.add("/chosen", status.replace("Down", "OK"))
    outcomes = {row["url"]: row["outcome"] for row in tracker.update()}
    assert outcomes == {pdf: "failed", passage: "failed", light: "changed", chosen: "changed"}


def test_a_list_that_was_really_emptied_can_be_accepted(trapper, tracker, site):
    full = json(str(list(range(100))))
    url = site.add("/a", [full, json("[]"), full, json("[]")])
    tracker.archive(url)
    (row,) = tracker.update()
    assert (row["reason"], row["detail"]) == ("empty_page", 'The site served only "[]"')
    assert trapper("accept", url).returncode == 0
    assert tracker.outcomes() + tracker.outcomes() == ["changed", "changed"]
