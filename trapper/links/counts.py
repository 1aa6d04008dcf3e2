"""Shares and distinct posts for each account or host, or for each edge that leads to one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trapper.links.link import Link

COLUMNS = ("result", "status", "platform", "shares", "posts", "account_id", "note")
EDGE_COLUMNS = ("Source", "Target", "Weight", "Type", "platform", "posts")  # as Gephi names them
TRACKING = re.compile(r"utm_\w*=|\w*clid=|igsh\w*=|mc_[ce]id=|ref(?:_src|_url)?=|si=|$")


@dataclass(slots=True)
class Count:
    status: str
    platform: str
    shares: int = 0
    posts: int = 0
    account_id: str = ""


class Claims:
    """Odysee's channels can share a name. Their claims, prefixes of an ID, tell them apart."""

    def __init__(self) -> None:
        self._by_name: dict[str, set[str]] = {}

    def add(self, link: Link) -> None:
        self._by_name.setdefault(link.result, set()).add(link.account_id)

    def conflicts(self) -> dict[str, list[str]]:
        """The names whose claims cannot all be one channel's, with the longest form of each."""
        conflicts = {}
        for name, seen in self._by_name.items():
            claims = sorted(seen)
            pairs = zip(claims, [*claims[1:], ""], strict=True)
            longest = [claim for claim, after in pairs if not after.startswith(claim)]
            if len(longest) > 1:
                conflicts[name] = longest
        return conflicts


class Counts:
    def __init__(self) -> None:
        self._counts: dict[str, Count] = {}  # by result and source, joined to save memory
        self._posts: set[int] = set()  # hashes, since a million addresses would fill the memory

    def add(self, link: Link, source: str = "") -> None:
        key = f"{link.result}\n{source}" if source else link.result
        count = self._counts.get(key)
        if count is None:
            count = self._counts[key] = Count(link.status, link.platform)
        count.shares += 1
        if len(link.account_id) > len(count.account_id):
            count.account_id = link.account_id
        post = _page(link.final_url) if link.status == "domain" else link.post_id
        if post and (seen := hash((key, post))) not in self._posts:
            self._posts.add(seen)
            count.posts += 1

    def ranked(self) -> Iterator[tuple[str, str, Count]]:
        """Source, result and count, the most shared first."""
        for key in sorted(sorted(self._counts), key=lambda key: -self._counts[key].shares):
            result, _, source = key.partition("\n")
            yield source, result, self._counts[key]

    def rows(self, conflicts: dict[str, list[str]]) -> Iterator[tuple[object, ...]]:
        for _, result, count in self.ranked():
            claims = conflicts.get(result)
            note = f"several channels have this name: {', '.join(claims)}" if claims else ""
            id = "" if claims else count.account_id
            yield result, count.status, count.platform, count.shares, count.posts, id, note

    def edges(self) -> Iterator[tuple[object, ...]]:
        for source, result, count in self.ranked():
            # Gephi drops an edge that has no source.
            yield source or "(blank)", result, count.shares, "Directed", count.platform, count.posts


def _page(url: str) -> str:
    """What tells a site's pages apart: the path, and the query without tracking."""
    address, _, query = url.partition("#")[0].partition("?")
    path = address.partition("//")[2].partition("/")[2].rstrip("/")
    kept = [pair for pair in query.split("&") if not TRACKING.match(pair)] if query else ()
    return f"{path}?{'&'.join(kept)}" if kept else path
