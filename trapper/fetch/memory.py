"""A bound on the bytes of pages that have been fetched and not yet dealt with."""

import asyncio

FULL = 96 * 2**20  # no new page is asked for until half of this is left
OVERFULL = 256 * 2**20  # large downloads under way are put off
LARGE = 2**20


class PutOff(Exception):
    """This download does not fit now; ask again when there is room."""


class Memory:
    def __init__(self) -> None:
        self.held = 0
        self.room = asyncio.Event()
        self.room.set()

    def change(self, size: int) -> None:
        self.held += size
        if self.held > FULL:
            self.room.clear()
        elif self.held <= FULL // 2:
            self.room.set()


class Share:
    """One row's part of the memory."""

    __slots__ = ("memory", "size")

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.size = 0

    def resize(self, size: int) -> None:
        self.memory.change(size - self.size)
        self.size = size

    def reserve(self, size: int) -> None:
        """Make room for a download. One that is alone always fits, so that each gets its turn."""
        if size > self.size:
            self.resize(size)
            if size > LARGE and self.memory.held > max(OVERFULL, size + FULL):
                raise PutOff
