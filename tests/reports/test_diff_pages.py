from datetime import date, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.stores import check_entry, commit, day, save, version_entry
from trapper import extract_page
from trapper.errors import UsageError
from trapper.reports.diff import pages
from trapper.reports.diff.comparison import compare
from trapper.reports.diff.pages import write_diffs
from trapper.reports.diff.plain import as_text
from trapper.scope import Scope
from trapper.store.errors import DamagedFile
from trapper.store.store import Store

URL = "https://example.org/policy"
OTHER = "https://example.net/news"


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "archive", create=True) as opened:
        yield opened


def marked(path, tag):
    return [node.text() for node in LexborHTMLParser(path.read_text("utf-8")).css(f".diff {tag}")]


def file_of(store, version, name, tmp_path):
    return tmp_path / "archive" / store.path(URL, version, name)


@pytest.mark.parametrize(
    ("since", "versions", "removed"),
    [
        (None, [1, 2, 3], ["one"]),
        ("2020-01-01", [1, 2, 3], ["one"]),
        ("28 February 2026", [1, 2, 3], ["one"]),
        (date(2026, 3, 1), [2, 3], ["two"]),
        ("2026-03-02", [3], []),
    ],
)
def test_a_cut_off_is_the_start_of_its_day_in_utc(store, since, versions, removed):
    save(store, URL, "Rate one", at="2026-02-01T12:00:00.000000Z")
    save(store, URL, "Rate two", at="2026-02-28T23:59:59.999999Z")
    save(store, URL, "Rate three", at="2026-03-01T00:00:00.000000Z")
    comparison = compare(store, URL, since=since)
    assert [record.version for record in comparison.versions] == versions
    assert comparison.removed == removed
    assert comparison.changed == bool(removed)


def test_two_version_numbers_in_either_order(store):
    save(store, URL, "a one", "a two", "a three", "a four")
    comparison = compare(store, "EXAMPLE.org/policy#top", versions=(3, 2))
    assert (comparison.removed, comparison.added) == (["two"], ["three"])


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        (OTHER, {}, "is not in the store"),
        (URL, {"versions": (1, 9)}, "has no version 9: its newest is 2"),
        (URL, {"versions": (2, 2)}, "two different"),
        (URL, {"versions": (1, 2), "since": "2026-01-01"}, "not both"),
        (URL, {"since": "03/04/2026"}, "ambiguous"),
    ],
)
def test_what_cannot_be_compared_is_refused(store, url, options, message):
    save(store, URL, "one", "two")
    with pytest.raises(UsageError, match=message):
        compare(store, url, **options)


def test_a_change_that_was_undone_still_shows(store, tmp_path):
    save(store, URL, "We never sell data", "We may sell data", "We never sell data")
    comparison = compare(store, URL)
    assert comparison.changed and comparison.reverted
    assert "[-never-]{+may+}" in str(comparison)
    diffs = write_diffs(store, None, tmp_path / "diffs")
    assert diffs.rows[0].state == "reverted"
    assert marked(diffs.pages[0], "ins") == ["may", "never"]


def test_a_new_reading_is_not_a_change_by_the_site(store, tmp_path):
    save(store, URL, "Fee is 10")
    save(store, URL, "Menu. Fee is 10", cause="settings")
    assert not compare(store, URL).changed
    assert write_diffs(store, None, tmp_path / "diffs").pages == []
    assert "{+Menu.+}" in str(compare(store, URL, versions=(1, 2)))

    save(store, URL, "Menu. Fee is 20")
    save(store, URL, "Fee is 20", cause="extractor")
    save(store, URL, "Fee is 25", "Fee is 30")
    comparison = compare(store, URL)
    assert (comparison.removed, comparison.added) == (["10", "20"], ["20", "30"])


def test_an_edit_that_came_with_new_phrases_says_so(store):
    save(store, URL, "Menu. Fee is 10")
    save(store, URL, "Charge is 20", scope=Scope(opening="Charge"))
    assert "the phrases or selector changed too" in compare(store, URL).summary


