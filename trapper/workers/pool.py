"""The pool of workers.

multiprocessing's pools do not fit: one crash breaks every pending call, a hung worker cannot be
singled out, and their children run the user's script again.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from time import monotonic
from typing import Any

from trapper.errors import RowFailure
from trapper.extract.body import Body
from trapper.extract.kinds import identify
from trapper.workers.child import STILL_WORKING

MAX_WORKERS = 8
LONG_PAGE = 8 * 2**20  # bytes. Reading takes some thirty times as much, so these take turns.
SERVE = "from trapper.workers.child import serve; serve()"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Worker:
    def __init__(self, timeout: float, *modules: str) -> None:
        """The worker imports `modules` while it waits for its first call."""
        self.timeout = timeout
        self.deadline: float | None = None
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", SERVE, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=2**19,
            env={
                **os.environ,
                # Under Scrapyd, trapper is a zipped egg that only this process has on its path.
                "PYTHONPATH": os.pathsep.join(entry for entry in sys.path if entry),
                "OMP_NUM_THREADS": "1",
                "OPENBLAS_NUM_THREADS": "1",
                # Or glibc returns each page's tree to the system, and faults in the next one's.
                "MALLOC_TRIM_THRESHOLD_": str(2**25),
                "MALLOC_MMAP_THRESHOLD_": str(2**23),
            },
            start_new_session=True,  # Ctrl-C is for the parent, which ends its workers itself
        )

    def call(self, name: str, arguments: tuple[object, ...]) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            self.deadline = monotonic() + self.timeout
            pickle.dump((name, arguments, int(2 * self.timeout) + 1), self.process.stdin)
            self.process.stdin.flush()
            while (answer := pickle.load(self.process.stdout)) == STILL_WORKING:
                self.deadline = monotonic() + self.timeout
        except EOFError, OSError, pickle.UnpicklingError:
            hung = self.overdue
            self.close()
            if hung:
                detail = f"reading this body took more than {self.timeout:g} s"
                raise RowFailure("extraction_timeout", detail) from None
            raise RowFailure("extraction_crash", "the process reading this body died") from None
        finally:
            self.deadline = None
        result, failure = answer
        if failure:
            raise failure
        return result

    @property
    def overdue(self) -> bool:
        return (deadline := self.deadline) is not None and monotonic() > deadline

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes and reaps the process
            pass


def _is_long_page(argument: object) -> bool:
    if not isinstance(argument, Body) or len(argument.data) <= LONG_PAGE:
        return False
    return identify(argument.data, argument.content_type, argument.final_url)[0] == "html"


_early: list[Worker] = []


def start_early(*modules: str) -> None:
    """Let one of the next pool's workers load on another core while this process starts up."""
    if usable_cores() > 1:
        _early.append(Worker(0, *modules))


class Pool:
    """Workers start on first need. Each is served by a thread that waits on its pipes."""

    def __init__(self, size: int, timeout: float) -> None:
        self._timeout = timeout
        self._threads = ThreadPoolExecutor(size or min(usable_cores(), MAX_WORKERS))
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._closing = False
        self._heavy_turn = asyncio.Lock()
        self._watchdog = asyncio.create_task(self._kill_the_hung())

    async def run(self, function: str, *arguments: object) -> Any:
        """Call a function by its dotted name, so that only the workers import it."""
        loop = asyncio.get_running_loop()
        heavy = any(map(_is_long_page, arguments))
        async with self._heavy_turn if heavy else nullcontext():
            return await loop.run_in_executor(self._threads, self._call, function, arguments, heavy)

    def close(self) -> None:
        self._closing = True
        self._watchdog.cancel()
        for worker in list(self._workers):
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _call(self, function: str, arguments: tuple[object, ...], heavy: bool) -> Any:
        worker = self._take_worker()
        try:
            return None if self._closing else worker.call(function, arguments)
        finally:
            if heavy:
                worker.close()  # or it would keep much of that memory
            self._idle.append(worker)

    def _take_worker(self) -> Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                self._workers.discard(worker)
                worker.close()
            return worker
        try:
            worker = _early.pop(0)
            worker.timeout = self._timeout
        except IndexError:
            worker = Worker(self._timeout)
        self._workers.add(worker)
        return worker

    async def _kill_the_hung(self) -> None:
        while True:
            await asyncio.sleep(min(1, self._timeout / 4))
            for worker in list(self._workers):
                if worker.overdue:
                    worker.process.kill()
