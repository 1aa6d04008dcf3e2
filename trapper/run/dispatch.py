"""Start tasks host by host, so that a slow host only ever holds up its own."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass
from typing import Any

from trapper.run.spool import Spool, Task


@dataclass(slots=True)
class Lane:
    tasks: Iterator[Task]
    running: int = 0


class Dispatcher:
    """Keeps about `in_flight` tasks going, shared evenly among the hosts that have work.

    A host gets at least `narrowest` tasks at once and at most `widest`.
    """

    def __init__(
        self,
        spool: Spool,
        work: Callable[[Task], Coroutine[Any, Any, None]],
        *,
        in_flight: int,
        narrowest: int,
        widest: int,
    ) -> None:
        self._spool = spool
        self._hosts = spool.hosts()
        self._work = work
        self._in_flight = in_flight
        self._narrowest = min(narrowest, in_flight)
        self._widest = widest
        self._lanes = 0
        self._running: dict[asyncio.Task[None], Lane] = {}
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def run(self) -> None:
        """Return when every task is done. The first exception, or a cancellation, stops all."""
        self._open_lanes()
        try:
            await self._ended
        finally:
            for running in self._running:
                running.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)

    def _open_lanes(self) -> None:
        opened = []
        while self._lanes < self._in_flight // 2 and (host := next(self._hosts, None)) is not None:
            opened.append(Lane(self._spool.tasks(host)))
            self._lanes += 1
        for lane in opened:
            self._fill(lane)
        if not self._lanes:
            self._ended.set_result(None)

    def _fill(self, lane: Lane) -> None:
        width = max(self._narrowest, min(self._widest, self._in_flight // self._lanes))
        while lane.running < width and (task := next(lane.tasks, None)):
            running = asyncio.create_task(self._work(task))
            running.add_done_callback(self._task_ended)
            self._running[running] = lane
            lane.running += 1

    def _task_ended(self, running: asyncio.Task[None]) -> None:
        lane = self._running.pop(running)
        lane.running -= 1
        try:
            running.result()
            if not self._ended.done():
                self._fill(lane)
                if not lane.running:
                    self._lanes -= 1
                    self._open_lanes()
        except (Exception, asyncio.CancelledError) as error:
            if not self._ended.done():
                self._ended.set_exception(error)
