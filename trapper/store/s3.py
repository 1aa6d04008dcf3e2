"""A store's files in S3. Credentials, region and endpoint come from the AWS_* variables."""

import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from obstore import exceptions
from obstore.store import S3Store

from trapper.errors import TrapperError, UsageError
from trapper.store.errors import FileTaken, StoreUnwritable
from trapper.store.files import Files
from trapper.store.layout import is_inside

LONGEST_SILENCE = 30  # seconds
_LONGEST_REQUEST = timedelta(minutes=10)
_AT_ONCE = 32
_LARGE = 256 * 1024  # bytes
# With none of these, obstore would spend a long time asking for an instance's role.
_CREDENTIALS = (
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
    "AWS_SKIP_SIGNATURE",
)


class S3Files(Files):
    def __init__(self, address: str) -> None:
        bucket, _, prefix = address.rstrip("/").partition("/")
        if not re.fullmatch(r"[\w.-]+", bucket) or (prefix and not is_inside(prefix)):
            raise UsageError("A store in S3 is s3://bucket/prefix, with keys in AWS_* variables.")
        self.location = f"s3://{address.rstrip('/')}"
        if not any(map(os.environ.get, _CREDENTIALS)):
            raise UsageError(
                f"Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for {self.location}."
            )
        endpoints = (value for name, value in os.environ.items() if name.startswith("AWS_ENDPOINT"))
        allow_http = any(endpoint.startswith("http://") for endpoint in endpoints)

        def client(silence: timedelta) -> S3Store:
            return S3Store(
                bucket,
                prefix=prefix or None,
                client_options={
                    "allow_http": allow_http,
                    "connect_timeout": timedelta(seconds=5),
                    "timeout": _LONGEST_REQUEST,
                    "read_timeout": silence,
                },
                # Counted from the first try: a shorter time would never retry a time-out.
                retry_config={
                    "max_retries": 8,
                    "retry_timeout": timedelta(seconds=1.5 * LONGEST_SILENCE),
                },
            )

        with self._explained():
            self._store = client(timedelta(seconds=LONGEST_SILENCE))
            # obstore counts the whole of an upload as silence.
            self._uploads = client(_LONGEST_REQUEST)
        self._pool = ThreadPoolExecutor(_AT_ONCE, "trapper-s3")

    def get(self, path: str) -> bytes | None:
        with self._explained(), suppress(FileNotFoundError):
            return bytes(self._store.get(path).bytes())
        return None

    def size(self, path: str) -> int | None:
        with self._explained(), suppress(FileNotFoundError):
            return self._store.head(path)["size"]
        return None

    def put(self, *steps: Mapping[str, bytes], only_new: Collection[str] = ()) -> None:
        for step in steps:
            list(self.each(partial(self._put, only_new), step.items()))

    def _put(self, only_new: Collection[str], file: tuple[str, bytes]) -> None:
        path, content = file
        with self._explained(writing=True):
            try:
                (self._uploads if len(content) > _LARGE else self._store).put(
                    path,
                    content,
                    mode="create" if path in only_new else "overwrite",
                    max_concurrency=2,
                )
            except (exceptions.AlreadyExistsError, exceptions.PreconditionError) as error:
                if self.get(path) != content:  # or else a retry met its own first attempt
                    raise FileTaken(path) from error

    def children(self, folder: str) -> list[str]:
        with self._explained():
            found = self._store.list_with_delimiter(folder or None)
        names = [
            file["path"].rpartition("/")[2] for file in found["objects"] if file["path"] != folder
        ]
        return sorted(names + [path.rpartition("/")[2] + "/" for path in found["common_prefixes"]])

    def walk(self, folder: str) -> Iterator[str]:
        with self._explained():
            for files in self._store.list(folder or None, chunk_size=1000):
                yield from (file["path"] for file in files)

    def move(self, path: str, target: str) -> None:
        with self._explained(writing=True):
            self._store.rename(path, target)

    def delete(self, path: str) -> None:
        with self._explained(writing=True), suppress(FileNotFoundError):
            self._store.delete(path)

    def each[T, R](self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        running: deque[Future[R]] = deque()
        try:
            for item in items:
                running.append(self._pool.submit(work, item))
                if len(running) > 2 * _AT_ONCE:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            # No write may land after its run has failed and let go of its lock.
            wait([future for future in running if not future.cancel()])

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    @contextmanager
    def _explained(self, *, writing: bool = False) -> Iterator[None]:
        try:
            yield
        except (exceptions.BaseError, OSError, ValueError) as error:
            said = str(error).partition("\n\nDebug source")[0]
            # An error reply can quote the request, with its key and signature: keep only its code.
            code = re.search(r"<Code>(\w+)</Code>", said)
            why = code[1] if code else " ".join(said.partition("<")[0].split())[:400]
            if why == "NoSuchBucket":
                raise UsageError(f"The S3 bucket of {self.location} does not exist.") from None
            if writing and isinstance(error, exceptions.PermissionDeniedError):
                raise StoreUnwritable(f"S3 refuses writes to {self.location}: {why}") from None
            raise TrapperError(f"Cannot use the S3 store {self.location}: {why}") from None
