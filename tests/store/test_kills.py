"""Real kills of a real writer."""

import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.store.answers import A, answers, lose_index
from tests.store.crawl import crawl, url
from tests.support.stores import save
from trapper.store.errors import StoreBusy
from trapper.store.housekeeping import housekeeping
from trapper.store.store import Store
from trapper.store.verify import verify


def start(place, *arguments):
    command = [sys.executable, "-m", "tests.store.crawl", *place, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]
    )


def wait_until_unlocked(place):
    """PostgreSQL takes a moment to notice that a client has died."""
    for _ in range(500):
        with Store.open(*place, create=True) as store:
            if not store.catalog.open_runs():
                return
        time.sleep(0.02)
    pytest.fail("the run was never settled")


def assert_recovers(place, pages, edition, reported):
    wait_until_unlocked(place)
    with Store.open(*place) as store:
        assert all(store.state(address).version == edition for address in reported)
        assert list(verify(store)) == []
        before = answers(store)
        store.catalog.rebuild()
        assert answers(store) == before
    crawl(place, pages, edition)
    with Store.open(*place) as store:
        for address in map(url, range(pages)):
            assert [record.version for record in store.versions(address)] == [
                *range(1, edition + 1)
            ]
            told = [c.version for c in store.checks(address) if c.outcome != "unchanged"]
            assert told == [*range(1, edition + 1)]
        assert housekeeping(store, dry_run=True).moved == {}
        assert store.files.children(".staging") == []


def test_a_kill_before_each_step_of_a_first_run(place):
    stride = 5 if place.catalog else 1
    for step in range(1, 200, stride):
        fresh = (f"{place.location}-{step}", place.catalog)
        process = start(fresh, 1, 1, step)
        reported = process.communicate()[0].split()
        assert_recovers(fresh, 1, 1, reported)
        if process.returncode == 0:
            break
    assert 15 < step < 190


def test_kills_at_random_moments_of_updates(place):
    chance, pages = random.Random(0), 12
    for edition in range(1, 4 if place.catalog else 9):
        process = start(place, pages, edition)
        reported = [process.stdout.readline().strip()]
        time.sleep(chance.random() * 0.02)
        process.kill()
        reported += process.communicate()[0].split()
        assert_recovers(place, pages, edition, reported)


def test_a_lock_outlives_the_index_but_not_its_process(store, place):
    code = (
        "import sys; from trapper.store.store import Store;"
        "writer = Store.open(*sys.argv[1:]).writer('update'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, *place], **pipes) as process:
        process.stdout.readline()
        lose_index(store)
        with pytest.raises(StoreBusy):
            save(store, A, "Text.")
        process.kill()
    wait_until_unlocked(place)
    save(store, A, "Text.")
    assert [run.status for run in store.runs()] == ["done", "cut short"]


def test_leftovers_of_a_cut_off_version_do_not_spoil_the_next(store):
    save(store, A, "First.")
    store.files.put({store.path(A, 2, name): b"half" for name in ("raw.pdf", "text.txt")})
    save(store, A, "Second.")
    names = store.files.children(store.path(A, 2, "")[:-1])
    assert names == ["raw.html", "record.json", "snippet.html", "text.txt"]
    assert list(verify(store)) == []
