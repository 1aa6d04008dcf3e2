import gzip
import hashlib
import json
import re
import shutil

import pytest

from tests.support.command import LOOPBACK
from tests.support.pdfs import prose_pdf
from tests.support.web import Page, article, redirect

PHRASES = {"opening": "Operators must keep", "closing": "taking the sample."}
OLD_DATE = "Mon, 01 Jan 2024 10:00:00 GMT"
BOT_CHECK = "<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>"


def picture(colour):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><rect fill="{colour}"/></svg>'
    return Page(svg, content_type="image/svg+xml")


def test_a_page_is_saved_whole(tracker, site):
    site.add("/weir.svg", picture("red"))
    html = article(extra='<p>See <a href="/fees">the fees</a>.</p><img src="/weir.svg" alt="Weir">')
    url = site.add("/a", Page(html, headers={"Set-Cookie": "session=hush"}))
    (row,) = tracker.archive(site.add("/old", redirect(url, 301)))
    assert (row["outcome"], row["version"]) == ("new", 1)
    folder = tracker.path(row["url"], 1, "record.json").parent
    record = json.loads((folder / "record.json").read_text())
    assert (folder / "raw.html").read_text() == html
    assert record["files"] == {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in ("raw.html", "snippet.html", "text.txt")
    }
    assert record["exchange"]["hops"] == [{"url": site.base + "/old", "status": 301}]
    assert record["metadata"]["title"] == "Rules on water"
    assert "hush" not in json.dumps(record)
    text = (folder / "text.txt").read_text()
    assert text.index("25 milligrams") < text.index(site.base + "/fees") < text.index("/weir.svg")
    shown = re.search(r' src="([^"]+)"', (folder / "snippet.html").read_text())[1]
    assert (folder / shown).read_text() == picture("red").body


def test_kinds_of_file(tracker, site):
    pdf = prose_pdf(["The limit is 25 milligrams."])
    urls = [
        site.add("/page.html", Page(pdf)),
        site.add("/notes", Page("The limit is 25.", content_type="text/plain")),
        site.add("/form.docx", Page(b"PK\x03\x04one", content_type="application/octet-stream")),
    ]
    tracker.archive(*urls)
    names = [sorted(tracker.versions(url)[0].files) for url in urls]
    assert names == [["raw.pdf", "text.txt"], ["raw.txt", "text.txt"], ["raw.docx"]]
    site.add("/form.docx", Page(b"PK\x03\x04two", content_type="application/octet-stream"))
    assert [row["url"] for row in tracker.update() if row["outcome"] == "changed"] == urls[2:]


def test_a_locked_pdf_is_kept_and_every_row_says_why_it_has_no_text(tracker, site):
    rows = tracker.archive(site.add("/a.pdf", Page(prose_pdf(["Secret."], locked=True))))
    rows += tracker.update()
    assert [(row["outcome"], row["reason"]) for row in rows] == [
        ("new", "password"),
        ("unchanged", "password"),
    ]


def test_one_url_is_one_source(tracker, site):
    url = site.add("/a", article())
    rows = tracker.archive(
        {"url": url.replace("//", "//ann:hush@"), "collection": "law", **PHRASES},
        {"url": url + "#top", "collection": "water"},
    )
    assert [(row["url"], row["outcome"]) for row in rows] == [(url, "new")] * 2
    assert len(site.requests) == 1
    assert tracker.archive({"url": url, "collection": "2027"})[0]["outcome"] == "unchanged"
    source = tracker.source(url)
    assert source.collections == ["law", "water", "2027"]
    assert source.scope.opening == PHRASES["opening"]
    files = (path for path in tracker.folder.rglob("*") if path.is_file())
    assert not any(b"hush" in path.read_bytes() for path in files)


def test_rows_that_disagree_fail_and_track_nothing(tracker, site):
    url = site.add("/a", article())
    rows = tracker.archive({"url": url, **PHRASES}, {"url": url, "opening": "A reading above"})
    assert [row["reason"] for row in rows] == ["conflicting_rows"] * 2
    assert not site.requests
    assert tracker.update() == []


