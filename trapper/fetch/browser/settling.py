"""When a page is finished. It never says so, and half a page would be a false change."""

from dataclasses import dataclass

LOOK_EVERY = 0.1  # seconds. Looks are counted, not time, so that a busy machine waits longer.
QUIET_LOOKS = 5


@dataclass(frozen=True)
class Look:
    content: int  # a hash of the words, links and images
    size: int  # of the same, without digits: clocks and counters never stop
    expects_more: bool  # it is still loading, or has a timer, a worker or a request running
    awaits_answer: bool  # a request that is more than polling
    arrivals: int  # of such answers so far


class Settling:
    def __init__(self, patience: float) -> None:
        self._patience = max(QUIET_LOOKS, patience / LOOK_EVERY)
        self._last: Look | None = None
        self._fullest = 0  # since the last answer
        self._quiet = 0  # looks at which nothing at all was going on
        self._calm = 0  # looks since the page last grew or waited for an answer

    def is_settled(self, look: Look) -> bool:
        last, self._last = self._last, look
        if not last or look.awaits_answer or look.arrivals != last.arrivals:
            self._fullest, self._quiet, self._calm = look.size, 0, 0
            return False
        is_still = look.content == last.content and not look.expects_more
        self._quiet = self._quiet + 1 if is_still else 0
        self._calm = 0 if look.size > self._fullest else self._calm + 1
        self._fullest = max(self._fullest, look.size)
        # A page that never rests may empty and refill itself, so it is taken when it is full.
        patience = self._patience * (1 if look.size == self._fullest else 2)
        return self._quiet >= QUIET_LOOKS or self._calm >= patience