def test_changed_links_and_images_are_listed_and_noise_is_not(store, tmp_path):
    kept, chart = "https://example.org/kept", "https://example.org/chart.png"
    save(store, URL, "co\xadop", links=[f"{kept}?utm_source=a", OTHER], images={chart: b"old"})
    save(store, URL, "coop", links=[f"{kept}?utm_source=b"], images={chart: b"new"})
    comparison = compare(store, URL)
    assert comparison.summary == "1 link removed; 1 image added, 1 removed"
    assert f"- link {OTHER}" in str(comparison)
    page = LexborHTMLParser(write_diffs(store, None, tmp_path / "d").pages[0].read_text("utf-8"))
    assert [image.attributes["src"] for image in page.css("img")] == [
        "data:image/png;base64,b2xk",
        "data:image/png;base64,bmV3",
    ]


@pytest.mark.parametrize(("name", "content"), [("text.txt", "Fee"), ("record.json", "{")])
def test_damage_does_not_pass_for_an_edit_or_for_none(store, tmp_path, name, content):
    save(store, URL, "Fee is 10", "Fee is 20")
    save(store, OTHER, "one", "two")
    file_of(store, 2, name, tmp_path).write_text(content)
    with pytest.raises(DamagedFile, match=name):
        compare(store, URL)
    rows = write_diffs(store, None, tmp_path / "diffs").rows
    assert {row.url: row.state for row in rows} == {URL: "failed", OTHER: "changed"}


def test_a_lost_version_in_between_is_owned_up_to(store, tmp_path):
    save(store, URL, "one", "two", "three")
    file_of(store, 2, "record.json", tmp_path).unlink()
    assert "1 version between could not be read" in compare(store, URL).summary


def test_a_page_that_is_gone_is_not_called_unchanged(store, tmp_path):
    save(store, URL, "one")
    commit(store, check_entry(URL, "gone", reason="not_found"))
    assert write_diffs(store, None, tmp_path / "diffs").rows[0].state == "gone"


def test_text_from_a_site_commands_neither_terminal_nor_notebook(store):
    save(store, URL, "a", "<img src=x> \x1b]0;owned\x07", title="\x1b[2J<script>")
    comparison = compare(store, URL)
    assert "\x1b" not in str(comparison)
    coloured = as_text(comparison, colour=True)
    assert "\x1b[31m[-a-]" in coloured and "\x1b]" not in coloured and "\x1b[2J" not in coloured
    cell = LexborHTMLParser(comparison._repr_html_())
    assert not cell.css("img, script")
    assert cell.css_first("ins").text().startswith("<img src=x>")


def test_rows_give_their_own_cut_offs_and_strangers_are_reported(store, trapper, tmp_path):
    save(store, URL, "a one", "a two", "a three")
    save(store, OTHER, "b one", "b two", "b three")
    lines = ["source_urls,yyyy,mm,dd", f"{URL},2026,1,3", f"{OTHER},,,", "https://no.example/,,,"]
    done = trapper("diff", trapper.write("cut.csv", lines), "--since", "2026-01-02")
    assert done.returncode == 3
    assert "https://no.example/ is not in the store" in done.stderr
    assert "3 URLs: 1 failed, 2 changed." in done.stderr
    [policy], [news] = (list(tmp_path.glob(f"diffs/*{name}*")) for name in ("policy", "news"))
    assert marked(policy, "del") == ["two"]
    assert marked(news, "del")[0] == "one"
    assert "https://no.example/ is not in" in (tmp_path / "diffs/index.html").read_text("utf-8")


def test_a_bad_date_names_its_line_and_writes_nothing(store, trapper, tmp_path):
    done = trapper("diff", trapper.write("cut.csv", ["source_urls,yyyy,mm,dd", f"{URL},2026,2,30"]))
    assert done.returncode == 2
    assert "cut.csv, line 2" in done.stderr
    assert not (tmp_path / "diffs").exists()


def test_one_url_is_printed_too(store, trapper, tmp_path):
    save(store, URL, "Fee is 10", "Fee is 20", "Fee is 30")
    assert "Fee is [-10-]{+30+}" in trapper("diff", "--terminal").stdout
    assert not (tmp_path / "diffs").exists()
    assert "Fee is [-20-]{+30+}" in trapper("diff", URL, 2, 3).stdout
    assert len(list(tmp_path.glob("diffs/*-v2-v3.html"))) == 1


