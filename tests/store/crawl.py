"""A writer to kill: `python -m tests.store.crawl LOCATION CATALOG PAGES EDITION [STEP]`.

It brings each page to the edition and prints it once committed. With STEP, it kills itself just
before that change to the files or the index.
"""

import itertools
import os
import signal
import sys
import threading
from itertools import batched

from tests.support.stores import check_entry, version_entry
from trapper.errors import TrapperError
from trapper.store.store import Store


def url(number):
    return f"https://site{number % 3}.example/{number}"


def entry(store, number, edition):
    state = store.state(url(number))
    text, images = f"Page {number}, edition{edition}.", {"https://i.example/": b"%d" % edition}
    new = version_entry(url(number), text, state.next_version if state else 1, images=images)
    if state and state.content_hash == new.record.content_hash:
        return check_entry(url(number), "unchanged", version=state.version)
    return new


def crawl(place, pages, edition, report=lambda url: None):
    with Store.open(*place, create=True) as store, store.writer("archive") as writer:
        for numbers in batched(range(pages), 4, strict=False):
            writer.commit([entry(store, number, edition) for number in numbers])
            for number in numbers:
                report(url(number))
        writer.finish("done", {})


def die_at(step):
    steps = itertools.count(1)

    def watch(frame, event, function):
        names = ("replace", "link", "unlink", "executemany", "_put", "delete", "write")
        name = function.__name__ if event == "c_call" else frame.f_code.co_name
        ours = "/trapper/store/" in frame.f_code.co_filename
        if event in ("call", "c_call") and ours and name in names and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    threading.setprofile(watch)
    sys.setprofile(watch)


if __name__ == "__main__":
    location, catalog, pages, edition, *step = sys.argv[1:]
    if step:
        die_at(int(step[0]))
    try:
        crawl((location, catalog), int(pages), int(edition), lambda url: print(url, flush=True))
    except TrapperError as error:
        sys.exit(str(error))
