"""Large bodies neither fill memory nor hold up other hosts."""

import gzip
import threading
from contextlib import ExitStack

import pytest

from tests.support.command import LOOPBACK
from tests.support.web import Page, article
from trapper.fetch.memory import UNREAD_BUDGET, Memory

MB = 2**20
# Small budgets keep the test quick. It prints the most that Python held, in MB.
MEASURED = """
import atexit, tracemalloc
import trapper.spiders.archive, trapper.spiders.meta
from trapper.cli import main
from trapper.fetch import memory
memory.LARGE_BUDGET = 12 * 2**20
tracemalloc.start()
atexit.register(lambda: print(tracemalloc.get_traced_memory()[1] // 2**20))
main()
"""
FILE = b"PK\x03\x04" + bytes(5 * MB)


def without_length(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + FILE)


def peak_and_rows(trapper, command, urls):
    trapper.write("measured.py", [MEASURED])
    arguments = (command, trapper.write("in.txt", urls), *LOOPBACK, "-o", "rows.jsonl")
    done = trapper(*arguments, program="measured")
    assert done.returncode == 0, done.stderr
    return int(done.stdout), trapper.read("rows.jsonl")


@pytest.mark.parametrize(
    "page",
    [Page(FILE), without_length, Page(gzip.compress(FILE), headers={"Content-Encoding": "gzip"})],
    ids=["declared", "without a length", "compressed"],
)
def test_many_large_bodies_take_turns(trapper, new_site, page):
    sites = [new_site() for _ in range(6)]
    urls = [site.add(f"/{n}", page) for site in sites for n in range(4)]
    peak, rows = peak_and_rows(trapper, "meta", urls)
    assert [row["type"] for row in rows] == ["zip"] * len(urls)
    assert peak < 70


def test_many_large_images_take_turns(trapper, new_site):
    urls = []
    for site in (new_site() for _ in range(6)):
        site.add("*", Page(b"\x89PNG\r\n\x1a\n" + FILE))
        images = "".join(f'<img src="/{n}.png">' for n in range(4))
        urls.append(site.add("/page", article(extra=images)))
    peak, _ = peak_and_rows(trapper, "archive", urls)
    saved = [image for row in trapper.rows("export", "--all") for image in row["images"]]
    assert [bool(image["filename"]) for image in saved] == [True] * 24
    assert peak < 70


def test_a_slow_large_download_holds_up_no_other_host(trapper, site, new_site):
    started, last_asked = threading.Event(), threading.Event()
    in_time = []

    def stalls(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\nPK" % (99 * MB))
        started.set()
        in_time.append(last_asked.wait(20))

    def last(_):
        last_asked.set()
        return article()

    site.add("*", lambda _: started.wait(20) and Page(article(), delay=0.05))
    urls = [new_site().add("/large", stalls), *(f"{site.base}/{n}" for n in range(20))]
    urls.append(site.add("/last", last))
    trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK, "-sRETRY_TIMES=0")
    assert in_time == [True]


def test_fetching_rests_while_the_workers_are_far_behind_but_not_for_one_large_body():
    memory = Memory()
    with memory.reading(100 * MB):
        assert memory.room.is_set()
    with ExitStack() as waiting:
        for _ in range(UNREAD_BUDGET // MB + 1):
            assert memory.room.is_set()
            waiting.enter_context(memory.reading(MB))
        assert not memory.room.is_set()
    assert memory.room.is_set()
