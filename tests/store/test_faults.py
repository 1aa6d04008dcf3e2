import errno
import itertools
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.store.answers import A, B, answers, lose_index, populate
from tests.store.crawl import crawl
from tests.support.stores import commit, fill, save, version_entry
from trapper.errors import TrapperError, UsageError
from trapper.store.errors import DamagedFile, StoreUnwritable
from trapper.store.store import Store
from trapper.store.verify import verify

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("damage", [b"", b'{"url": ', b"[]", b'{"url": 5}', None])
def test_a_damaged_record_hides_no_other_and_keeps_its_number(store, place, damage):
    save(store, A, "First.", "Second.")
    save(store, B, "Other.")
    path = store.path(A, 2, "record.json")
    store.files.delete(path) if damage is None else store.files.put({path: damage})
    assert [(record.url, record.version) for _, record, _ in store.records()] == [(A, 1), (B, 1)]
    assert store.damaged == {path}
    with pytest.raises(DamagedFile, match=path):
        store.record(A, 2)
    lose_index(store)
    with Store.open(*place) as again:
        state = again.state(A)
        assert (state.version, state.next_version, state.last_good) == (1, 3, None)
        entry = version_entry(A, "Third.", 2)
        commit(again, entry)
        assert entry.record.version == entry.check.version == again.state(A).version == 3
        assert again.read(again.path(A, 2, "text.txt")) == b"Second.\n"
        assert [problem.path for problem in verify(again)] == [path]


def test_a_damaged_source_file_loses_no_version(store):
    save(store, A, "First.")
    store.files.put({store.state(A).folder + "/source.json": b"\0"})
    store.catalog.rebuild()
    assert (store.state(A).source.url, store.state(A).version) == (A, 1)


def zero_all_but_the_start(data):
    return data[:8192] + bytes(len(data) - 8192)


