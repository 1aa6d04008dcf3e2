"""Group commit: rows that finish close together share one write and its syncs."""

import asyncio

from trapper.store.records import Entry
from trapper.store.writer import Writer

LULL = 0.03  # seconds with no new entry, after which a group is written
LONGEST_WAIT = 20  # in lulls
FULL_GROUP = 80  # entries


class Committer:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._entries: list[Entry] = []
        self._next: asyncio.Task[None] | None = None  # will write `_entries`
        self._last: asyncio.Task[None] | None = None

    async def commit(self, *entries: Entry) -> None:
        """Return once the entries are durable. Cancelling the caller does not take them back."""
        self._entries += entries
        if self._next is None:
            self._next = self._last = asyncio.create_task(self._write_after(self._last))
        await asyncio.shield(self._next)

    async def close(self) -> None:
        if self._last:
            await self._last

    async def _write_after(self, previous: asyncio.Task[None] | None) -> None:
        for _ in range(LONGEST_WAIT):
            gathered = len(self._entries)
            await asyncio.sleep(LULL)
            if not gathered < len(self._entries) < FULL_GROUP:
                break
        if previous:
            await asyncio.wait([previous])  # its error is for its own rows
        del previous  # or every group of the run would stay in a chain
        entries, self._entries, self._next = self._entries, [], None
        await asyncio.to_thread(self._writer.commit, entries)
