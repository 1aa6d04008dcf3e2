"""A row's visit, as a stranger's script may use it."""

from collections.abc import Iterator, Mapping
from typing import Any

from trapper.fetch.target import Target
from trapper.fetch.visit import Visit
from trapper.links.hosts import registrable_domain
from trapper.urls import host_of


class PageVisit(Visit):
    """The browser keeps the cookies, and the user's secrets go to the page's own host only."""

    def __init__(self, row: Visit, url: str) -> None:
        super().__init__(row._fetcher, row._robots)
        self._row_jar = row._jar
        self._authorizations = dict(row._authorizations)
        self._secure_hosts = set(row._secure_hosts)
        self._home = host_of(url)

    def moves_to(self, host: str) -> None:
        """Scripts of another host are about to run, and may outlive their page."""
        if not self.trusts(host) or not (host == self._home or self._is_named(host)):
            self._home = ""

    def trusts(self, host: str) -> bool:
        """A page whose host is in the user's headers file may also use the rest of its site."""
        if not self._home or host == self._home:
            return bool(self._home)
        same_site = registrable_domain(host) == registrable_domain(self._home)
        return same_site and self._is_named(self._home)

    def earned_cookies(self) -> Iterator[dict[str, Any]]:
        """The cookies from the row's way to the page, in the DevTools protocol's terms."""
        if self._row_jar is None:
            return
        host_only = self._row_jar.host_only_cookies
        for morsel in self._row_jar:
            domain, path = morsel["domain"], morsel["path"]
            alone = (domain, path.rstrip("/"), morsel.key) in host_only
            yield {
                "name": morsel.key,
                "value": morsel.coded_value,
                "domain": domain if alone else f".{domain}",
                "path": path,
                "secure": bool(morsel["secure"]),
                "httpOnly": bool(morsel["httponly"]),
            }

    def cookies(self, url: str) -> str:
        return ""  # they come with the browser's request

    def _is_named(self, host: str) -> bool:
        return host in (self._fetcher.options.headers or ())

    def _headers_for(self, target: Target, extra: Mapping[str, str]) -> dict[str, str]:
        asked = {name.title(): value for name, value in extra.items()}
        if not self.trusts(target.host):
            return self._fetcher.default_headers | asked
        earned = asked.pop("Cookie", "")
        headers = super()._headers_for(target, asked)
        if earned:
            headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), earned)))
        return headers
