"""Drafts and temporary copies, which must not outlast the process however hastily it leaves."""

import atexit
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_makers: dict[str, int] = {}  # the process that made each path
_making = threading.RLock()


def create(path: str) -> BinaryIO:
    """Open a new file that is removed at the latest when the process ends."""
    with _making:
        _makers[path] = os.getpid()
        return open(path, "xb")


def remove(path: str) -> None:
    if _makers.get(path) != os.getpid():  # a forked child leaves it alone
        return
    if os.path.isdir(path):
        from shutil import rmtree

        rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            os.unlink(path)
    _makers.pop(path, None)


@atexit.register
def remove_all() -> None:
    """For the way out, when another thread may still be writing. It can make nothing more."""
    _making.acquire()
    for path in list(_makers):
        remove(path)


def scratch_file(owner: object) -> str:
    """The path of a private, empty file that lasts as long as `owner`."""
    from tempfile import mkstemp

    with _making:
        descriptor, path = mkstemp(prefix="trapper-")
        _makers[path] = os.getpid()
    os.close(descriptor)
    weakref.finalize(owner, remove, path)
    return path


@contextmanager
def scratch_folder() -> Iterator[str]:
    from tempfile import mkdtemp

    with _making:
        path = mkdtemp(prefix="trapper-")
        _makers[path] = os.getpid()
    try:
        yield path
    finally:
        remove(path)
