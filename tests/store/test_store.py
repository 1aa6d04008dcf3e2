import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.answers import A, B, C, answers, lose_index, populate
from tests.support.stores import check_entry, commit, day, exchange, save, version_entry
from trapper.errors import UsageError
from trapper.store import catalog, runs
from trapper.store.errors import DamagedFile, FileTaken, StoreBusy
from trapper.store.layout import file_hash
from trapper.store.records import Capture, Entry, Source
from trapper.store.store import Store
from trapper.store.verify import verify


def test_a_version_reads_back_as_written(store):
    entry = version_entry(A, "Text.", links=["https://b.example/"], images={"https://i/": b"png"})
    commit(store, entry)
    assert store.versions("https://EXAMPLE.org:443/a#part") == [entry.record]
    for name, body in entry.files.items():
        assert store.read(store.path(A, 1, name)) == body
        assert entry.record.files[name] == file_hash(body)
    assert store.read(entry.record.images[0].filename) == b"png"
    assert json.loads(store.read(store.path(A, 1, "record.json")))["url"] == A
    assert (store.state(B), store.versions(B), store.checks(B)) == (None, [], [])


def test_states_and_their_filters(store, monkeypatch):
    monkeypatch.setattr(catalog, "PAGE", 2)
    populate(store)
    a, b, c = store.states()
    assert (a.version, a.next_version, a.title, a.failures, a.image_tries) == (2, 3, "A page", 0, 3)
    assert (a.last_good.etag, a.missing_images) == ('"e"', [])
    assert (b.failures, b.last_check.outcome, b.last_good.outcome) == (1, "failed", "new")
    assert (c.version, c.last_check, c.source.tracked) == (0, None, False)
    assert list(store.states(tracked_only=True)) == [a, b]
    assert list(store.states(collection="news")) == [a]
    assert list(store.states(collection="new")) == []
    assert list(store.states(checked_before=day(4))) == [b, c]
    assert [(r.url, r.version, now) for _, r, now in store.records()] == [
        (A, 1, False),
        (A, 2, True),
        (B, 1, True),
    ]
    assert [r.version for _, r, _ in store.records(current_only=True, collection="news")] == [2]


def test_an_image_is_missing_until_it_is_saved(store):
    save(store, A, "Text.", images={"https://i/1": b"1", "https://i/2": None})
    assert store.state(A).missing_images == ["https://i/2"]


def test_an_image_is_stored_once_and_a_cut_off_copy_is_replaced(store):
    save(store, A, "Text.", images={"https://i/1": b"same"})
    (path,) = store.files.walk("media")
    store.files.put({path: b"sa"})
    save(store, B, "Text.", images={"https://i/2": b"same"})
    assert list(store.files.walk("media")) == [path]
    assert store.read(path) == b"same"


def test_the_timeline_keeps_changes_failures_and_recoveries(store, monkeypatch):
    monkeypatch.setattr(runs, "_FULL_LOG", 500)
    save(store, A, "Text.")
    outcomes = ["unchanged", "failed", "gone", "unchanged", "unchanged", "unchanged"]
    with store.writer("update") as writer:
        for number, outcome in enumerate(outcomes, 2):
            writer.commit([check_entry(A, outcome, day(number), version=1)])
    assert [(check.at, check.failures_before) for check in store.checks(A)] == [
        (day(1), 0),
        (day(3), 0),
        (day(4), 1),
        (day(5), 2),
        (day(7), 0),
    ]
    assert [check.outcome for _, check in runs.read_checks(store.files, writer.run.id)] == outcomes
    assert list(verify(store)) == []


def test_only_the_latest_failure_is_kept_but_every_edit_outside(store):
    for number, kind in enumerate(["outside", "failed", "outside", "failed"]):
        entry = check_entry(A, "failed" if kind == "failed" else "unchanged")
        entry.capture = Capture(kind, b"body %d" % number, "html", exchange(A), "blocked")
        commit(store, entry)
    assert store.latest_capture(A) == entry.capture
    assert gzip.decompress(store.read(entry.check.capture)) == b"body 3"
    bodies = [gzip.decompress(store.read(p)) for p in store.files.walk("pages") if p[-3:] == ".gz"]
    assert sorted(bodies) == [b"body 0", b"body 2", b"body 3"]
    assert list(verify(store)) == []


