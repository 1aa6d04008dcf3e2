"""A bound on the bytes of bodies that have been fetched and not yet dealt with.

Large bodies have a budget of their own, so that a slow download never holds up ordinary pages.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

LARGE = 2**20
SMALL_BUDGET = 96 * 2**20  # past it, nothing new is asked for until half is free
UNREAD_BUDGET = 24 * 2**20  # the same for those of them that wait for a worker
LARGE_BUDGET = 160 * 2**20  # a download that does not fit is put off


class PutOff(Exception):
    """This download does not fit now; ask again when `size` bytes do."""

    def __init__(self, size: int) -> None:
        self.size = size


class Memory:
    def __init__(self) -> None:
        self.room = asyncio.Event()  # for small bodies
        self.room.set()
        self._small = self._large = self._unread = 0
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()

    def change(self, old: int, new: int) -> None:
        self._large += _if_large(new) - _if_large(old)
        self._small += new - _if_large(new) - (old - _if_large(old))
        self._review_room()
        if _if_large(old) > new:
            self._freed.set()

    @contextmanager
    def reading(self, size: int) -> Iterator[None]:
        """Nothing is gained by fetching far ahead of the workers."""
        small = size - _if_large(size)
        self._unread += small
        self._review_room()
        try:
            yield
        finally:
            self._unread -= small
            self._review_room()

    def fits(self, old: int, new: int) -> bool:
        """A large body that is alone always fits, so that each gets its turn."""
        others = self._large - _if_large(old)
        return new <= LARGE or not others or others + new <= LARGE_BUDGET

    async def until_it_fits(self, size: int) -> None:
        async with self._queue:
            while not self.fits(0, size):
                self._freed.clear()
                await self._freed.wait()

    def _review_room(self) -> None:
        used = max(self._small / SMALL_BUDGET, self._unread / UNREAD_BUDGET)
        if used > 1:
            self.room.clear()
        elif used <= 0.5:
            self.room.set()


class Share:
    """One body's part of the memory."""

    __slots__ = ("memory", "size")

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.size = 0

    def resize(self, size: int) -> None:
        self.memory.change(self.size, size)
        self.size = size

    def reserve(self, size: int, *, may_grow: bool = False) -> None:
        """Make room for a download under way, or raise PutOff."""
        if size > self.size:
            if not self.memory.fits(self.size, size):
                raise PutOff(8 * size if may_grow else size)
            self.resize(size)

    async def wait_for(self, size: int) -> None:
        """Give up what is held, and return holding `size` bytes, or room for a small body."""
        self.resize(0)
        if size:
            await self.memory.until_it_fits(size)
            self.resize(size)
        else:
            await self.memory.room.wait()


def _if_large(size: int) -> int:
    return size if size > LARGE else 0
