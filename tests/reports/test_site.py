import shutil
from collections import Counter
from datetime import datetime
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.services import postgres, remote, s3  # noqa: F401
from tests.support.stores import check_entry, commit, day, save
from trapper.errors import UsageError
from trapper.reports.diff.pages import write_diffs
from trapper.reports.site import sources
from trapper.reports.site.build import write_site
from trapper.reports.site.chart import chart
from trapper.store.records import Source
from trapper.store.store import Store

ATOM = {"": "http://www.w3.org/2005/Atom"}
POLICY, QUIET, GONE, WALLED = (
    f"https://example.org/{n}" for n in ("policy", "quiet", "gone", "wall")
)


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "archive", create=True) as store:
        save(store, POLICY, "Fee is 10", "Fee is 20", title="Fees & <terms>\x01")
        commit(store, check_entry(POLICY, "failed", day(2, 60), reason="blocked"))
        commit(store, check_entry(POLICY, "failed", day(2, 120), reason="blocked"))
        save(store, POLICY, "Fee is 10", images={"https://example.org/a.png": b"picture"})
        save(store, QUIET, "Still")
        save(store, QUIET, "Menu Still", cause="settings")
        save(store, GONE, "Here today")
        commit(store, check_entry(GONE, "gone", day(5), reason="not_found"))
        walled = check_entry(WALLED, "failed", day(5), reason="login_wall")
        walled.source = Source(WALLED, day(5))
        commit(store, walled)
        yield store


def parsed(folder, pattern):
    [path] = folder.glob(pattern)
    return LexborHTMLParser(path.read_text("utf-8"))


def states(page):
    return [row.attributes["data-state"] for row in page.css("#rows > li")]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_index_gives_every_source_its_state(store, tmp_path):
    site = write_site(store, tmp_path / "report")
    assert (site.sources, site.versions, site.changes) == (4, 6, 2)
    index = parsed(tmp_path, "report/index.html")
    assert states(index) == ["changed", "gone", "unchanged", "failing"]
    bars = [title.text() for title in index.css(".chart rect title")]
    assert bars == ["2 Jan 2026: 1 change", "3 Jan 2026: 1 change"]
    assert states(parsed(tmp_path, "report/attention.html")) == ["gone", "failing"]


def test_a_timeline_tells_of_versions_and_outages_newest_first(store, tmp_path):
    write_site(store, tmp_path / "report")
    page = parsed(tmp_path, "report/sources/*policy*")
    assert [heading.text() for heading in page.css(".timeline h3")] == [
        "Version 3 Current",
        "Back again",
        "Could not be fetched",
        "Version 2",
        "Version 1",
    ]
    assert "2 checks in a row" in page.text()
    assert [node.text() for node in page.css("ins")] == ["10", "20"]
    assert (
        parsed(tmp_path, "report/versions/*policy*v2.html").css_first(".saved").text()
        == "Fee is 20"
    )
    quiet = parsed(tmp_path, "report/sources/*quiet*")
    assert "not an edit by the site" in quiet.text() and not quiet.css("ins")


def test_every_link_within_the_site_leads_somewhere(store, tmp_path):
    write_site(store, tmp_path / "report")
    targets = {
        (path.parent / address.partition("#")[0]).resolve()
        for path in (tmp_path / "report").rglob("*.html")
        for node in LexborHTMLParser(path.read_text("utf-8")).css("[href], [src]")
        if ":" not in (address := node.attributes.get("href") or node.attributes["src"])
        and not address.startswith("#")
    }
    assert targets == {path for path in (tmp_path / "report").rglob("*") if path.is_file()}


def test_the_feed_is_atom_and_has_only_the_sites_edits(store, tmp_path):
    write_site(store, tmp_path / "report", base_url="https://example.com/r")
    feed = ElementTree.parse(tmp_path / "report/feed.xml").getroot()
    entries = feed.findall("entry", ATOM)
    assert [entry.findtext("updated", None, ATOM) for entry in entries] == [day(3), day(2)]
    assert feed.findtext("author/name", None, ATOM)
    for element in (feed, *entries):
        assert [len(element.findall(tag, ATOM)) for tag in ("id", "title", "updated")] == [1, 1, 1]
        assert datetime.fromisoformat(element.findtext("updated", None, ATOM)).tzinfo
        link = element.find("link[@rel='alternate']", ATOM).get("href")
        assert (tmp_path / link.replace("https://example.com/r/", "report/")).is_file()
    assert len({element.findtext("id", None, ATOM) for element in (feed, *entries)}) == 3
    assert entries[1].findtext("title", None, ATOM) == "Fees & <terms>\ufffd"
    assert "<del>10</del><ins>20</ins>" in entries[1].findtext("content", None, ATOM)


