"""Truth Social, which has Mastodon's paths."""

from trapper.links.platform import Platform, Reading, Short
from trapper.links.platforms import mastodon
from trapper.links.url import Url


def read_url(url: Url) -> Reading:
    if url.sub == "links":
        return Short(anywhere=True) if url.words else None
    return mastodon.read_url(url)


PLATFORM = Platform("truthsocial", ("truthsocial.com",), read_url)
