import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

from tests.support.keeper import Keeper
from tests.support.services import postgres, remote, s3  # noqa: F401
from tests.support.stores import check_entry, commit, save
from tests.support.web import article
from trapper import Archive, UsageError

RULES = "https://example.org/rules"
LOOPBACK = {"allow_private": True, "delay": 0}
READERS = (
    "export --all",
    "export --all -o out/all.warc",
    "collect -o out --snippet",
    "search limit --all",
    "status --json",
    "verify",
    "housekeeping --dry-run",
    "diff -o out/diffs",
    "report -o out/report",
)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [*READERS[2:7], "export --all", "copy archive other"])
def test_a_missing_store_is_bad_usage_and_stays_missing(trapper, tmp_path, command):
    done = trapper(*command.split())
    assert (done.returncode, "no store" in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "options", "found"),
    [
        ("limit", {}, [("rules", 2), ("", 1)]),
        ("25 milligrams", {}, []),
        ("25 milligrams", {"all_versions": True}, [("rules", 1)]),
        ("limit", {"collection": "water"}, [("rules", 2)]),
        ('"no limit"', {}, [("", 1)]),
        ("ВОДУ c++ 水質", {}, [("fees", 1)]),
        ("(limit* -40:", {}, [("rules", 2)]),
        ("?!", {}, []),
    ],
)
def test_search(archive, words, options, found):
    rows = archive.search(words, **options)
    assert [(row["url"].rpartition("/")[2], row["version"]) for row in rows] == found


def test_search_shows_the_passage_and_says_when_there_is_more(archive, trapper):
    done = trapper("search", "limit", "--limit", "1")
    assert done.stdout.split("\n")[:3] == [
        RULES,
        "  Rules, version 2, saved 2026-01-02",
        "  The limit is 40 milligrams.",
    ]
    assert "There are more" in done.stderr
    assert trapper.rows("search", "limit") == archive.search("limit")
    assert "Плата".encode("ascii", "backslashreplace").decode() in (
        trapper("search", "c++", env={"PYTHONIOENCODING": "latin-1"}).stdout
    )


def test_nothing_commands_the_terminal(store, trapper):
    save(store, RULES + "\x1b[2J", "A \x1b]0;x\x07 word.", title="\x9b", collections=["\x1b[1m"])
    Path("archive/stray\x1b[2J").touch()
    for command in ("search word", "status", "housekeeping"):
        printed = trapper(*command.split()).stdout
        assert "\\x1b" in printed
        assert printed.replace("\n", "").isprintable()


def test_status_shows_how_runs_ended(archive, store, trapper):
    commit(store, check_entry(RULES, "gone"), check_entry("https://example.org/x", "failed"))
    with store.writer("update", (2, 4)) as writer:
        summary = {"counts": {"failed": 2}, "reasons": {"timeout": 2}, "exit_status": 1}
        writer.finish("stopped", summary | {"message": "The disk is full.", "scrapyd_job": "a1"})
    store.writer("archive").close()
    with store.writer("update"):
        printed = trapper("status").stdout
        facts = json.loads(trapper("status", "--json", "--runs", "3").stdout)
    assert [run["status"] for run in facts["runs"]] == ["running", "cut short", "stopped"]
    assert (facts["runs"][2]["exit_status"], facts["collections"]) == (1, {"water": 2})
    for words in ("4 (1 never saved, 1 gone, 1 failing)", "update 2/4", "stopped: 2 failed"):
        assert words in printed
    for words in ("The disk is full.", "failed: 2 timeout", "Scrapyd job a1"):
        assert words in printed


def test_verify_names_each_bad_file(archive, store, trapper):
    assert (trapper("verify").returncode, archive.verify()) == (0, [])
    raw, text = store.path(RULES, 1, "raw.html"), store.path(RULES, 2, "text.txt")
    Path("archive", raw).unlink()
    Path("archive", text).write_text("Tampered")
    done = trapper("verify")
    assert done.returncode == 3
    assert done.stdout == f"{raw}: missing\n{text}: damaged (its hash differs)\n"
    assert [row["path"] for row in archive.verify()] == [raw, text]


def test_housekeeping_moves_strays(archive, trapper):
    stray = Path("archive/media/notes.txt")
    stray.write_text("Mine")
    moves = "media/notes.txt -> manual_review/media/notes.txt\n"
    assert (trapper("housekeeping", "--dry-run").stdout, stray.exists()) == (moves, True)
    assert (trapper("housekeeping", "--rebuild-index").stdout, stray.exists()) == (moves, False)
    assert Path("archive/manual_review/media/notes.txt").read_text() == "Mine"


