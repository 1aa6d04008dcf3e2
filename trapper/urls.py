"""URLs as users type them."""

import re
from functools import cache, lru_cache
from urllib.parse import urlsplit

from trapper.errors import RowFailure

MAX_URL_LENGTH = 32_768
# "example.org:8080/x" has a port, not a scheme.
SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
SITE = re.compile(r"\A((?:(?:[^/?#:]*:)?//)?[^/?#]*)")
# The password in a text's own URL. One with a bare / ? or # in it makes the URL malformed, and is
# told from a port and a path by the name before it, which has no dot.
OWN_PASSWORD = re.compile(
    r"\A(\W{0,3}?(?:[a-z][a-z0-9+.-]*:[/\\]++|https?(?://|:(?![/\\]))|//))"
    r"(?:[^/\\?#\s:]*+:[^/\\?#\s]*"
    r"|(?!localhost:)[\w\\-]++:(?!\d*+[/\\?#\s])[^@\n]++(?:@[^/?#\s]*(?=@))?)@",
    re.IGNORECASE,
)
# Half an emoji from a JSON file, or an argument's byte that is not UTF-8.
SURROGATE = re.compile("[\ud800-\udfff]")
# What stands for @ in a link that is carried in another.
AT_SIGNS = ("@", "%40", "%2540", "%252540")
PROOFPOINT, PROOFPOINT_AT = "urldefense", "-40"


def with_scheme(url: str) -> str:
    if SCHEME.match(url) and not ("@" in url and _password_before("@").match(url)):
        return url
    return f"https://{url.removeprefix('//')}"


def without_passwords(text: str) -> str:
    """The text less the `user:password@` of each link in it, be it malformed or inside another."""
    if "@" not in text and "40" not in text:  # which is in every other one of AT_SIGNS
        return text
    return _without_inner_passwords(OWN_PASSWORD.sub(r"\1", text), text)


def _without_inner_passwords(text: str, whole: str) -> str:
    for at in (*AT_SIGNS, PROOFPOINT_AT) if PROOFPOINT in whole else AT_SIGNS:
        if at in text:
            text = _password_before(at).sub(r"\1", text)
    return text


@cache
def _password_before(at: str) -> re.Pattern[str]:
    """Matches `user:password@` and, as group 1, what leads up to it, escaped as `at` is.

    With no scheme, `name:word@example.org` may be a label and an e-mail address. It is a link only
    if it has a path or a port, or a host that gets no mail. In a query it is more likely a search.
    """

    def spelled(marks: str) -> str:
        escaped = [f"{at[:-2]}{ord(mark):02X}" for mark in marks if at != "@"]
        slash = ["_"] if at == PROOFPOINT_AT and "/" in marks else []
        return f"(?:{'|'.join([*map(re.escape, marks), *escaped, *slash])})"

    colon, slash = spelled(":"), spelled("/")
    within = "(?!" + spelled('/\\?#"<> ') + r"|&[\w.\[\]-]{1,64}=)"
    user = rf"(?>(?:{within}(?:[\w.~$!*@-]|%(?:25)*(?:40|2B|[89A-F]\w)))*?{colon})"
    no_port = r"(?!\d++(?:[&;,]|%(?:2F|3F|23|5C)))" if at == "@" else ""  # as in host:8443%2F@name
    host = (
        rf"[\w.-]{{1,253}}\.[^\W\d_]{{2,24}}(?:{colon}\d|{slash}(?![\w.+-]{{1,64}}@))"
        r"|localhost\b|www\.|\d{1,3}(?:\.\d{1,3}){3}"
    )
    no_scheme = (
        r"""(?:\A|\s|/url\?q=)[<("'«“\[]?(?!(?:https?|mailto|e?-?mail|sips?|xmpp)\b)(?=\w)"""
    )
    return re.compile(
        rf"((?P<scheme>{colon}{slash}{slash})|{no_scheme}){user}{no_port}"
        rf"(?(scheme)|(?!{at}))(?:{within}\S)*{at}(?(scheme)|(?={host}))",
        re.IGNORECASE,
    )


def host_of(url: str) -> str:
    """The host in lower case and punycode, or "" when there is none."""
    return _host_in(split_site(with_scheme(url.strip()) if "@" in url else url)[0])


def split_site(url: str) -> tuple[str, str]:
    """A URL up to the end of its host and port, and the rest."""
    _, site, rest = SITE.split(url.strip(), 1)
    return site, rest


@lru_cache(maxsize=4096)
def _host_in(site: str) -> str:
    try:
        host = (urlsplit(with_scheme(site)).hostname or "").rstrip(".")
        if host.isascii():
            return host
        # As it is sent: Python's own codec would turn faß.de into fass.de, another's domain.
        from w3lib.url import safe_url_string

        return urlsplit(safe_url_string(f"http://{host}")).hostname or ""
    except ValueError:
        return ""


def check_length(url: str) -> None:
    if len(url) > MAX_URL_LENGTH:
        raise RowFailure("url_too_long", f"the URL has more than {MAX_URL_LENGTH:,} characters")


def page_url(typed: str) -> str:
    """The address to fetch for what a user typed in a URL cell."""
    if not typed:
        raise RowFailure("no_url", "the row has no URL")
    check_length(typed)
    if SURROGATE.search(typed):
        raise RowFailure("bad_url", "the URL holds a broken character")
    url = with_scheme(typed)
    if not url.lower().startswith(("http://", "https://")):
        raise RowFailure("unsupported_scheme", "only http and https addresses are fetched")
    host = host_of(url)
    guessed = url != typed and (("." not in host and host != "localhost") or _is_email(typed))
    if not re.fullmatch(r"[\w.:-]+", host) or guessed or not _has_valid_port(url):
        raise RowFailure("bad_url", "this is not a web address")
    # The page's own credentials are sent apart. Those of a link inside it would be stored with it.
    site, rest = split_site(url)
    return url.replace(site + rest, site + _without_inner_passwords(rest, url))


def _is_email(typed: str) -> bool:
    return "@" in typed and "/" not in typed and without_passwords(typed) == typed


def _has_valid_port(url: str) -> bool:
    try:
        return urlsplit(url).port != 0
    except ValueError:
        return False