def test_odd_text_is_stored_and_credentials_are_not(store):
    url = "https://ann:hunter2@example.org/é'%s?\udcff"
    entry = version_entry(url, "Nul \0 here", title="T\0'?", collections=["a\nb", "%", "\0"])
    entry.record.exchange = exchange("https://example.org/")
    entry.record.exchange.headers.append(("Server", "caf\udce9"))
    commit(store, entry)
    assert store.record(url, 1).exchange.headers[-1] == ("Server", "caf?")
    assert [len(list(store.states(collection=name))) for name in ("a\nb", "a", "%", "\0")] == [
        1,
        0,
        1,
        1,
    ]
    assert store.search("nul here")[0].title == "T\0'?"
    assert not any(
        b"hunter2" in store.read(path)
        for path in store.files.walk("")
        if ".locks" not in path and "catalog" not in path
    )
    assert list(verify(store)) == []


@pytest.mark.parametrize("path", ["../x", "/etc/hosts", "pages/../../x", "C:\\x", ""])
def test_reading_stays_inside_the_store(store, path):
    with pytest.raises(DamagedFile, match="not a path in the store"):
        store.read(path)


def test_a_version_is_never_written_over(store):
    save(store, A, "First.")
    with pytest.raises(FileTaken):
        commit(store, version_entry(A, "Second.", 1))
    path = store.path(A, 1, "record.json")
    with pytest.raises(FileTaken):
        store.files.put({path: b"{}"}, only_new=[path])
    assert list(verify(store)) == []


def test_a_lost_index_gives_the_same_answers(store, place):
    populate(store)
    before = answers(store)
    lose_index(store)
    with Store.open(*place) as again:
        assert answers(again) == before


def test_one_writer_a_shard(store, place):
    with Store.open(*place) as other, store.writer("update", (1, 2)):
        for shard in (None, (1, 2), (2, 3), (3, 4)):
            with pytest.raises(StoreBusy, match=r"Another run \(update, .* shard 1/2"):
                other.writer("archive", shard)
        with other.writer("update", (2, 4)):
            assert [run.status for run in store.runs()] == ["running", "running"]
    save(store, A, "Free again.")
    assert [run.status for run in store.runs()] == ["done", "cut short", "cut short"]


def test_of_writers_that_create_a_store_at_once_one_gets_each_shard(place):
    def start(number):
        opened = Store.open(*place, create=True)
        try:
            return opened, opened.writer("archive", (number % 2 + 1, 2))
        except StoreBusy:
            return opened, None

    with ThreadPoolExecutor(6) as pool:
        started = list(pool.map(start, range(6)))
    assert sorted(writer.run.shard for _, writer in started if writer) == [(1, 2), (2, 2)]
    for opened, writer in started:
        if writer:
            writer.close()
        opened.close()


def test_reads_do_not_wait_for_a_write(store, place):
    save(store, A, "Text.")
    with store.writer("update"), store.catalog.database.transaction(alone=True):
        store.catalog.database.clear()
        with Store.open(*place) as reader, ThreadPoolExecutor(1) as pool:
            assert reader.state(A).version == 1
            assert pool.submit(store.search, "text").result(timeout=20)


def test_runs_and_notes(store):
    with store.writer("update", (2, 3)) as writer:
        writer.commit([Entry(C, source=Source(C, day(1)))])
        writer.set_note("../alerts 2/3", b"note")
        writer.finish("failed", {"counts": {"gone": 2}, "message": "No network."})
    (run,) = store.runs()
    assert (run.job, run.shard, run.status) == ("update", (2, 3), "failed")
    assert (run.counts, run.message) == ({"gone": 2}, "No network.")
    assert run.started <= run.ended
    assert (store.note("../alerts 2/3"), store.note("alerts 2-3")) == (b"note", None)


def test_run_ids_rise_when_the_clock_goes_back():
    assert (
        runs.new_run("update", None, "29990101-000000-000000-x").id
        == "29990101-000000-000001-update"
    )


def test_a_missing_store_is_not_made(place, tmp_path):
    with pytest.raises(UsageError, match="no store"):
        Store.open(*place)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("format.json", '{"format": 2}', "format 2"),
        ("format.json", "{", "damaged"),
        ("thesis.docx", "mine", "not a trapper store"),
    ],
)
def test_a_folder_that_is_not_ours_is_refused_untouched(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match=message):
        Store.open(tmp_path, create=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_folder_with_any_name(tmp_path):
    with Store.open(tmp_path / "a ?#%é" / "archive", create=True) as store:
        save(store, A, "Text.")
        assert store.state(A).version == 1
    assert [path.name for path in tmp_path.iterdir()] == ["a ?#%é"]