def test_deleting_the_index_changes_no_output(archive, store, trapper):
    commit(store, check_entry(RULES, "gone", reason="not_found", version=2))
    store.close()

    def outputs(keep_index):
        printed = []
        for command in READERS:
            for path in () if keep_index else Path("archive").glob("catalog.sqlite*"):
                path.unlink()
            done = trapper(*command.split())
            printed.append((done.returncode, done.stdout, done.stderr))
        written = files_in("out")
        shutil.rmtree("out")
        return printed, written

    before = outputs(keep_index=True)
    assert {status for status, _, _ in before[0]} == {0}
    assert outputs(keep_index=False) == before


def test_copy_between_folders(archive, trapper):
    assert trapper("copy", "archive", "backup").returncode == 0
    assert Archive("backup").export() == archive.export()
    assert archive.copy("backup").files == 0
    with pytest.raises(UsageError, match="into itself"):
        archive.copy("archive/inner")
    assert not Path("archive/inner").exists()


def test_every_command_works_in_s3_and_postgresql(archive, trapper, remote, tmp_path):  # noqa: F811
    there = ("--store", remote.location, "--catalog", remote.catalog)
    assert "--catalog" in trapper("copy", "archive", remote.location).stderr
    assert trapper("copy", "archive", remote.location, *there[2:]).returncode == 0
    results = []
    for place in ((), there):
        done = [trapper(*command.split(), *place) for command in READERS]
        assert [each.returncode for each in done] == [0] * len(READERS)
        printed = [each.stdout.replace(str(tmp_path / "archive"), remote.location) for each in done]
        results.append((printed, files_in("out")))
        shutil.rmtree("out")
    (printed_here, written_here), (printed_there, written_there) = results
    assert printed_there == printed_here
    differing = [path.name for path in written_here if written_there[path] != written_here[path]]
    assert set(differing) <= {"feed.xml"}  # a copy has an id of its own, and so has its feed

    Keeper(tmp_path / "old").page("https://example.org/old", article(), "2021-09-01")
    assert trapper("import", "old", *there).returncode == 0
    assert trapper("housekeeping", "--rebuild-index", *there).returncode == 0
    assert trapper("copy", remote.location, "back", *there[2:]).returncode == 0
    back = Archive("back")
    assert (back.export(), back.verify()) == (Archive(*remote).export(), [])
    assert len(back.export()) == 5
    assert "postgres" not in repr(Archive(*remote))


def test_the_library_goes_the_whole_round(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    urls = [site.add(f"/{name}", article(name)) for name in ("water", "noise", "dust", "fuel")]
    archive = Archive()
    with pytest.raises(UsageError, match="no store"):
        archive.update(**LOOPBACK)
    Path("more.csv").write_text(f"source_urls,collection\n{urls[3]},port\n")
    added = archive.add(urls[0], **LOOPBACK)
    added += archive.add([urls[1], "ftp://example.org/x"], **LOOPBACK)
    added += archive.add(pandas.DataFrame({"url": [urls[2]], "collection": "port"}), **LOOPBACK)
    added += archive.add(Path("more.csv"), **LOOPBACK)
    assert list(added.df.outcome) == ["new", "new", "failed", "new", "new"]
    with pytest.raises(UsageError, match="overwrite an input"):
        archive.add("more.csv", output="more.csv")

    site.add("/water", article("water", limit="40"))
    archive.untrack(urls[1])
    assert {row["url"]: row["outcome"] for row in archive.update(**LOOPBACK)} == {
        urls[0]: "changed",
        urls[2]: "unchanged",
        urls[3]: "unchanged",
    }
    assert [row["current"] for row in archive.versions(urls[0])] == [False, True]
    assert ("under 25" in archive.text(urls[0], 1), "under 40" in archive.text(urls[0])) == (1, 1)
    assert "[-25-]{+40+}" in str(archive.diff(urls[0]))
    assert (len(archive.diffs().pages), archive.report().changes) == (1, 1)
    assert len(archive.export(current=True, collection="port")) == 2
    assert archive.status()["totals"]["untracked"] == 1
    assert archive.housekeeping().moved == {}
    for call in (archive.versions, archive.text, archive.diff, archive.accept):
        with pytest.raises(UsageError, match="not in the store"):
            call("https://example.org/unknown")


def test_a_notebook_shows_rows_as_text(store):
    save(store, RULES, "Text.", title="<script>x</script>")
    assert "&lt;script&gt;" in Archive().export()._repr_html_()


def test_reading_a_store_loads_nothing_heavy(archive):
    code = (
        "import sys, trapper; a = trapper.Archive(); a.export(), a.search('x'), a.collect();"
        "print({'scrapy', 'pandas', 'jinja2', 'selectolax', 'warcio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
