"""A bound on the bytes of bodies that have been fetched and not yet dealt with.

Large bodies have a budget of their own, so that a slow download never holds up ordinary pages.
"""

import asyncio

LARGE = 2**20
SMALL_BUDGET = 96 * 2**20  # past it, nothing new is asked for until half is free
LARGE_BUDGET = 160 * 2**20  # a download that does not fit is put off


class PutOff(Exception):
    """This download does not fit now; ask again when `size` bytes do."""

    def __init__(self, size: int) -> None:
        self.size = size


class Memory:
    def __init__(self) -> None:
        self.room = asyncio.Event()  # for small bodies
        self.room.set()
        self._small = self._large = 0
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()

    def change(self, old: int, new: int) -> None:
        self._large += _if_large(new) - _if_large(old)
        self._small += new - _if_large(new) - (old - _if_large(old))
        if self._small > SMALL_BUDGET:
            self.room.clear()
        elif self._small <= SMALL_BUDGET // 2:
            self.room.set()
        if _if_large(old) > new:
            self._freed.set()

    def fits(self, old: int, new: int) -> bool:
        """A large body that is alone always fits, so that each gets its turn."""
        others = self._large - _if_large(old)
        return new <= LARGE or not others or others + new <= LARGE_BUDGET

    async def until_it_fits(self, size: int) -> None:
        async with self._queue:
            while not self.fits(0, size):
                self._freed.clear()
                await self._freed.wait()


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
