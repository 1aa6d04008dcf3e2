"""The little that a store asks of a disk or of S3."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from trapper.store.errors import DamagedFile


class Files(ABC):
    """Whole files by relative path. Every fault is a TrapperError."""

    location: str

    @abstractmethod
    def get(self, path: str) -> bytes | None: ...

    @abstractmethod
    def size(self, path: str) -> int | None: ...

    @abstractmethod
    def put(self, *steps: Mapping[str, bytes], only_new: Collection[str] = ()) -> None:
        """Write each file whole or not at all, and make each step durable before the next.

        A path in `only_new` never replaces a file: FileTaken is raised.
        """

    @abstractmethod
    def children(self, folder: str) -> list[str]:
        """The sorted names in a folder. Those of folders end with a slash."""

    @abstractmethod
    def walk(self, folder: str) -> Iterator[str]:
        """The paths of all files under a folder, in order."""

    @abstractmethod
    def move(self, path: str, target: str) -> None: ...

    @abstractmethod
    def delete(self, path: str) -> None: ...

    def each[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like `map`, but in parallel where files are slow to reach. Calls must not nest."""
        return map(work, items)

    def prune(self, folder: str) -> None:  # noqa: B027
        """Remove a folder and those above it, as far as they are empty."""

    def tidy(self) -> None:  # noqa: B027
        """Drop what killed processes left half-written. Call only when nothing else is writing."""

    def close(self) -> None:  # noqa: B027
        pass

    def require(self, path: str) -> bytes:
        if (content := self.get(path)) is None:
            raise DamagedFile(path, "missing")
        return content
