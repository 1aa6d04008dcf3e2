"""Sending through apprise. Its URLs are secrets, so nothing that it logs or raises is shown."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trapper.errors import UsageError
from trapper.store.identity import digest
from trapper.tables.text import InputFile

_LARGEST_FILE = 2**20
_SHORT_MESSAGE = 1000  # characters; a service that takes fewer gets only the start of a digest


class Notifier:
    def __init__(self, path: str) -> None:
        """Raises UsageError unless apprise can use every entry of the file."""
        try:
            import apprise
        except ImportError:
            raise UsageError("--notify needs trapper's `alerts` extra (apprise).") from None
        with _hushed() as complaints:
            config = apprise.AppriseConfig()
            found: list[Any] = []
            content = _read(path)
            with suppress(Exception):
                config.add_config(content)
                found = list(apprise.Apprise(config))
        if not found or any(map(_is_a_dropped_entry, complaints)):
            problem = "an entry that apprise cannot use" if found else "no URL that apprise can use"
            raise UsageError(
                f"--notify: {path} has {problem}. `apprise --dry-run -vv --config FILE` says more."
            )
        self.services: dict[str, Any] = {}  # by a name that is safe to keep in the store
        seen: Counter[str] = Counter()
        for service in found:
            name = digest(service.url(privacy=True))[:12]
            seen[name] += 1
            self.services[f"{name}-{seen[name]}"] = service
            # By default apprise sends a long message whole, for the service to refuse every time.
            if service.overflow_mode == apprise.OverflowMode.UPSTREAM:
                short = service.body_maxlen < _SHORT_MESSAGE
                service.overflow_mode = apprise.OverflowMode("truncate" if short else "split")

    def label(self, name: str) -> str:
        return f"entry {list(self.services).index(name) + 1} ({self.services[name].service_name})"

    def send(self, name: str, title: str, text: str) -> bool:
        import apprise

        with _hushed(), suppress(Exception):
            sender = apprise.Apprise(self.services[name])
            return bool(sender.notify(text, title, body_format=apprise.NotifyFormat.TEXT))
        return False

    def send_to_all(self, title: str, text: str) -> None:
        for name in self.services:
            self.send(name, title, text)


def _read(path: str) -> str:
    if "://" in path:
        raise UsageError("--notify takes a file that holds the URLs, since arguments get logged.")
    try:
        with InputFile(path).open() as file:
            return file.read(_LARGEST_FILE)
    except UsageError as error:
        raise UsageError(f"--notify: {error}") from None


def _is_a_dropped_entry(complaint: logging.LogRecord) -> bool:
    """apprise passes over such an entry, and only logs it. A service's own warnings are milder."""
    return complaint.levelno == logging.ERROR or Path(complaint.pathname).parent.name == "config"


@contextmanager
def _hushed() -> Iterator[list[logging.LogRecord]]:
    """Keep apprise's log, and its HTTP library's, out of ours. Yields its warnings and errors."""
    complaints: list[logging.LogRecord] = []

    def note(record: logging.LogRecord) -> bool:
        if record.levelno in (logging.WARNING, logging.ERROR):
            complaints.append(record)
        return False

    loggers = [logging.getLogger(name) for name in ("apprise", "urllib3.connectionpool")]
    for logger in loggers:
        logger.addFilter(note)
    try:
        yield complaints
    finally:
        for logger in loggers:
            logger.removeFilter(note)
