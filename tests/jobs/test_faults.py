"""Kills, signals, a second writer, and workers that die or hang."""

import asyncio
import os
import random
import signal
import time
from pathlib import Path

import pytest

from tests.support.command import LOOPBACK, wait_until
from tests.support.web import Page, article
from trapper.errors import RowFailure
from trapper.extract.body import Body
from trapper.store.store import Store
from trapper.store.verify import verify
from trapper.workers.pool import LONG_PAGE, Pool

OPTIONS = (*LOOPBACK, "--render", "never")
KILLS = int(os.environ.get("TRAPPER_TEST_KILLS", 100))
KILLS_A_STORE = 10


def version_counts(folder):
    with Store.open(folder) as store:
        assert list(verify(store)) == []
        return {state.source.url: len(store.versions(state.source.url)) for state in store.states()}


@pytest.mark.parametrize("seed", range(KILLS // KILLS_A_STORE))
def test_kill_9_at_any_moment_leaves_one_whole_version_an_edit(trapper, site, seed):
    chance = random.Random(seed)
    urls = [f"{site.base}/{n}" for n in range(150)]
    archive = ("archive", trapper.write("in.txt", urls), *OPTIONS)
    for edits, command in enumerate([archive, ("update", *OPTIONS)], 1):
        site.add("*", lambda handler, limit=edits: article(handler.path[1:], limit))
        for _ in range(KILLS_A_STORE // 2):
            asked = len(site.requests) + chance.randrange(1, len(urls))
            process = trapper.start(*command)
            wait_until(lambda asked=asked: len(site.requests) >= asked)
            time.sleep(chance.random() * 0.05)
            process.kill()
            process.communicate()
        assert trapper(*command).returncode == 0
        assert version_counts(trapper.folder / "archive") == dict.fromkeys(urls, edits)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("program", ["trapper", "scrapy"])
def test_a_signal_stops_the_run_and_keeps_what_was_done(trapper, site, program, number):
    urls = [site.add("/done", article()), site.add("/hangs", Page(delay=600))]
    trapper.write("in.txt", urls)
    trapper.write("out.jsonl", ['{"earlier": "output"}'])
    arguments = ["archive", "in.txt", "-o", "out.jsonl", *LOOPBACK]
    if program == "scrapy":
        arguments = [
            "crawl",
            "archive",
            "-ainput=in.txt",
            "-aoutput=out.jsonl",
            "-aallow_private=1",
        ]
    process = trapper.start(*arguments, "-s", "DOWNLOAD_TIMEOUT=600", program=program)
    wait_until(lambda: any(trapper.folder.glob("archive/runs/*/checks-*")))
    process.send_signal(number)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "Traceback" not in errors
    assert "stopped before the end" in errors
    assert version_counts(trapper.folder / "archive") == {urls[0]: 1}
    assert trapper.read("out.jsonl") == [{"earlier": "output"}]
    assert trapper.read("out.partial.jsonl")[1]["reason"] == "interrupted"


def test_a_second_writer_is_told_and_no_port_is_open(trapper, site):
    first = trapper.start("archive", site.add("/a", Page(delay=600)), *OPTIONS)
    try:
        wait_until(lambda: site.requests)
        second = trapper("update", *OPTIONS)
        assert second.returncode == 1
        assert "already writing" in second.stderr
        assert not listening_sockets(first.pid)
    finally:
        first.kill()
        first.communicate()


def listening_sockets(pid):
    own = {os.readlink(link) for link in Path(f"/proc/{pid}/fd").glob("*")}
    tables = (path.read_text().splitlines() for path in Path(f"/proc/{pid}/net").glob("tcp*"))
    entries = (line.split() for table in tables for line in table)
    return [entry for entry in entries if entry[3] == "0A" and f"socket:[{entry[9]}]" in own]


def test_a_store_that_cannot_be_written_ends_the_run(trapper, site):
    trapper("archive", site.add("/a", article()), *OPTIONS)
    limit_file_size = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    trapper.write("small_disk.py", [limit_file_size, "from trapper.cli import main", "main()"])
    large = site.add("/large", article() + " " * 2_000_000)
    done = trapper("archive", large, *OPTIONS, program="small_disk")
    assert done.returncode == 1
    assert ",new," not in done.stdout
    assert trapper.rows("archive", large, *OPTIONS)[0]["outcome"] == "new"
    assert set(version_counts(trapper.folder / "archive").values()) == {1}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("os.abort",), "extraction_crash"),
        (("signal.raise_signal", signal.SIGSTOP), "extraction_timeout"),
        (("time.sleep", 600), "extraction_timeout"),
        (("math.sqrt", -1), "extraction_error"),
        (("builtins.bytearray", 2**33), "too_complex"),
    ],
)
def test_a_worker_that_dies_or_hangs_fails_its_own_call_only(call, reason, tmp_path, monkeypatch):
    async def calls():
        pool = Pool(size=1, timeout=3)
        try:
            jobs = [pool.run("math.sqrt", 4), pool.run(*call), pool.run("math.sqrt", 9)]
            return await asyncio.gather(*jobs, return_exceptions=True)
        finally:
            pool.close()

    monkeypatch.chdir(tmp_path)  # for a core file
    before, failure, after = asyncio.run(calls())
    assert (before, after) == (2, 3)
    assert isinstance(failure, RowFailure)
    assert failure.reason == reason


def test_long_pages_are_read_one_at_a_time_each_in_a_process_that_then_ends():
    page = Body(b"<html>" + b" " * LONG_PAGE)

    async def calls():
        pool = Pool(size=2, timeout=30)
        try:
            jobs = [pool.run("tests.support.calls.where_and_when", page) for _ in range(3)]
            return await asyncio.gather(*jobs)
        finally:
            pool.close()

    processes, starts, ends = zip(*asyncio.run(calls()), strict=True)
    assert len(set(processes)) == 3
    assert ends[0] <= starts[1] <= ends[1] <= starts[2]


def test_ctrl_c_stops_a_run_that_waits_for_its_input(trapper):
    pipe = trapper.folder / "pipe"
    os.mkfifo(pipe)
    process = trapper.start("meta", pipe)
    try:
        with open(pipe, "w"):  # returns once the run has opened it
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=20)
    finally:
        process.kill()
    assert (process.returncode, errors) == (1, "")
