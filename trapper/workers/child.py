"""A worker: reads pickled calls on standard input and answers each on standard output."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO

from trapper.errors import RowFailure

MAX_MEMORY = 4 * 2**30
STILL_WORKING = "still working"

_answers: BinaryIO | None = None
_patience = 0  # seconds


def still_working() -> None:
    """Tell the pool that a long job is getting on. Outside a worker, it does nothing."""
    if _answers:
        _send(STILL_WORKING)
        _die_in(_patience)


def serve() -> None:
    global _answers, _patience
    _answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get in among the answers
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is already lower
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    gc.set_threshold(50_000, 20, 100)
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the run has ended
        while True:
            name, arguments, _patience = pickle.load(sys.stdin.buffer)
            _die_in(_patience)
            _send(_call(name, arguments))
            _die_in(0)
    os._exit(0)


def _call(name: str, arguments: tuple[object, ...]) -> tuple[object, RowFailure | None]:
    module, _, function = name.rpartition(".")
    try:
        return getattr(import_module(module), function)(*arguments), None
    except RowFailure as failure:
        return None, failure
    except MemoryError:
        return None, RowFailure("too_complex", "reading this body needs too much memory")
    except Exception as error:
        return None, RowFailure("extraction_error", f"this body could not be read: {error!r}")


def _send(message: object) -> None:
    assert _answers
    _answers.write(pickle.dumps(message))
    _answers.flush()


def _die_in(seconds: int) -> None:
    """The pool kills a worker that hangs, but it may have been killed itself."""
    if sys.platform != "win32":
        signal.alarm(seconds)