INDEX_DAMAGE = {
    "empty": lambda data: b"",
    "noise": lambda data: random.Random(0).randbytes(len(data)),
    "cut off": lambda data: data[: len(data) // 2],
    "zeroed": zero_all_but_the_start,
    "zeroed end": lambda data: data[:-20480] + bytes(20480),
    "garbled rows": lambda data: data.replace(b'"added_on"', b"\xff" * 10),
    "garbled JSON": lambda data: data.replace(b'"added_on"', b"x" * 10),
}


@pytest.mark.parametrize("damage", INDEX_DAMAGE)
def test_a_damaged_index_is_rebuilt(tmp_path, damage):
    with Store.open(tmp_path, create=True) as store:
        populate(store)
        fill(store, 20, words=200)
        before = answers(store)
    index = tmp_path / "catalog.sqlite"
    index.write_bytes(INDEX_DAMAGE[damage](index.read_bytes()))
    with Store.open(tmp_path) as store:
        assert answers(store) == before
        save(store, A, "Third.")
        assert list(verify(store)) == []


@pytest.mark.parametrize("mid_run", [False, True])
def test_an_index_from_an_old_backup_is_not_believed(tmp_path, mid_run):
    folder, backup = tmp_path / "archive", tmp_path / "backup"
    with Store.open(folder, create=True) as store:
        save(store, A, "First.")
        if not mid_run:
            shutil.copytree(folder, backup)
        with store.writer("update") as writer:
            if mid_run:
                shutil.copytree(folder, backup)
            writer.commit([version_entry(A, "Second.", 2)])
            writer.finish("done", {})
    for file in backup.glob("catalog.sqlite*"):
        shutil.copy(file, folder)
    with Store.open(folder) as store:
        assert store.state(A).version == 2


def test_a_disk_that_fills_at_any_write(tmp_path, monkeypatch):
    def failing(function, calls):
        def call(*arguments):
            if next(calls) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return function(*arguments)

        return call

    for room in itertools.count():
        place, calls, reported = (tmp_path / str(room),), itertools.count(), []
        crawl(place, 1, 1)
        with monkeypatch.context() as patch:
            for name in ("write", "replace", "link"):
                patch.setattr(os, name, failing(getattr(os, name), calls))
            try:
                crawl(place, 1, 2, reported.append)
                break
            except StoreUnwritable as error:
                assert "disk is full" in str(error)
            with Store.open(*place) as store:
                assert store.state("https://site0.example/0").version >= 1 + len(reported)
        crawl(place, 1, 2)
        with Store.open(*place) as store:
            assert [record.version for _, record, _ in store.records()] == [1, 2]
            assert list(verify(store)) == []
    assert room > 10


def test_an_index_that_cannot_grow(tmp_path):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "tests.store.crawl", tmp_path, "", "40", "1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.returncode == 1
    assert done.stderr.startswith("Cannot write") and "disk is full" in done.stderr
    with Store.open(tmp_path) as store:
        assert all(store.state(address).version == 1 for address in done.stdout.split())
    crawl((tmp_path,), 40, 1)
    with Store.open(tmp_path) as store:
        assert [record.version for _, record, _ in store.records()] == [1] * 40


READER = """
import os, pickle, sys
from tests.store.answers import answers
from trapper.errors import TrapperError
from trapper.store.store import Store
from trapper.store.verify import verify
if os.geteuid() == 0:  # root may write anywhere
    os.setuid(65534)
with Store.open(sys.argv[1]) as store:
    try:
        store.writer("update")
    except TrapperError as error:
        pickle.dump((answers(store), list(verify(store)), str(error)), sys.stdout.buffer)
"""


@pytest.mark.parametrize("index", ["whole", "missing", "damaged"])
def test_a_read_only_store_can_be_read(index):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Store.open(folder, create=True) as store:
            populate(store)
            before = answers(store)
        if index == "missing":
            (folder / "catalog.sqlite").unlink()
        elif index == "damaged":
            (folder / "catalog.sqlite").write_bytes(b"damaged" * 100)
        paths = [folder, *folder.rglob("*")]
        for path in paths:
            path.chmod(0o555 if path.is_dir() else 0o444)
        output = subprocess.check_output([sys.executable, "-c", READER, folder], cwd=ROOT)
        after, problems, refusal = pickle.loads(output)
        assert (after, problems) == (before, [])
        assert "read-only" in refusal
        assert [folder, *folder.rglob("*")] == paths


@pytest.mark.parametrize(("name", "said"), [("postgres", "PostgreSQL"), ("s3", "S3")])
def test_a_server_that_stops_in_mid_run(remote, request, name, said):
    server = request.getfixturevalue(name)
    with pytest.raises(TrapperError, match=said) as raised:
        crawl(remote, 8, 1, lambda url: server.stop())
    for secret in (
        request.getfixturevalue("postgres").password,
        os.environ["AWS_SECRET_ACCESS_KEY"],
    ):
        assert secret not in str(raised.value)
    with pytest.raises(TrapperError, match=said):
        Store.open(*remote)
    server.start()
    crawl(remote, 8, 1)
    with Store.open(*remote) as store:
        assert [record.version for _, record, _ in store.records()] == [1] * 8
        assert [run.status for run in store.runs()] == ["done", "cut short"]
        assert list(verify(store)) == []


def test_a_frozen_postgresql_ends_the_run_but_a_slow_one_does_not(remote, postgres, monkeypatch):
    monkeypatch.setattr("trapper.store.postgres.LONGEST_SILENCE", 0.1)
    with Store.open(remote.location, f"{remote.catalog}?connect_timeout=2", create=True) as store:
        database = store.catalog.database
        assert database.rows("SELECT 1 FROM pg_sleep(0.5)") == [(1,)]
        with pytest.raises(TrapperError, match="stopped answering"), database.transaction():
            sql = "SELECT pid FROM pg_stat_activity WHERE application_name = 'trapper'"
            processes = [postgres.process.pid, *(row[0] for row in database.rows(sql))]
            try:
                for pid in processes:
                    os.kill(pid, signal.SIGSTOP)
                database.write("DELETE FROM runs WHERE id = ?", [["a"], ["b"]])
            finally:
                for pid in processes:
                    os.kill(pid, signal.SIGCONT)
        assert store.state(A) is None


def test_a_writer_that_lost_its_lock_writes_nothing(remote, postgres):
    with Store.open(*remote, create=True) as store, store.writer("update") as writer:
        postgres.stop()
        postgres.start()
        for _ in range(2):  # the second try finds the index back
            with pytest.raises(TrapperError, match="PostgreSQL"):
                writer.commit([version_entry(A, "Text.")])
        assert list(store.files.walk("pages")) == []


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://ann:hunter2%zz@127.0.0.1:{port}/postgres",
        "postgresql://ann:x@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:{port}/postgres?password=hunter2",
        "mysql://ann:hunter2@127.0.0.1:{port}/postgres",
    ],
)
def test_a_password_is_never_shown(tmp_path, postgres, url):
    with pytest.raises(TrapperError) as raised:
        Store.open(tmp_path, url.format(port=postgres.port), create=True)
    assert "hunter2" not in str(raised.value)


def test_s3_with_wrong_keys_or_no_bucket(remote, monkeypatch):
    with pytest.raises(UsageError, match="does not exist"):
        Store.open("s3://absent/archive", remote.catalog, create=True)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(TrapperError, match="SignatureDoesNotMatch"):
        Store.open(*remote)


def test_s3_without_a_catalog_is_for_reading(remote):
    with Store.open(*remote, create=True) as store:
        populate(store)
        with Store.open(remote.location) as reader:
            assert answers(reader) == answers(store)
            with pytest.raises(UsageError, match="needs --catalog"):
                reader.writer("update")


def test_a_folder_can_change_between_sqlite_and_postgresql(tmp_path, postgres):
    for number, catalog in enumerate(["", postgres.url] * 2, 1):
        with Store.open(tmp_path, catalog, create=True) as store:
            save(store, A, f"Text {number}.")
            assert store.state(A).version == number
