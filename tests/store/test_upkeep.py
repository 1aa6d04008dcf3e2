"""verify, housekeeping and copying."""

import pytest

from tests.store.answers import A, B, answers, populate
from tests.support.stores import save
from trapper.errors import TrapperError, UsageError
from trapper.store.copy import copy_store
from trapper.store.errors import StoreBusy
from trapper.store.housekeeping import housekeeping
from trapper.store.layout import media_path
from trapper.store.store import Store
from trapper.store.verify import Tally, verify


def contents(store, *folders):
    return {path: store.read(path) for folder in folders for path in store.files.walk(folder)}


def test_verify_names_any_file_that_is_cut_off_or_missing(store):
    populate(store)
    tally = Tally()
    assert (list(verify(store, tally)), tally) == ([], Tally(sources=3, versions=3, images=2))
    for path, content in contents(store, "pages", "media", "runs").items():
        store.files.put({path: content[:-2]})
        assert [(p.path, p.problem.split()[0]) for p in verify(store)] == [(path, "damaged")]
        if not path.endswith(".jsonl") and not ("failed-" in path and path.endswith(".json")):
            store.files.delete(path)
            assert [(p.path, p.problem) for p in verify(store)] == [(path, "missing")]
        store.files.put({path: content})


def test_verify_notices_an_edited_record(store):
    save(store, A, "Text.")
    path = store.path(A, 1, "record.json")
    store.files.put({path: store.read(path).replace(b"2026-", b"2025-")})
    assert [problem.path for problem in verify(store)] == [path]


def test_verify_misses_a_whole_source_even_after_a_rebuild(store):
    save(store, A, "Text.")
    for path in contents(store, "pages"):
        store.files.delete(path)
    store.catalog.rebuild()
    assert [p.path.rpartition("/")[2] for p in verify(store)] == ["source.json", "record.json"]


def strays(store):
    folder = store.state(A).folder
    foreign = [
        "notes.txt",
        "old/x #%é.txt",
        "pages/x",
        "media/x.png",
        "runs/x",
        f"{folder}/1/mine.txt",
    ]
    return foreign, [media_path(b"unused", "png"), f"{folder}/3/raw.html"]


def test_housekeeping_moves_strays_and_nothing_else(store):
    populate(store)
    kept = contents(store, "pages", "media", "runs")
    paths = sorted(path for kind in strays(store) for path in kind)
    store.files.put({path: path.encode() for path in [*paths, ".git/config"]})
    assert list(verify(store)) == []
    planned = housekeeping(store, dry_run=True)
    assert planned.moved == {path: f"manual_review/{path}" for path in paths}
    assert contents(store, "manual_review") == {}
    assert housekeeping(store, rebuild_index=True) == planned
    assert contents(store, "manual_review") == {f"manual_review/{p}": p.encode() for p in paths}
    assert contents(store, "pages", "media", "runs") == kept
    store.files.put({"notes.txt": b"again"})
    assert housekeeping(store).moved == {"notes.txt": "manual_review/notes-2.txt"}


def test_housekeeping_leaves_what_a_running_crawl_may_claim(store, place):
    populate(store)
    foreign, unclaimed = strays(store)
    with store.writer("update"), Store.open(*place) as other:
        store.files.put(dict.fromkeys(foreign + unclaimed, b"x"))
        tidied = housekeeping(other, rebuild_index=True)
    assert (list(tidied.moved), tidied.left) == (sorted(foreign), sorted(unclaimed))


def test_housekeeping_keeps_the_files_of_a_damaged_record(store):
    save(store, A, "Text.", images={"https://i/": b"png"})
    store.files.put({store.path(A, 1, "record.json"): b"{"})
    assert housekeeping(store).moved == {}


def test_a_copy_there_and_back(store, tmp_path):
    with Store.open(tmp_path / "home", create=True) as home:
        populate(home)
        first = copy_store(home, store)
        assert answers(store) == answers(home)
        save(store, B, "Edited there.")
        back = copy_store(store, home)
        assert (back.files, back.skipped) == (6, first.files)
        assert answers(home) == answers(store)
        assert list(verify(home)) == []


def test_a_copy_that_was_cut_short_takes_no_writer_and_resumes(store, tmp_path, monkeypatch):
    monkeypatch.setattr("trapper.store.copy._GROUP_FILES", 3)
    with Store.open(tmp_path / "home", create=True) as home:
        populate(home)
        put = store.files.put

        def put_until_b(*steps):
            if any(store.path(B, 1, "record.json") in step for step in steps):
                raise TrapperError("cut")
            put(*steps)

        with monkeypatch.context() as patch, pytest.raises(TrapperError, match="cut"):
            patch.setattr(store.files, "put", put_until_b)
            copy_store(home, store)
        with pytest.raises(UsageError, match="unfinished"):
            store.writer("update")
        assert copy_store(home, store).skipped > 5
        assert answers(store) == answers(home)
        assert list(verify(store)) == []


def test_a_copy_never_merges_or_races(store, tmp_path):
    with Store.open(tmp_path / "home", create=True) as home:
        with home.writer("update"), pytest.raises(StoreBusy):
            copy_store(home, store)
        save(store, A, "Only here.")
        with pytest.raises(UsageError, match="cannot be merged"):
            copy_store(home, store)
        with pytest.raises(UsageError, match="into itself"):
            copy_store(home, home)
