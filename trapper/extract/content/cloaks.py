"""E-mail addresses that Cloudflare scrambles with a new key on every load."""

import re
from html import unescape

PLACEHOLDER = "[email\xa0protected]"

_CLOAKED_LINK = "/cdn-cgi/l/email-protection#"
_CONTROL = re.compile(r"[\x00-\x1f]")


def uncloak(cloaked: str) -> str:
    """The first byte is the key to the rest. What is not hexadecimal hides nothing."""
    try:
        key, *scrambled = bytes.fromhex(cloaked)
    except ValueError:
        return ""
    address = bytes(byte ^ key for byte in scrambled).decode(errors="replace")
    # Some sites spell the address in random character references before it is scrambled.
    return _CONTROL.sub("", unescape(address))


def uncloak_link(href: str) -> str:
    _, found, cloaked = href.partition(_CLOAKED_LINK)
    return f"mailto:{uncloak(cloaked)}" if found else href