def test_a_second_run_draws_only_what_changed_and_gives_the_same_site(store, tmp_path, monkeypatch):
    write_site(store, tmp_path / "report")
    save(store, QUIET, "Menu Moving")
    commit(store, check_entry(POLICY, "unchanged", day(9), version=3))
    next(tmp_path.glob("report/versions/*gone*")).unlink()
    read, original = set(), sources._read
    monkeypatch.setattr(sources, "_read", lambda s, r: read.add(r.url) or original(s, r))
    write_site(store, tmp_path / "report")
    assert read == {QUIET, GONE}
    write_site(store, tmp_path / "fresh")
    assert contents(tmp_path / "report") == contents(tmp_path / "fresh")


def test_the_site_of_another_store_replaces_ours_and_spares_the_users_files(store, tmp_path):
    folder = tmp_path / "report"
    write_site(store, folder)
    (folder / "images/logo.png").write_bytes(b"mine")
    (folder / "style.css").write_text("body { color: red }")
    with Store.open(tmp_path / "empty", create=True) as empty:
        assert write_site(empty, folder).left_alone == ["style.css"]
    assert {path.as_posix() for path in contents(folder)} == {
        *("index.html", "attention.html", "feed.xml", "style.css", "images/logo.png")
    }
    assert ElementTree.parse(folder / "feed.xml").find("entry", ATOM) is None
    with pytest.raises(UsageError, match="not written by `trapper diff`"):
        write_diffs(store, None, folder)


def test_a_damaged_version_is_named_and_shown_again_once_it_is_restored(store, trapper, tmp_path):
    text = tmp_path / "archive" / store.path(POLICY, 2, "text.txt")
    text.rename(tmp_path / "backup")
    done = trapper("report")
    assert done.returncode == 3
    assert "2/text.txt is missing" in done.stderr
    assert not parsed(tmp_path, "report/sources/*policy*").css("del")
    (tmp_path / "backup").rename(text)
    assert write_site(store, tmp_path / "report").damage == []
    assert parsed(tmp_path, "report/sources/*policy*").css("del")


def test_deleting_the_index_changes_nothing(store, tmp_path):
    skip_index = shutil.ignore_patterns("catalog.sqlite*")
    shutil.copytree(tmp_path / "archive", tmp_path / "bare", ignore=skip_index)
    with Store.open(tmp_path / "bare") as bare:
        for name, opened in (("a", store), ("b", bare)):
            write_site(opened, tmp_path / name / "report")
            write_diffs(opened, None, tmp_path / name / "diffs")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_store_in_s3_gives_pages_with_their_own_images(remote, tmp_path):  # noqa: F811
    with Store.open(*remote, create=True) as store:
        save(store, POLICY, "Fee is 10")
        save(store, POLICY, "Fee is 20", images={"https://example.org/a.png": b"picture"})
        write_site(store, tmp_path / "report")
        write_diffs(store, None, tmp_path / "diffs")
    version = parsed(tmp_path, "report/versions/*v2.html")
    assert version.css_first(".diff ins").text() == "20"
    image = version.css_first("img[src]").attributes["src"]
    assert (tmp_path / "report/versions" / image).read_bytes() == b"picture"
    assert parsed(tmp_path, "diffs/*policy*").css("img[src^='data:']")


@pytest.mark.parametrize(
    ("first", "unit", "bars", "last_label"),
    [
        ("2026-12-31", "day", 14, "31 Dec 2026"),
        ("2026-01-01", "week", 53, "28 Dec 2026"),
        ("2024-01-31", "month", 36, "Dec 2026"),
        ("1999-06-01", "year", 28, "2026"),
    ],
)
def test_the_chart_picks_a_unit_and_loses_no_change(first, unit, bars, last_label):
    drawn = chart(Counter([first, *["2026-12-31"] * 132]), first, "2026-12-31")
    assert (drawn.unit, len(drawn.bars), drawn.bars[-1][0]) == (unit, bars, last_label)
    assert sum(count for _, count in drawn.bars) == 133
    assert drawn.top == 140
