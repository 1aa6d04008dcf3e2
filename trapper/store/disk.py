"""A store's files in a folder. A file is written aside, synced, and then renamed into place."""

import errno
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from trapper.errors import TrapperError
from trapper.store.errors import DamagedFile, FileTaken, StoreUnwritable
from trapper.store.files import Files
from trapper.store.layout import STAGING

_ABSENT = (FileNotFoundError, NotADirectoryError, IsADirectoryError)
_LARGE = 2**15  # bytes
_FEW = 8  # up to so many paths, syncing each is quicker than syncing the file system


class DiskFiles(Files):
    def __init__(self, root: Path) -> None:
        self.root = root
        self.location = str(root)
        self._prefix = os.path.join(root, "")

    def get(self, path: str) -> bytes | None:
        try:
            with open(self._prefix + path, "rb", buffering=0) as file:
                return file.read()
        except _ABSENT:
            return None
        except OSError as error:
            if error.errno in (errno.EIO, errno.EACCES, errno.ELOOP):
                raise DamagedFile(path, f"unreadable ({error.strerror})") from error
            raise self._unreadable(error) from error

    def size(self, path: str) -> int | None:
        try:
            return os.stat(self._prefix + path).st_size
        except _ABSENT:
            return None
        except OSError as error:
            raise self._unreadable(error) from error

    def children(self, folder: str) -> list[str]:
        try:
            with os.scandir(self._prefix + folder) as entries:
                return sorted(e.name + "/" * e.is_dir(follow_symlinks=False) for e in entries)
        except _ABSENT:
            return []
        except OSError as error:
            raise self._unreadable(error) from error

    def walk(self, folder: str) -> Iterator[str]:
        for name in self.children(folder):
            path = f"{folder}/{name}" if folder else name
            if name.endswith("/"):
                yield from self.walk(path[:-1])
            else:
                yield path

    def put(self, *steps: Mapping[str, bytes], only_new: Collection[str] = ()) -> None:
        stem = f"{self._prefix}{STAGING}/{os.urandom(8).hex()}-"
        staged: list[str] = []
        large: list[str] = []
        with self.writing():
            os.makedirs(self._prefix + STAGING, exist_ok=True)
            try:
                for step in steps:
                    for content in step.values():
                        staged.append(f"{stem}{len(staged)}")
                        _write(staged[-1], content)
                        if len(content) > _LARGE:
                            large.append(staged[-1])
                self._sync(staged)
                for name in large:
                    _drop_from_cache(name)
                waiting = iter(staged)
                folders: set[str] = set()
                for step in steps:
                    changed: set[str] = set()
                    for path in step:
                        self._make_parent(path, folders, changed)
                        self._place(next(waiting), path, path in only_new)
                    if os.name != "nt":  # Windows cannot sync a folder
                        self._sync([self._prefix + folder for folder in changed])
            except BaseException:
                for name in staged:
                    with suppress(OSError):
                        os.unlink(name)
                raise

    def move(self, path: str, target: str) -> None:
        with self.writing():
            os.makedirs(os.path.dirname(self._prefix + target), exist_ok=True)
            os.rename(self._prefix + path, self._prefix + target)

    def prune(self, folder: str) -> None:
        with suppress(OSError):
            os.removedirs(self._prefix + folder)

    def delete(self, path: str) -> None:
        with self.writing(), suppress(FileNotFoundError):
            os.unlink(self._prefix + path)

    def tidy(self) -> None:
        for name in self.children(STAGING):
            with suppress(OSError):
                os.unlink(f"{self._prefix}{STAGING}/{name}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
                why = f"it is read-only ({error.strerror})"
            elif error.errno == errno.ENOSPC:
                why = "the disk is full (no space left on device)"
            else:
                why = str(error)
            raise StoreUnwritable(f"Cannot write to the store {self.location}: {why}.") from error

    def _unreadable(self, error: OSError) -> TrapperError:
        return TrapperError(f"Cannot read the store {self.location}: {error}.")

    def _make_parent(self, path: str, known: set[str], changed: set[str]) -> None:
        """Make the folder of `path`, and note every folder that gains a name."""
        folder = path.rpartition("/")[0]
        changed.add(folder)
        if folder and folder not in known:
            self._make_parent(folder, known, changed)
            try:  # noqa: SIM105
                os.mkdir(self._prefix + folder)
            except FileExistsError:
                pass
            known.add(folder)

    def _place(self, staged: str, path: str, only_new: bool) -> None:
        target = self._prefix + path
        if only_new:
            try:
                os.link(staged, target)
            except OSError as error:  # taken, or a file system with no links, such as exFAT
                if os.path.lexists(target):
                    raise FileTaken(path) from error
            else:
                os.unlink(staged)
                return
        os.replace(staged, target)

    def _sync(self, paths: list[str]) -> None:
        if len(paths) > _FEW and sys.platform == "linux":
            _sync_file_system(self.location)
            return
        for path in paths:
            with _opened(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY) as descriptor:
                try:
                    os.fsync(descriptor)
                except OSError as error:
                    if error.errno != errno.EINVAL:  # some network drives cannot sync a folder
                        raise
                if sys.platform == "darwin" and path is paths[-1]:
                    import fcntl

                    # fsync there stops at the drive's cache; one of these empties it for all.
                    with suppress(OSError):
                        fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _write(path: str, content: bytes) -> None:
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags, 0o666)
    try:
        done = 0
        while done < len(content):
            done += os.write(descriptor, content[done:])
    finally:
        os.close(descriptor)


def _drop_from_cache(path: str) -> None:
    """A saved body is seldom read again soon, and the next one can have its memory."""
    if sys.platform == "linux":
        with suppress(OSError), _opened(path, os.O_RDONLY) as descriptor:
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def _opened(path: str, flags: int) -> Iterator[int]:
    descriptor = os.open(path, flags)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True)


def _sync_file_system(folder: str) -> None:
    import ctypes

    with _opened(folder, os.O_RDONLY) as descriptor:
        if _libc().syncfs(descriptor):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
