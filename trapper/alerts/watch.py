"""Which of a run's checks are news: a change, a page lost or back, the network lost or back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from trapper.alerts.digest import Alert, Digest
from trapper.store import identity
from trapper.store.records import Check
from trapper.urls import host_of

_SILENCE = frozenset(
    {"dns_error", "no_connection", "timeout", "host_unreachable", "connection_lost", "proxy_error"}
)
# What a captive portal, or a proxy with nothing behind it, gives for every host.
_INTERCEPTION = frozenset({"bad_certificate", "tls_error"})
_GATEWAY_ERRORS = tuple(
    f"{asked} answered {status}"
    for asked in ("the server", "robots.txt")
    for status in (502, 503, 504)
)
_NOT_ASKED = frozenset({"private_address", "needs_browser", "bad_url", "ignored"})
# Dead hosts are the last of any run to fail, so part of a run is an outage only past all these.
_PART_PAGES, _PART_HOSTS, _PART_SHARE = 10, 3, 0.1


class Unanswered(NamedTuple):
    at: str
    url: str
    reason: str
    detail: str
    worked_last_time: bool


@dataclass(slots=True)
class Watch:
    """What people know already."""

    troubled: dict[str, str] = field(default_factory=dict)  # by `_key`: "failing" or "gone"
    down_since: str = ""  # the start of the outage that they were told of
    others_answered: bool = False  # since then, in runs of other hosts

    def read(self, checks: Iterable[Check], *, whole: bool) -> Digest:
        """Take in one run. Only a `whole` one can tell a dead site from a dead network."""
        news = Digest()
        unanswered: list[Unanswered] = []
        first_answer = last_answer = ""
        total, retried = 0, False
        for check in checks:
            total += 1
            # It failed, and nobody was told: it is one of the outage's pages.
            retried |= bool(check.failures_before) and _key(check.url) not in self.troubled
            if _is_unanswered(check):
                worked = not check.failures_before
                unanswered.append(
                    Unanswered(check.at, check.url, check.reason, check.detail, worked)
                )
                continue
            if check.reason not in _NOT_ASKED:
                first_answer = min(first_answer or check.at, check.at)
                last_answer = max(last_answer, check.at)
            self._read_check(check, news)
        fresh = [each for each in unanswered if whole and _key(each.url) not in self.troubled]
        if not last_answer:
            if (self.down_since and retried) or _is_outage(fresh):
                self._went_down(fresh, news, known=retried)
                fresh = []
        else:
            if self.down_since and retried:
                if _is_large([each for each in fresh if each.at < first_answer], total):
                    fresh = [each for each in fresh if each.at >= first_answer]
                news.network.append(
                    f"The network is back: sites answer again, after none did from "
                    f"{_minute(self.down_since)}."
                )
                self.down_since = ""
            self.others_answered = True
            late = [each for each in fresh if each.at > last_answer and each.worked_last_time]
            if _is_large(late, total):
                self._went_down(late, news, known=False)
                fresh = [each for each in fresh if each.at <= last_answer]
        for each in fresh:
            self._read_check(Check(each.url, each.at, "failed", each.reason, each.detail), news)
        return news

    def _read_check(self, check: Check, news: Digest) -> None:
        if check.outcome == "changed":
            news.add("changed", Alert(check.url, check.version or 0), check.at)
        if check.good:
            if check.failures_before and self.troubled.pop(_key(check.url), ""):
                news.add("recovered", Alert(check.url), check.at)
            return
        key, kind = _key(check.url), "gone" if check.outcome == "gone" else "failing"
        if self.troubled.get(key) not in (kind, "gone"):
            self.troubled[key] = kind
            news.add(kind, Alert(check.url, lines=[f"{check.reason}: {check.detail}"]), check.at)

    def _went_down(self, pages: list[Unanswered], news: Digest, *, known: bool) -> None:
        """The shards of one job lose the network together, and only the first says so."""
        if not pages or (self.down_since and (known or not self.others_answered)):
            return
        self.down_since, self.others_answered = min(each.at for each in pages), False
        hosts = _hosts(pages)
        reason = Counter(each.reason for each in pages).most_common(1)[0][0]
        detail = next(each.detail for each in pages if each.reason == reason)
        lost, place = "The network", f"{len(hosts):,} hosts"
        if len(hosts) == 1:
            lost, place = "The network or the site", hosts.pop()
        if reason == "proxy_error":
            lost = "The network proxy"
        news.network.append(
            f"{lost} is down: from {_minute(self.down_since)}, {len(pages):,} "
            f"page{'s' * (len(pages) > 1)} on {place} could not be reached ({reason}: {detail}). "
            "Saved versions are kept, and one more line will say when it is over."
        )


def _key(url: str) -> str:
    return identity.digest(identity.source_key(url))[:16]


def _is_unanswered(check: Check) -> bool:
    return check.outcome == "failed" and (
        check.reason in _SILENCE
        or check.reason in _INTERCEPTION
        or check.detail.startswith(_GATEWAY_ERRORS)
    )


def _hosts(pages: list[Unanswered]) -> set[str]:
    return {host_of(each.url) for each in pages}


def _is_outage(pages: list[Unanswered]) -> bool:
    """For a run in which nothing answered. A lone page, or a lone site's 503, is its own fault."""
    reasons = {each.reason for each in pages}
    if "proxy_error" in reasons or len(_hosts(pages)) > 1:
        return True
    return len(pages) > 1 and reasons <= _SILENCE


def _is_large(pages: list[Unanswered], total: int) -> bool:
    if len(pages) < max(_PART_PAGES, _PART_SHARE * total):
        return False
    return len(_hosts(pages)) >= _PART_HOSTS or all(each.reason == "proxy_error" for each in pages)


def _minute(time: str) -> str:
    return f"{time[:16].replace('T', ' ')} UTC"
