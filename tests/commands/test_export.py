import csv
import gzip
import io
from dataclasses import replace

import openpyxl
import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.command import LOOPBACK
from tests.support.pdfs import prose_pdf
from tests.support.stores import commit, day, save, version_entry
from tests.support.web import Page, article, redirect
from trapper import Archive, TrapperError
from trapper.reports.export import COLUMNS
from trapper.store.layout import file_hash, media_path
from trapper.store.records import Entry, Hop

RULES = "https://example.org/rules"
PNG = b"\x89PNG\r\n\x1a\npicture"


def warc_records(path):
    """Each record's type, URL, WARC headers, HTTP headers and body. Every digest is checked."""
    with open(path, "rb") as file:
        return [
            (
                record.rec_type,
                record.rec_headers["WARC-Target-URI"],
                record.rec_headers,
                record.http_headers,
                record.content_stream().read(),
            )
            for record in ArchiveIterator(file, check_digests="raise")
        ]


def test_every_version_has_a_row_that_names_its_files(archive, trapper, tmp_path):
    rows = trapper.rows("export", "--all")
    assert rows == archive.export()
    assert tuple(rows[0]) == COLUMNS
    first, second = (row for row in rows if row["url"] == RULES)
    assert (first["version"], first["current"], second["current"]) == (1, False, True)
    assert (second["first_saved"], second["accessed_on"]) == (day(1), day(2))
    assert (second["title"], second["collections"]) == ("Rules", ["water"])
    folder = tmp_path / "archive"
    assert file_hash((folder / second["filename_full"]).read_bytes()) == second["raw_hash"]
    assert "40 milligrams" in (folder / second["filename_text"]).read_text()
    assert (folder / second["images"][0]["filename"]).read_bytes().endswith(b"map")


@pytest.mark.parametrize(
    ("arguments", "count"),
    [("-e all", 4), ("-e current", 3), ("--current --collection water", 2), ("", 4)],
)
def test_choices_on_standard_output(archive, trapper, arguments, count):
    done = trapper("export", *arguments.split())
    assert (done.returncode, len(list(csv.DictReader(io.StringIO(done.stdout))))) == (0, count)


def test_a_title_is_no_formula(store, tmp_path):
    save(store, RULES, "Text.", title="=1+1")
    Archive().export("out.xlsx")
    cell = openpyxl.load_workbook("out.xlsx").active.cell(2, COLUMNS.index("title") + 1)
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_an_image_saved_late_has_its_file(store):
    address, path = "https://example.org/a.png", media_path(PNG, "png")
    save(store, RULES, "Text.", images={address: None})
    source = replace(store.state(RULES).source, late_images={address: path})
    commit(store, Entry(RULES, source, media={path: PNG}))
    assert Archive().export()[0]["images"] == [{"url": address, "filename": path}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--all --current", "not both"),
        ("--all --collection wter", "no collection"),
        ("--all -o archive/format.json", "inside the store"),
        ("--all -o link/out.warc.gz", "inside the store"),
        ("--all -o out.pdf", ".warc.gz"),
    ],
)
def test_refusals(archive, trapper, tmp_path, arguments, message):
    (tmp_path / "link").symlink_to("archive")
    done = trapper("export", *arguments.split())
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


def test_damage_is_named_and_the_rest_is_written(archive, store, trapper, tmp_path):
    record, raw = store.path(RULES, 1, "record.json"), store.path(RULES, 2, "raw.html")
    (tmp_path / "archive" / record).write_text("{")
    (tmp_path / "archive" / raw).write_text("tampered")
    done = trapper("export", "--all", "-o", "out.warc.gz")
    assert (done.returncode, record in done.stderr, raw in done.stderr) == (3, True, True)
    assert [kind for kind, *_ in warc_records("out.warc.gz")].count("response") == 2
    with pytest.raises(TrapperError, match=r"record\.json"):
        archive.export("out.csv")


def test_warc_of_a_real_crawl(site, trapper, tmp_path):
    html = article(extra='<p><img src="/chart one.png" alt="Chart"></p>').encode()
    headers = {"Content-Encoding": "gzip", "X-Note": "blåbær", "Set-Cookie": "id=secret"}
    page = site.add("/r%C3%A8gles", Page(gzip.compress(html), headers=headers))
    image = site.add("/chart%20one.png", Page(PNG, content_type="image/png"))
    short = site.add("/short", redirect("/règles", 301))
    document = prose_pdf(["The permit stands."])
    pdf = site.add("/permit", Page(document, content_type="application/pdf"))
    trapper.rows("archive", f"{short}#top", pdf, *LOOPBACK)
    assert trapper("export", "--all", "-o", "out.warc.gz").returncode == 0

    records = warc_records(tmp_path / "out.warc.gz")
    found = {url: rest for kind, url, *rest in records if kind == "response"}
    assert {url: body for url, (_, _, body) in found.items()} == {
        short: b"",
        page: html,
        image: PNG,
        pdf: document,
    }
    assert len({url for _, url, *_ in records}) == len(records)  # nothing hides a page in replay
    assert (found[short][1].get_statuscode(), found[short][1]["Location"]) == ("301", page)
    fields, http, _ = found[page]
    assert (http["Content-Encoding"], http["Content-Length"]) == (None, str(len(html)))
    assert (http["X-Note"], http["Set-Cookie"]) == ("bl%C3%A5b%C3%A6r", None)
    assert fields["WARC-Date"] == Archive(tmp_path / "archive").versions(short)[0]["accessed_on"]


def test_warc_holds_an_image_once_and_a_visit_once(store):
    images = {"https://example.org/a.png": PNG}
    save(store, RULES, "One.", "Two.", images=images)
    save(store, RULES, "Two, read again.", at=day(2), cause="extractor", images=images)
    Archive().export("out.warc")
    kinds = [(kind, url[-5:]) for kind, url, *_ in warc_records("out.warc")[1:]]
    assert kinds.count(("response", "rules")) == 2
    assert (kinds.count(("response", "a.png")), kinds.count(("revisit", "a.png"))) == (1, 2)
    assert kinds.count(("metadata", "rules")) == 3


def test_warc_has_no_redirect_loop_and_no_forged_header(store):
    entry = version_entry(RULES, "Text.")
    entry.record.exchange.hops = [Hop(RULES, 302), Hop("https://example.org/cookie", 200)]
    entry.record.exchange.headers += [("X-A", "1\r\nLocation: /x"), ("Bad name\n", "2")]
    commit(store, entry)
    Archive().export("out.warc")
    hop, page = (record for record in warc_records("out.warc") if record[0] == "response")
    assert (hop[1], hop[3].get_statuscode()) == ("https://example.org/cookie", "302")
    assert [name for name, _ in page[3].headers] == ["Content-Type", "X-A", "Content-Length"]