def test_even_a_quiet_run_names_a_row_that_it_could_not_use(trapper):
    done = trapper("archive", trapper.write("in.txt", ["ftp://files.example/a"]), "--quiet")
    assert (done.returncode, done.stdout) == (3, "")
    assert "ftp://files.example/a: only http and https" in done.stderr


def test_a_url_that_fails_at_first_stays_tracked(tracker, site):
    (row,) = tracker.archive(site.base + "/a")
    assert (row["outcome"], row["reason"], row["version"]) == ("failed", "not_found", None)
    site.add("/a", article())
    assert tracker.outcomes() == ["new"]


def test_lost_phrases_are_named_and_the_body_is_kept(tracker, site):
    url = site.add("/a", article())
    (row,) = tracker.archive({"url": url, "opening": "Operators must", "closing": "no such words"})
    assert row["reason"] == "anchors_not_found"
    assert "no such words" in row["detail"]
    assert gzip.decompress((tracker.folder / row["capture"]).read_bytes()).decode() == article()


def test_new_phrases_are_not_an_edit_by_the_site(tracker, site):
    url = site.add("/a", article())
    tracker.archive(url)
    (row,) = tracker.archive({"url": url, **PHRASES})
    assert (row["outcome"], row["version"]) == ("unchanged", 2)
    assert tracker.text(url, 2).startswith("Operators must keep")
    site.add("/a", article(limit="75"))
    (row,) = tracker.archive({"url": url, "opening": "-", "closing": "-"})
    assert (row["outcome"], row["version"]) == ("changed", 4)
    assert [each.cause for each in tracker.versions(url)] == [
        "site",
        "settings",
        "settings",
        "site",
    ]
    assert tracker.text(url, 3) == tracker.text(url, 1)


def test_phrases_that_select_the_same_text_make_no_version(tracker, site):
    url = site.add("/a", Page(article(), headers={"ETag": '"1"'}))
    tracker.archive({"url": url, **PHRASES})
    (row,) = tracker.archive({"url": url, "middle": "each reading"})
    assert (row["outcome"], row["version"]) == ("unchanged", 1)
    tracker.update()
    assert ["If-None-Match" in seen.headers for seen in site.requests] == [False, False, True]


def test_a_new_extractor_is_not_an_edit_by_the_site(tracker, site):
    from tests.support import stores
    from trapper.store.store import Store

    url = site.add("/a", article())
    entry = stores.version_entry(url, "What an older extractor made of it.", 1)
    entry.record.extractor, entry.files["raw.html"] = 0, article().encode()
    with Store.open(tracker.folder, create=True) as store:
        stores.commit(store, entry)
    assert tracker.outcomes() == ["unchanged"]
    assert [each.cause for each in tracker.versions(url)] == ["site", "extractor"]
    assert "25 milligrams" in tracker.text(url, 2)


def test_an_edit_outside_the_chosen_passage_is_kept_once(tracker, site):
    url = site.add("/a", article())
    tracker.archive(url)
    site.add("/a", article().replace("1 Quay Street", "9 Mill Lane"))
    (row,) = tracker.update()
    assert row["outcome"] == "unchanged"
    assert b"9 Mill Lane" in gzip.decompress((tracker.folder / row["capture"]).read_bytes())
    site.add("/a", site.pages["/a"] + "<!-- another nonce -->")
    assert not tracker.update()[0]["capture"]


def test_an_edit_in_a_caption_shows_in_the_text_file_and_the_diff(trapper, tracker, site):
    figure = '<figure><img src="/a.png"><figcaption>Photo: the weir in {}</figcaption></figure>'
    url = site.add("/a", article(extra=figure.format(1998)))
    tracker.archive(url, options=["--no-images"])
    site.add("/a", article(extra=figure.format(1989)))
    assert tracker.outcomes("--no-images") == ["changed"]
    assert "the weir in 1989" in tracker.text(url, 2)
    assert "[-1998-]{+1989+}" in trapper("diff", url, "--terminal").stdout


