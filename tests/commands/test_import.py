import json
from pathlib import Path

import pytest

from tests.support.keeper import Keeper
from tests.support.pdfs import prose_pdf
from tests.support.stores import save
from tests.support.web import Page, article, redirect
from trapper import Archive, UsageError

URL = "https://example.org/rules"
LOOPBACK = {"allow_private": True, "delay": 0}
PNG = b"\x89PNG\r\n\x1a\n"
INLINE = """<p>The <a href="/board">board</a>'s un<b>believ</b>able fine (<i>€5</i>) is
10<sup>3</sup> times that of 2020<sup><a href="#n">1</a></sup>, says <em>Zoë</em>.</p>"""
PHRASES = ("The board sets out", "board's unbelievable fine", "the permit should stand.")


@pytest.fixture
def keeper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Keeper(tmp_path / "old")


def take_over(**options):
    return Archive().import_folder("old", **{"timezone": "UTC"} | options)


def updated():
    return [row["outcome"] for row in Archive().update(**LOOPBACK)]


def snapshot(folder):
    paths = sorted(Path(folder).rglob("*"))
    return [(path, path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths]


def test_history_and_dates_are_kept_and_a_second_run_adds_nothing(keeper, trapper):
    keeper.page(URL, article(limit="40"), "2021-11-05", accessed_on="2022-01-02 03:04:05")
    first = keeper.page(URL, article(), "2021-09-01", current="no", accessed_on="2021-10-01")
    before = snapshot("old")
    rows = trapper.rows("import", "old", "--timezone", "America/Chicago", "--collection", "port")
    assert [(row["outcome"], row["version"]) for row in rows] == [("imported", 1), ("imported", 2)]
    archive = Archive()
    one, two = versions = archive.versions(URL)
    assert one["accessed_on"] == two["first_saved"] == "2021-09-01T15:11:12.123456Z"
    assert (two["accessed_on"][:10], two["collections"]) == ("2021-11-05", ["port"])
    assert two["metadata"]["last_seen"] == "2022-01-02T09:04:05.000000Z"
    assert "[-25-]{+40+}" in str(archive.diff(URL, since="2021-10-15"))
    raw = Path("archive", one["filename_full"])
    old_record = Path("old", first).read_bytes()
    assert raw.read_bytes() == Path("old", json.loads(old_record)["filename_full"]).read_bytes()
    assert raw.with_name("imported.json").read_bytes() == old_record

    assert [row["outcome"] for row in take_over()] == ["already_imported"] * 2
    assert (archive.versions(URL), archive.verify(), snapshot("old")) == (versions, [], before)
    assert archive.housekeeping().moved == {}


def test_a_later_run_of_the_scripts_adds_its_versions(keeper):
    record = Path("old", keeper.page(URL, article(), "2021-09-01"))
    take_over()
    record.write_text(record.read_text().replace('"yes"', '"no"'))
    keeper.page(URL, article(limit="40"), "2021-10-01")
    assert [row["outcome"] for row in take_over()] == ["already_imported", "imported"]
    assert "under 40" in Archive().text(URL)


def test_versions_that_share_first_saved_are_dated_by_accessed_on(keeper):
    for limit, seen, current in (("3", "03", "yes"), ("2", "02", "no"), ("1", "01", "no")):
        seen = f"2021-{seen}-01 00:00:00"
        keeper.page(URL, article(limit=limit), "2021-01-01", accessed_on=seen, current=current)
    assert [row["saved"][:7] for row in take_over()] == ["2021-01", "2021-02", "2021-03"]
    assert "under 2 " in Archive().text(URL, 2)


@pytest.mark.parametrize("phrases", [PHRASES, ("", "", ""), ("nan", "nan", "nan")])
def test_white_space_is_no_edit_but_a_digit_is(keeper, site, phrases):
    url = site.add("/rules", article(extra=INLINE))
    keeper.page(url, article(extra=INLINE), "2021-09-01", phrases=phrases)
    take_over()
    archive = Archive()
    assert "The board's unbelievable fine (€5) is" in archive.text(url)
    assert (updated(), len(archive.versions(url))) == (["unchanged"], 1)
    site.add("/rules", article(extra=INLINE, limit="26"))
    assert updated() == ["changed"]
    assert len(archive.versions(url)) == 2
    assert (archive.diff(url).removed, archive.diff(url).added) == (["25"], ["26"])


def test_a_copy_is_compared_at_todays_address_and_without_its_text(keeper, site):
    page = article(extra=INLINE.replace("/board", "board"))
    site.add("/rules", redirect("/rules/"))
    keeper.page(site.add("/rules/", page), page, "2021-09-01", filename_text="")
    take_over()
    assert (updated(), len(Archive().export())) == (["unchanged"], 1)
    site.add("/rules/", page.replace("<sup>3", "<sup>4"))
    assert (updated(), len(Archive().export())) == (["changed"], 2)


def test_a_pdf_is_compared_by_our_own_reading(keeper, site):
    def serve(*arguments, **options):
        return site.add("/permit", Page(prose_pdf(*arguments, **options)))

    url = serve(["The limit is 25 milligrams."], compress=False)
    keeper.pdf(url, prose_pdf(["The limit is 25 milligrams."]), "2021-09-01")
    take_over()
    assert (Archive().text(url), updated()) == ("The limit is 25 milligrams.", ["unchanged"])
    serve(["The limit is 26 milligrams."])
    assert (updated(), len(Archive().versions(url))) == (["changed"], 2)


def test_new_phrases_and_noise_are_not_the_sites_edits(keeper):
    page, shorter = article(extra=INLINE), ("Operators must keep", *PHRASES[1:])
    keeper.page(URL, page, "2021-01-01", phrases=PHRASES, current="no")
    keeper.page(URL, page, "2021-02-01", phrases=shorter, current="no")
    keeper.page(URL, page.replace("Contact", "Write"), "2021-03-01", phrases=shorter)
    take_over()
    assert list(Archive().versions(URL).df.cause) == ["site", "settings", "extractor"]
    assert not Archive().diff(URL).changed


def test_phrases_that_mark_no_passage_are_reported(keeper):
    keeper.page(URL, article(), "2021-01-01", phrases=("Operators", "sets out", "should stand"))
    (row,) = take_over()
    assert (row["outcome"], row["reason"]) == ("imported", "anchors_not_found")
    assert Archive().text(URL).startswith("Operators must")


def test_images_are_taken_unless_two_had_one_name(keeper):
    def pictures(*urls):
        return article(extra="".join(f'<p><img src="https://{url}"></p>' for url in urls))

    keeper.page(URL, pictures("a.example/map.png", "a.example/1.png"), "2021-09-01")
    keeper.page(URL + "2", pictures("b.example/1.png"), "2021-09-01")
    keeper.write("media/2021_09_01_map.png", PNG + b"map")
    keeper.write("media/2021_09_01_1.png", PNG + b"whose?")
    take_over()
    own, doubtful = Archive().versions(URL)[0]["images"]
    assert (Path("archive", own["filename"]).read_bytes(), doubtful["filename"]) == (
        PNG + b"map",
        "",
    )


def test_a_copy_written_on_windows(keeper):
    record = Path("old", keeper.page(URL, article(extra=INLINE), "2021-09-01"))
    for path in Path("old/archive").rglob("*_page.*"):
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("cp1252"))
    record.write_text(record.read_text().replace("archive/site/", "archive\\\\site\\\\"))
    take_over()
    assert "(€5)" in Archive().text(URL) and "says Zoë." in Archive().text(URL)


