"""Alerts gathered into one message, which stays short however many there are."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from trapper.terminal import printable
from trapper.urls import host_of

HEADINGS = {
    "changed": "Changed",
    "gone": "Gone",
    "failing": "Began to fail",
    "recovered": "Recovered",
}
LISTED = 50  # pages under one heading; the rest are counted by host
_HOSTS_COUNTED = 5
_NETWORK_LINES = 10
_LONGEST_LINE = 300
_LONGEST_URL = 1000
# A chat service would ring everyone's phone for these.
_MENTION = re.compile(r"@(?=everyone|here|channel|room|all\b)|<(?=[@!])")


@dataclass(slots=True)
class Alert:
    url: str
    version: int = 0
    lines: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Section:
    by_host: dict[str, int] = field(default_factory=dict)
    listed: dict[str, list[Alert]] = field(default_factory=dict)  # by host

    @property
    def count(self) -> int:
        return sum(self.by_host.values())

    def alerts(self) -> list[Alert]:
        return [alert for _, alerts in sorted(self.listed.items()) for alert in alerts]

    def add(self, alert: Alert) -> None:
        host = host_of(alert.url)
        self.by_host[host] = self.by_host.get(host, 0) + 1
        self._list(host, alert)

    def extend(self, other: Section) -> None:
        for host, count in other.by_host.items():
            self.by_host[host] = self.by_host.get(host, 0) + count
        for host, alerts in other.listed.items():
            for alert in alerts:
                self._list(host, alert)

    def _list(self, host: str, alert: Alert) -> None:
        """One site's thousand changes must not push out another's only one."""
        if sum(map(len, self.listed.values())) >= LISTED:
            longest = max(self.listed.values(), key=len)
            if len(longest) <= len(self.listed.get(host, ())) + 1:
                return
            longest.pop()
        self.listed.setdefault(host, []).append(alert)

    def lines(self) -> Iterator[str]:
        for alert in self.alerts():
            yield f"  {_one_line(alert.url, _LONGEST_URL)}"
            yield from (f"    {_MENTION.sub(_unlinked, _one_line(line))}" for line in alert.lines)
        rest = Counter(self.by_host) - Counter({h: len(a) for h, a in self.listed.items()})
        if rest:
            places = [f"{count:,} on {host}" for host, count in rest.most_common(_HOSTS_COUNTED)]
            if len(rest) > _HOSTS_COUNTED:
                places.append("the rest on other hosts")
            yield printable(f"  and {rest.total():,} more: {', '.join(places)}")


@dataclass(slots=True)
class Digest:
    sections: dict[str, Section] = field(default_factory=dict)
    network: list[str] = field(default_factory=list)  # a sentence for each loss and each return
    since: str = ""  # the day of the first change

    def __bool__(self) -> bool:
        return bool(self.sections or self.network)

    def add(self, kind: str, alert: Alert, at: str) -> None:
        if kind not in self.sections:
            self.sections[kind] = Section()
        self.sections[kind].add(alert)
        if kind == "changed":
            self.since = min(self.since or at[:10], at[:10])

    def extend(self, other: Digest) -> None:
        for kind, section in other.sections.items():
            self.sections.setdefault(kind, Section()).extend(section)
        self.network = [*self.network, *other.network][-_NETWORK_LINES:]
        self.since = min(filter(None, (self.since, other.since)), default="")

    def counts(self) -> dict[str, int]:
        return {kind: self.sections[kind].count for kind in HEADINGS if kind in self.sections}

    def title(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.counts().items())
        return f"trapper: {counts or self.network[-1].partition(':')[0].lower()}"

    def text(self, store: str) -> str:
        lines = [_one_line(f"trapper: {line}", 2 * _LONGEST_LINE) for line in self.network]
        if self.sections:
            lines.append(_one_line(f"{self.title()} in {store}"))
        for kind, count in self.counts().items():
            lines += ["", f"{HEADINGS[kind]} ({count:,})", *self.sections[kind].lines()]
        if self.since:
            lines += ["", f"`trapper diff --since {self.since}` shows each edit in full."]
        return "\n".join(lines)


def _one_line(text: str, longest: int = _LONGEST_LINE) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _unlinked(mention: re.Match[str]) -> str:
    return f"{mention[0]}\N{WORD JOINER}"
