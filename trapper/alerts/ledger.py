"""Tell each alert once, whichever run found it and however the store is sharded.

The runs' logs are the source. One note in the store says how far they have been told, and runs
take turns with it. It is saved after the telling, so a kill can repeat an alert but not lose one.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from trapper.alerts.digest import Digest
from trapper.alerts.notifier import Notifier
from trapper.alerts.watch import Watch
from trapper.store import codec, runs
from trapper.store.errors import StoreBusy
from trapper.store.store import Store
from trapper.store.writer import Writer

NOTE = "alerts"
_ALERTING_JOBS = ("archive", "update")
_LONGEST_WAIT = 600  # seconds


@dataclass(slots=True)
class Letter:
    digest: Digest
    received_by: list[str] = field(default_factory=list)  # names of `Notifier.services`


@dataclass(slots=True)
class Ledger:
    watch: Watch = field(default_factory=Watch)
    newest_run: str = ""  # it and all before it have been read,
    open_runs: list[str] = field(default_factory=list)  # except these
    notifies: bool = False  # some run has had --notify
    unprinted: Digest = field(default_factory=Digest)
    unsent: list[Letter] = field(default_factory=list)


class Alerts:
    """One run's part in it."""

    def __init__(self, store: Store, writer: Writer, notifier: Notifier | None) -> None:
        self._store, self._writer, self._notifier = store, writer, notifier
        self.problem = ""  # why something is left for the next run

    def begin(self) -> None:
        """Before the first check, so that a kill finds the ledger there."""
        ledger = self._load()
        if ledger is None or (self._notifier and not ledger.notifies):
            with self._turn() as ledger:
                ledger.notifies |= bool(self._notifier)
                self._save(ledger)

    def tell(self, show: Callable[[str], None] | None, *, quiet: bool) -> None:
        """Send and show what is new. Unless `quiet`, the run's rows have shown its own alerts."""
        try:
            with self._turn() as ledger:
                left, own = self._catch_up(ledger, including_own=True)
                ledger.unprinted.extend(left)
                if quiet and show:
                    ledger.unprinted.extend(own)
                self._post(ledger, left if ledger.notifies else Digest())
                self._post(ledger, own if self._notifier else Digest())
                self._send(ledger)
                # A service that stays down is not mentioned again until there is more for it.
                problem = self.problem if left or own or not quiet else ""
                try:
                    if show:
                        text = self._text(ledger.unprinted)
                        show("\n".join(filter(None, (text, problem and f"trapper: {problem}"))))
                        ledger.unprinted = Digest()
                finally:
                    self._save(ledger)
        except StoreBusy as error:
            self.problem = str(error)

    @contextmanager
    def _turn(self) -> Iterator[Ledger]:
        lock = self._store.write_locks().take(NOTE, _LONGEST_WAIT)
        if lock is None:
            raise StoreBusy("Another run is still sending alerts; these go with the next run.")
        try:
            if (ledger := self._load()) is None:
                ledger = Ledger()
                self._catch_up(ledger, including_own=False)  # history is not news
            yield ledger
        finally:
            lock.release()

    def _load(self) -> Ledger | None:
        with suppress(ValueError):
            return codec.load(Ledger, self._store.note(NOTE) or b"")
        return None

    def _save(self, ledger: Ledger) -> None:
        self._writer.set_note(NOTE, codec.dump(ledger))

    def _catch_up(self, ledger: Ledger, *, including_own: bool) -> tuple[Digest, Digest]:
        """Read the runs that have ended. Returns what the others left untold, and this one's."""
        files, own_id = self._store.files, self._writer.run.id
        # Listed first: a run is open in the index before it has files.
        unread = [i for i in runs.run_ids(files) if i > ledger.newest_run or i in ledger.open_runs]
        still_open = set(self._store.catalog.open_runs()) - ({own_id} if including_own else set())
        left, own = Digest(), Digest()
        for run_id in unread:
            if run_id in still_open:
                continue
            run = runs.read_run(files, run_id)
            checks = (check for _, check in runs.read_checks(files, run_id))
            whole = run_id == own_id or run.status.startswith("done")
            news = ledger.watch.read(checks, whole=whole)
            if run.job in _ALERTING_JOBS:
                (own if run_id == own_id else left).extend(news)
        ledger.newest_run = max([ledger.newest_run, *unread])
        ledger.open_runs = [run_id for run_id in unread if run_id in still_open]
        return left, own

    def _post(self, ledger: Ledger, digest: Digest) -> None:
        if not digest:
            return
        if not ledger.unsent or ledger.unsent[-1].received_by:
            ledger.unsent.append(Letter(Digest()))
        ledger.unsent[-1].digest.extend(digest)

    def _send(self, ledger: Ledger) -> None:
        """Each service gets one message with all that it lacks."""
        if not (notifier := self._notifier):
            return
        failed = []
        for name in notifier.services:
            letters = [letter for letter in ledger.unsent if name not in letter.received_by]
            digest = Digest()
            for letter in letters:
                digest.extend(letter.digest)
            if digest and not notifier.send(name, digest.title(), self._text(digest)):
                failed.append(notifier.label(name))
                continue
            for letter in letters:
                letter.received_by.append(name)
        waiting: dict[frozenset[str], Letter] = {}
        for letter in ledger.unsent:
            if notifier.services.keys() - letter.received_by:
                alike = Letter(Digest(), letter.received_by)
                waiting.setdefault(frozenset(letter.received_by), alike).digest.extend(
                    letter.digest
                )
        ledger.unsent = list(waiting.values())
        if failed:
            self.problem = (
                f"The alerts could not be sent to {', '.join(failed)} of the --notify file. "
                "The next run will try again."
            )

    def _text(self, digest: Digest) -> str:
        if "changed" in digest.sections:
            from trapper.alerts.edits import describe_edits

            describe_edits(self._store, digest)
        return digest.text(self._store.location)