def test_validators_spare_the_download(tracker, site):
    def answer(handler):
        if handler.headers["If-None-Match"] == '"1"':
            return Page(status=304)
        return Page(article(), headers={"ETag": '"1"', "Last-Modified": OLD_DATE})

    tracker.archive(site.add("/a", answer))
    assert tracker.outcomes() + tracker.outcomes() == ["unchanged"] * 2
    assert [seen.headers.get("If-Modified-Since") for seen in site.requests[1:]] == [OLD_DATE] * 2


def test_validators_from_the_second_of_the_fetch_are_not_trusted(tracker, site):
    same_second = {"ETag": '"1"', "Last-Modified": OLD_DATE, "Date": OLD_DATE}
    tracker.archive(site.add("/a", Page(article(), headers=same_second)))
    tracker.update()
    assert not {"If-None-Match", "If-Modified-Since"} & set(site.requests[1].headers)


def test_a_304_from_another_page_is_not_believed(tracker, site):
    def unmodified(handler):
        return Page(status=304) if handler.headers["If-Modified-Since"] else article(limit="75")

    tracker.archive(site.add("/a", Page(article(), headers={"Last-Modified": OLD_DATE})))
    site.add("/a", redirect(site.add("/b", unmodified)))
    assert tracker.outcomes() == ["changed"]


def test_a_page_that_only_forwards_is_passed_through_and_never_asked_if_modified(tracker, site):
    stub = '<meta http-equiv="refresh" content="0; url=/b"><p>This page has moved.</p>'
    url = site.add("/a", lambda h: Page(status=304) if h.headers["If-Modified-Since"] else stub)
    site.add("/b", Page(article(), headers={"Last-Modified": OLD_DATE}))
    tracker.archive(url)
    site.add("/b", article(limit="75"))
    assert tracker.outcomes() == ["changed"]
    assert "75 milligrams" in tracker.text(url, 2)


def test_a_page_that_stops_half_way_replaces_nothing(tracker, site):
    url = site.add("/a", article())
    tracker.archive(url)
    site.add("/a", article().partition("<p>A reading")[0])
    (row,) = tracker.update()
    assert (row["outcome"], row["reason"], row["version"]) == ("failed", "cut_off", 1)


def test_a_failed_image_is_saved_on_a_later_run(tracker, site):
    images = '<img src="/one.svg" alt="One"><img src="/two.svg" alt="Two">'
    site.add("/one.svg", picture("red"))
    urls = [site.add(f"/{name}", article(name, extra=images)) for name in ("air", "soil")]
    tracker.archive(*urls)
    assert site.paths().count("/one.svg") == 1
    before = tracker.path(urls[0], 1, "record.json").read_bytes()
    site.add("/two.svg", picture("blue"))
    assert tracker.outcomes() == ["unchanged"] * 2
    assert tracker.path(urls[0], 1, "record.json").read_bytes() == before
    late = tracker.source(urls[0]).late_images[site.base + "/two.svg"]
    assert (tracker.folder / late).read_text() == picture("blue").body
    assert site.paths().count("/one.svg") == 1


def test_images_are_guarded_and_limited(trapper, tracker, proxy, site):
    sources = [site.add("/in.svg", picture("red")), "/page.png", "/big.svg", "/over.svg"]
    proxy.add("/page.png", article())
    proxy.add("/big.svg", picture("x" * 2000))
    images = "".join(f'<img src="{source}" alt="A chart">' for source in sources)
    url = proxy.add("https://news.example/a", article(extra=images))
    limits = ("-s", "TRAPPER_MAX_IMAGES=3", "-s", "TRAPPER_MAX_IMAGE_SIZE=1900")
    assert trapper.rows("archive", url, "--proxy", proxy.base, *limits)[0]["outcome"] == "new"
    reasons = [image.reason for image in tracker.versions(url)[0].images]
    assert reasons == ["private_address", "not_an_image", "too_large", "too_many_images"]
    assert not site.requests


