"""When each host may be asked. Waiting for one host takes nothing from the others."""

import asyncio
from contextvars import ContextVar
from time import monotonic

from trapper.errors import RowFailure

GIVE_UP_AFTER = 24  # requests in a row that were rate-limited, or that a silent server ignored


class Host:
    """Entering waits for one of the host's connections; `turn` then waits for its pace."""

    def __init__(self, name: str, connections: int, delay: float) -> None:
        self.name = name
        self.delay = delay
        self.users = 0
        self.refusal: RowFailure | None = None  # why it is asked no more in this run
        self._connections = asyncio.Semaphore(connections)
        self._queue = asyncio.Lock()
        self._next_at = self._next_send_at = 0.0
        self._rate_limits = 0
        self._silences: dict[int | None, int] = {}  # by port; -1 once it has answered

    async def __aenter__(self) -> None:
        await self._connections.acquire()

    async def __aexit__(self, *_: object) -> None:
        self._connections.release()

    async def turn(self, port: int | None, permits: asyncio.Semaphore) -> None:
        """Return holding one of the run's `permits`, taken last so that no waiter sits on one."""
        async with self._queue:
            while True:
                self._check_open(port)
                if (wait := self._next_at - monotonic()) > 0:
                    await asyncio.sleep(wait)
                    continue
                await permits.acquire()
                if self._next_at <= (now := monotonic()):
                    self._next_at = now + self.delay
                    return
                permits.release()  # a Retry-After came in meanwhile

    async def before_sending(self) -> None:
        """A slow handshake can leave one request right on the heels of the next."""
        while (wait := self._next_send_at - monotonic()) > 0:
            await asyncio.sleep(wait)

    def sent(self) -> None:
        """The gap counts from after the write: the process may have stood still just before it."""
        self._next_send_at = monotonic() + self.delay

    def pause(self, seconds: float) -> None:
        self._next_at = max(self._next_at, monotonic() + seconds)

    def answered(self, port: int | None, *, rate_limited: bool) -> None:
        self._silences[port] = -1
        self._rate_limits = self._rate_limits + 1 if rate_limited else 0
        if self._rate_limits >= GIVE_UP_AFTER:
            self.refusal = RowFailure(
                "rate_limited", f"{self.name} kept asking for a pause, so it was asked no more"
            )

    def was_silent(self, port: int | None) -> None:
        if (silences := self._silences.get(port, 0)) >= 0:
            self._silences[port] = silences + 1

    def worth_keeping(self) -> bool:
        unanswered = any(count > 3 for count in self._silences.values())
        return bool(self.users or self.refusal or unanswered or self._next_at > monotonic())

    def _check_open(self, port: int | None) -> None:
        if self.refusal:
            raise RowFailure(self.refusal.reason, self.refusal.detail)
        if self._silences.get(port, 0) >= GIVE_UP_AFTER:
            raise RowFailure(
                "host_unreachable",
                f"{self.name} answered none of {GIVE_UP_AFTER} requests, so it was asked no more",
            )


ASKED: ContextVar[Host] = ContextVar("the host that this task is asking")


class Hosts:
    def __init__(self, connections: int, delay: float) -> None:
        self._connections = connections
        self._delay = delay
        self._hosts: dict[str, Host] = {}
        self._tidy_at = 4096

    def __getitem__(self, name: str) -> Host:
        if (host := self._hosts.get(name)) is None:
            if len(self._hosts) >= self._tidy_at:
                self._hosts = {n: each for n, each in self._hosts.items() if each.worth_keeping()}
                self._tidy_at = 4096 + 2 * len(self._hosts)
            host = self._hosts[name] = Host(name, self._connections, self._delay)
        return host
