import csv
import re
from pathlib import Path

import pytest

from tests.support.stores import check_entry, commit, day, save, version_entry
from trapper import Archive, UsageError
from trapper.store.layout import file_hash

RULES = "https://example.org/rules"


def manifest(collection):
    with open(f"delivery/{collection}/manifest.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def delivered(collection, pattern="*rules*.txt"):
    (path,) = Path("delivery", collection).glob(pattern)
    return path


def outcomes(rows):
    return [row["outcome"] for row in rows]


def test_a_table_names_the_collections(archive, store, trapper):
    commit(store, check_entry("https://example.org/never", "failed"))
    lines = [
        "source_urls,collection",
        f"{RULES},Acme Ltd",
        "example.org/rules/,Acme Ltd",
        "https://example.org/fees,",
        "https://user:secret@example.org/unknown,Acme Ltd",
        "https://example.org/never,Acme Ltd",
    ]
    done = trapper("collect", trapper.write("wanted.csv", lines))
    assert done.returncode == 3
    assert "https://example.org/unknown is not in the store" in done.stderr
    assert "never has no saved version" in done.stderr
    path = delivered("Acme-Ltd")
    assert re.fullmatch(r"example\.org-rules-\w{10}\.txt", path.name)
    assert path.read_text().startswith("The limit is 40 milligrams.")
    (row,) = manifest("Acme-Ltd")
    assert (row["file"], row["url"], row["saved"]) == (path.name, RULES, day(2))
    assert (row["title"], row["author"]) == ("Rules", "Harbour Board")
    assert row["sha256"] == file_hash(path.read_bytes())
    assert [row["url"] for row in manifest("water")] == ["https://example.org/fees"]


def test_without_a_table_the_saved_collections_are_used(archive):
    assert outcomes(archive.collect()) == ["delivered"] * 3
    assert (len(manifest("water")), len(manifest("uncollected"))) == (2, 1)
    assert outcomes(archive.collect(collection="water")) == ["unchanged"] * 2


def test_a_new_version_replaces_an_untouched_file(archive, store):
    archive.collect()
    save(store, RULES, "The limit is 60 milligrams.", title="Another title")
    assert outcomes(archive.collect(RULES)) == ["delivered"]
    assert "60 milligrams" in delivered("water").read_text()
    assert [row["version"] for row in manifest("water")] == ["1", "3"]


def test_an_edited_file_is_never_silently_replaced(archive, store, trapper):
    archive.collect()
    path = delivered("water")
    path.write_text("My notes")
    done = trapper("collect")
    assert (done.returncode, f"{path} has been edited" in done.stderr) == (0, True)
    save(store, RULES, "The limit is 60 milligrams.")
    done = trapper("collect")
    assert (done.returncode, "--overwrite" in done.stderr) == (3, True)
    assert (path.read_text(), manifest("water")[1]["version"]) == ("My notes", "2")
    assert trapper("collect", "--overwrite").returncode == 0
    assert "60 milligrams" in path.read_text()


@pytest.mark.parametrize("ledger", ["", "[1]", '{"citations": 3}'])
def test_edits_are_safe_when_the_ledger_is_lost(archive, ledger):
    archive.collect()
    delivered("water").write_text("My notes")
    Path("delivery/water/.delivered.json").write_text(ledger)
    assert outcomes(archive.collect(collection="water"))[:2] == ["unchanged", "failed"]
    assert delivered("water").read_text() == "My notes"


def test_an_edited_manifest_stays(archive):
    archive.collect(RULES)
    Path("delivery/water/manifest.csv").write_text("file,my notes\n")
    assert outcomes(archive.collect(collection="water"))[-1] == "failed"
    assert Path("delivery/water/manifest.csv").read_text() == "file,my notes\n"


def test_a_manifest_that_is_the_input_is_not_overwritten(archive, store):
    archive.collect()
    save(store, RULES, "Newer.")
    with pytest.raises(UsageError, match="overwrite an input"):
        archive.collect("delivery/water/manifest.csv")


def test_snippet_with_its_images_and_raw_file(archive, store):
    address = "https://example.org/map.png"
    entry = version_entry(RULES, "Third.", 3, images={address: b"\x89PNG\r\n\x1a\nmap"})
    entry.files["snippet.html"] = f'<img data-url="{address}" src="../../../../x">'.encode()
    commit(store, entry)
    archive.collect(RULES, snippet=True, raw=True)
    text, raw = delivered("water"), delivered("water", "*.raw.html")
    source = re.search(r' src="(.*?)"', text.with_suffix(".html").read_text())[1]
    assert (text.parent / source).read_bytes().endswith(b"map")
    assert raw.read_bytes() == entry.files["raw.html"]
    assert len(manifest("water")) == 3


def test_a_file_without_text_is_delivered_as_it_is(store):
    entry = version_entry(RULES, "")
    entry.files = {"raw.docx": b"PK\x03\x04"}
    commit(store, entry)
    Archive().collect()
    assert delivered("uncollected", "*.docx").read_bytes() == b"PK\x03\x04"


def test_names_stay_inside_and_apart(archive, tmp_path):
    names = ["../../up", "/etc", "CON", "a/b", "a b", "A B", "Вода", ".", "=1+1"]
    rows = archive.collect([{"url": RULES, "collection": name} for name in names])
    folders = [Path(row["file"]).resolve().parent for row in rows]
    assert {folder.parent for folder in folders} == {tmp_path / "delivery"}
    assert len({folder.name.casefold() for folder in folders}) == len(names)
    for name, row in zip(names, rows, strict=True):
        (again,) = archive.collect({"url": RULES, "collection": name})
        assert (again["file"], again["outcome"]) == (row["file"], "unchanged")
    assert manifest("1-1")[0]["collection"] == "'=1+1"


def test_names_are_the_same_in_an_ascii_locale(store, trapper):
    save(store, "https://example.org/вода", "Text.", collections=["Zürich"])
    bare = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert trapper("collect", env=bare).returncode == 0
    assert delivered("Zürich", "*вода*").name == manifest("Zürich")[0]["file"]


def test_a_damaged_text_is_not_delivered(archive, store):
    Path("archive", store.path(RULES, 2, "text.txt")).write_text("Tampered")
    rows = archive.collect(collection="water")
    assert [row["reason"] for row in rows] == ["", "damaged"]
    assert not list(Path("delivery").rglob("*rules*"))


@pytest.mark.parametrize(("output", "collection"), [("archive/pages", "x"), (".", "archive")])
def test_nothing_is_delivered_into_the_store(archive, output, collection):
    with pytest.raises(UsageError, match="inside the store"):
        archive.collect(RULES, output, collection=collection)
