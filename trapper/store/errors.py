"""What can go wrong with a store."""

from trapper.errors import TrapperError


class StoreBusy(TrapperError):
    """Another run is writing to the same sources."""


class StoreUnwritable(TrapperError):
    """The store is read-only or full. It can still be read."""


class DamagedFile(TrapperError):
    """One file is missing or unreadable. The rest of the store is not affected."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.path} is {self.problem}; `trapper verify` checks the whole store"


class DamagedIndex(TrapperError):
    """The index must be built again from the files."""


class FileTaken(TrapperError):
    """A file that may be written only once is there already."""

    def __init__(self, path: str) -> None:
        super().__init__(
            f"{path} is already in the store and was left alone. Check that every run uses the "
            "same --catalog, then run `trapper housekeeping --rebuild-index`."
        )
