"""A link taken apart, as the platform modules see it."""

from urllib.parse import unquote


class Url:
    """`parts` are the decoded segments of the path, and `words` the same in lower case.

    `site` is the entry in the platform's hosts that matched, and `sub` whatever stood before it:
    `m` and `facebook.com` for `www.m.facebook.com`.
    """

    __slots__ = ("fragment", "parts", "path", "query", "site", "sub", "words")

    def __init__(self, sub: str, site: str, rest: str) -> None:
        self.sub = sub
        self.site = site
        rest, _, self.fragment = rest.partition("#")
        self.path, _, self.query = rest.partition("?")
        path = (unquote(self.path) if "%" in self.path else self.path).strip("/")
        if "//" in path:
            path = "/".join(filter(None, path.split("/")))
        self.parts = path.split("/") if path else []
        self.words = path.lower().split("/") if path else []

    def param(self, name: str, encoding: str = "utf-8") -> str:
        """The first value of a query parameter that is not empty."""
        prefix = f"{name}="
        for pair in self.query.split("&"):
            if pair.startswith(prefix) and pair != prefix:
                return unquote(pair[len(prefix) :], encoding)
        return ""

    @property
    def target(self) -> str:
        """The path and the query, as they were written."""
        return f"{self.path}?{self.query}" if self.query else self.path

    def on(self, host: str) -> str:
        """The same link on a platform's main host."""
        return f"https://{host}{self.target}"
