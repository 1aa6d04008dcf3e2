"""What a platform module declares. A platform reads links and answers; it never fetches."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from trapper.links.lookup import Lookup
from trapper.links.url import Url


class Account(NamedTuple):
    """The link names its account. `name` is the canonical form, and `id` survives a renaming."""

    name: str
    post: str = ""
    id: str = ""


class Post(NamedTuple):
    """The link does not name its account. Links with the same kind and ID share one look-up.

    The kinds `user` and `name` are an account's own page, under a name that is not canonical.
    """

    kind: str
    id: str


class Wrapped(NamedTuple):
    """The link only carries another link."""

    target: str


class Short(NamedTuple):
    """The link redirects: into this platform, or `anywhere`."""

    anywhere: bool = False


class Site(NamedTuple):
    """The host is an ordinary website, such as a platform's company blog."""


# None is a page of the platform that belongs to no account.
type Reading = Account | Post | Wrapped | Short | Site | None


class Platform(NamedTuple):
    name: str
    # Each host covers its subdomains.
    hosts: tuple[str, ...]
    read_url: Callable[[Url], Reading]
    # The requests that may name a post's account, best first.
    lookups: Callable[[Post, Url], Sequence[Lookup]] = lambda post, url: ()
    # The requests that may give an account's preferred name. Empty if it has that name already.
    merges: Callable[[str], Sequence[Lookup]] = lambda account: ()
    # The reason to report when a request is redirected to this address. Empty if it is no wall.
    wall: Callable[[Url], str] = lambda url: "login_wall" if url.words[:1] == ["login"] else ""
    # For hosts too many to list: a pattern for the whole host, with the groups `sub` and `site`.
    host_pattern: str = ""
    # An app's own scheme, such as `tg`. Its links arrive with that as their `site`.
    scheme: str = ""


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())
