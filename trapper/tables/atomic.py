"""Files that appear whole or not at all."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from trapper.tables import scratch

DRAFT = re.compile(r"\.trapper-[0-9a-f]{12}\.part")


@contextmanager
def replacing(path: str | Path, *, sync: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends without an error.

    Missing folders are made. `sync=False` is for files that are cheap to make again.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:  # a named pipe or /dev/null must stay what it is
            yield device
        return
    target = os.path.realpath(path) if os.path.islink(path) else os.fspath(path)
    folder = os.path.dirname(target) or "."
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".trapper-{os.urandom(6).hex()}.part")
    try:
        with scratch.create(draft) as file:
            with suppress(OSError):  # an earlier output that was private stays private
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = str(path)
        raise
    finally:
        scratch.remove(draft)