@pytest.mark.parametrize("command", ["diff", "report"])
def test_a_missing_store_is_bad_usage(trapper, tmp_path, command):
    assert trapper(command).returncode == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["diff", "report"])
def test_pages_are_not_written_into_the_store(store, trapper, command):
    done = trapper(command, "-o", "archive/pages")
    assert done.returncode == 2
    assert "inside the store" in done.stderr


def test_a_second_run_clears_our_pages_and_only_ours(store, tmp_path):
    for url in (URL, OTHER, "https://example.com/"):
        save(store, url, "one", "two")
    folder = tmp_path / "diffs"
    stale, edited, copied = write_diffs(store, None, folder).pages
    edited.write_bytes(edited.read_bytes().replace(b"What changed", b"My notes"))
    copied.rename(folder / "keep.html")
    (folder / "notes.txt").write_text("mine")

    assert write_diffs(store, None, folder).left_alone == [edited.name]
    write_diffs(store, None, folder, since="2027-01-01")
    assert not stale.exists()
    assert b"My notes" in edited.read_bytes()
    assert {p.name for p in folder.iterdir()} == {
        "index.html",
        "keep.html",
        "notes.txt",
        edited.name,
    }


def test_a_second_run_draws_only_the_pages_that_would_differ(store, tmp_path, monkeypatch):
    save(store, URL, "one")
    save(store, URL, "two", images={"https://example.org/map.png": b"\x89PNG\r\n\x1a\nmap"})
    [image] = (tmp_path / "archive").rglob("*.png")
    aside = image.rename(tmp_path / "aside")
    [page] = write_diffs(store, None, tmp_path / "diffs").pages
    assert "data:image/png" not in page.read_text("utf-8")
    aside.rename(image)
    write_diffs(store, None, page.parent)
    assert "data:image/png" in page.read_text("utf-8")

    drawn = []
    monkeypatch.setattr(pages, "render", lambda name, **_: drawn.append(name) or "")
    write_diffs(store, None, page.parent)
    assert drawn == ["diffs.html"]
    assert "data:image/png" in page.read_text("utf-8")


def test_someone_elses_index_is_refused_before_anything_is_written(store, tmp_path):
    save(store, URL, "one", "two")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("My home page")
    with pytest.raises(UsageError, match=r"index\.html was not written by"):
        write_diffs(store, None, tmp_path / "site")
    assert [path.read_text() for path in (tmp_path / "site").iterdir()] == ["My home page"]


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ("no yes yes", ["-yes for", "-no against", "+no for", "+yes against"]),
        ("yes no no", ["-yes again", "+no again"]),
        ("yes no new", ["-yes again", "+new again"]),
        ("yes?utm_source=mail no yes", []),
    ],
)
def test_a_link_that_leads_elsewhere_is_named_by_its_words(store, targets, expected):
    markup = '<p><a href="/{}">for</a> <a href="/{}"><b>against</b></a> <a href="/{}">again</a>'
    for number, paths in enumerate(("yes no yes", targets), 1):
        page = extract_page(markup.format(*paths.split()), URL)
        entry = version_entry(URL, page.text, number, links=page.links)
        entry.files["snippet.html"] = page.snippet.encode()
        commit(store, entry)
    comparison = compare(store, URL)
    links = comparison.steps[0].links
    assert [f"{'-+'[r.added]}{r.url.rpartition('/')[2]} {r.label}" for r in links] == expected
    assert all(f'{link.url} on "{link.label}"' in str(comparison) for link in links)


def test_nothing_is_claimed_of_the_time_after_the_last_check(store):
    save(store, URL, "Text.")
    commit(store, check_entry(URL, "unchanged", day(10), version=1))
    commit(store, check_entry(URL, "failed", day(20), version=1))
    assert compare(store, URL, since="2026-01-10").summary == (
        "No change by the site since 10 Jan 2026"
    )
    assert compare(store, URL, since="2026-01-11").summary == (
        "Not known: the page was last seen on 10 Jan 2026"
    )


def test_a_cut_off_with_a_zone_is_not_put_later_than_it_is(store):
    save(store, URL, "One.", "Two.")
    assert compare(store, URL, since=datetime.fromisoformat("2026-01-03T00:30+13:00")).changed