def test_bad_records_are_reported_and_the_rest_is_imported(keeper, trapper, tmp_path):
    secret = tmp_path / "private.html"
    secret.write_text(article("secrets"))
    keeper.write("archive/empty.html", "")
    (keeper.path / "archive/link.html").symlink_to(secret)
    cases = {
        "": [{}],
        "outside_folder": [
            {"filename_full": "../private.html"},
            {"filename_full": str(secret)},
            {"filename_full": "archive/link.html"},
            {"filename_text": "../private.html"},
        ],
        "missing_file": [{"filename_full": "archive"}, {"filename_snippet": "gone.html"}],
        "unreadable_file": [{"filename_full": "a\0b"}],
        "empty_page": [{"filename_full": "archive/empty.html"}],
        "bad_record": [{"first_saved": "yesterday"}, {"first_saved": "0001-01-01T00:00+05:00"}],
    }
    expected = {
        keeper.page(f"{URL}/{reason}{number}", article(), "2021-09-01", **fields): reason
        for reason, variants in cases.items()
        for number, fields in enumerate(variants)
    }
    expected[keeper.page("file:///etc/hosts", article(), "2021-09-01")] = "unsupported_scheme"
    for number, content in enumerate(('{"url": "a"b"}', "[]", "[" * 100_000, b"\xff\xff\xfe")):
        expected[keeper.write(f"url_data/site/{number}.json", content)] = "bad_record"
    done = trapper("import", "old", "-o", "rows.jsonl")
    assert done.returncode == 3
    assert {row["record"]: row["reason"] for row in trapper.read("rows.jsonl")} == expected
    assert all(record in done.stderr for record, reason in expected.items() if reason)
    assert (len(Archive().export()), Archive().verify()) == (3, [])
    assert not any(b"secrets" in content for *_, content in snapshot("archive") if content)
    assert Archive().status()["totals"]["never_saved"] == 6  # tracked all the same


def test_old_versions_never_go_on_top_of_a_newer_one(keeper, store):
    save(store, URL, "Today's text.")
    keeper.page(URL, article(), "2021-09-01")
    assert [row["reason"] for row in take_over()] == ["older_than_store"]
    assert Archive().text(URL) == "Today's text."


@pytest.mark.parametrize(
    ("folder", "store", "options", "message"),
    [
        ("old", "old/archive", {}, "overlap"),
        ("old", "old/new", {}, "overlap"),
        ("old/archive", "new", {}, "no url_data"),
        ("old", "new", {"timezone": "Mars/Olympus"}, "not a zone"),
    ],
)
def test_refusals_leave_nothing_behind(keeper, folder, store, options, message):
    keeper.page(URL, article(), "2021-09-01")
    before = snapshot(".")
    with pytest.raises(UsageError, match=message):
        Archive(store).import_folder(folder, **options)
    assert snapshot(".") == before


def test_a_folder_that_cannot_be_read_is_not_called_the_wrong_kind(trapper):
    done = trapper("import", "x" * 300)
    assert done.returncode == 2
    assert "cannot be read: File name too long" in done.stderr