def test_update_can_be_limited(trapper, tracker, site):
    air, soil = (site.add(f"/{name}", article(name)) for name in ("air", "soil"))
    tracker.archive({"url": air, "collection": "sky"}, soil)
    assert [row["url"] for row in tracker.update("--collection", "sky")] == [air]
    assert tracker.update("--older-than", "1h") == []
    assert len(tracker.update("--older-than", "0.01s")) == 2
    assert trapper("update", "--collection", "skye", *LOOPBACK).returncode == 2


def test_untrack_keeps_the_versions(trapper, tracker, site):
    url = site.add("/a", article())
    tracker.archive(url)
    assert trapper("untrack", url).returncode == 0
    assert tracker.update() == []
    assert len(tracker.versions(url)) == 1
    assert trapper("untrack", site.base + "/other").returncode == 2
    tracker.archive(url)
    assert tracker.outcomes() == ["unchanged"]


def test_accept_overrules_one_verdict_and_remembers(trapper, tracker, site):
    url = site.add("/a", "<title>Page not found</title><h1>Page not found</h1><p>A poem, 1.</p>")
    assert tracker.archive(url)[0]["reason"] == "soft_404"
    assert trapper("accept", url).returncode == 0
    assert "A poem, 1." in tracker.text(url, 1)
    assert tracker.outcomes() == ["unchanged"]
    assert trapper("accept", url).returncode == 2
    site.add("/a", site.pages["/a"].replace("poem, 1", "poem, 2"))
    assert tracker.outcomes() == ["changed"]
    site.add("/a", BOT_CHECK)
    assert tracker.update()[0]["reason"] == "blocked"


def test_shards_split_the_hosts_and_duplicate_nothing(tracker, new_site):
    urls = [new_site().add("/a", article()) for _ in range(8)]
    rows = [row for n in (1, 2, 3) for row in tracker.archive(*urls, options=("--shard", f"{n}/3"))]
    assert sorted((row["url"], row["outcome"]) for row in rows) == sorted((u, "new") for u in urls)
    outcomes = tracker.outcomes("--shard", "1/2") + tracker.outcomes("--shard", "2/2")
    assert outcomes == ["unchanged"] * 8


def test_a_home_page_or_teaser_that_quotes_the_opening_replaces_nothing(tracker, site):
    opening = "The board sets out below"
    urls = [site.add(f"/rules/{name}", article()) for name in ("moved", "locked")]
    tracker.archive(*({"url": url, "opening": opening} for url in urls))
    site.add("/", article(limit="40"))
    site.add("/rules/moved", redirect("/"))
    teaser = f"<p>{opening} how water is measured.</p><p>Subscribe to continue reading.</p>"
    site.add("/rules/locked", f"<html><body><main><h1>Rules</h1>{teaser}</main></body></html>")
    assert {row["url"]: row["reason"] for row in tracker.update()} == dict(
        zip(urls, ["redirected_home", "login_wall"], strict=True)
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_an_edit_is_seen_after_a_page_becomes_a_shell_with_the_same_text(trapper, tracker, site):
    tracker.archive(url := site.add("/a", article()))
    loads = "fetch('/text').then(r => r.text()).then(t => document.body.innerHTML = t)"
    shell = f'<html><body><div id="root"></div><script>{loads}</script></body></html>'
    site.add("/a", Page(shell, headers={"ETag": '"shell"'}))
    for limit, outcome in (("25", "unchanged"), ("26", "changed")):
        site.add("/text", article(limit=limit).partition("<body>")[2])
        assert trapper.rows("update", *LOOPBACK)[0]["outcome"] == outcome
    assert "26 milligrams" in tracker.text(url, 2)


def test_a_longer_page_that_ends_with_its_connection_half_way_replaces_nothing(tracker, site):
    tracker.archive(site.add("/a", article()))
    start = article(head=f"<style>{'p {} ' * 500}</style>").partition("<p>A reading")[0]
    site.add("/a", lambda h: h.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{start}".encode()) and None)
    assert tracker.update()[0]["reason"] == "cut_off"
