"""Hops that are no HTTP redirect, and redirects that mean a dead code."""

import re
from urllib.parse import urljoin

from trapper.errors import RowFailure
from trapper.extract.walls.markup import visible_text
from trapper.extract.walls.redirects import judge_redirect
from trapper.links.classify import Host
from trapper.links.lookup import Answer, load_json, text_at
from trapper.links.url import Url

MAX_DELAY = 30  # seconds; a slower refresh is an idle timer
MAX_WORDS = 400  # characters that a page "with no content" may show
MAX_SCRIPT = 2000  # characters; a longer script is an application

REFRESH = re.compile(
    r"""\s*+(\d{0,9})[\d.]*+[\s;,]*+(?:url\s*+=\s*+)?(?:'([^']*)|"([^"]*)|(.*))""",
    re.IGNORECASE | re.DOTALL,
)
STRING = r"""["'`](?P<string>(?>(?:[^"'`\\\n$]|\$(?!\{)|\\.)+))["'`]"""
SCRIPT_HOP = re.compile(
    r"(?:\b(?:window|document|top|self|parent)\.|(?<![\w.$])(?<!var )(?<!let )(?<!const ))"
    r"location(?:\.(?:replace|assign)\s*+\(|(?:\.href)?\s*+=)\s*+"
    rf"(?:{STRING}|(?P<variable>\w++))(?![ \t]*+[\w.(\[])(?!\s*+\+)"
)
COMMENT = re.compile(r"^[ \t]*+//.*|/\*[^*]*+\*/", re.MULTILINE)
SCRIPTS = "script:not([src]):is(:not([type]), [type*=javascript i], [type=module])"
CONDITION = re.compile(r"\bif\b|click|\bfunction \w|&&|\?", re.IGNORECASE)
MAY_HOP = re.compile(rb"refresh|location", re.IGNORECASE)
INTERSTITIALS = {
    "lnkd.in": ("main a.artdeco-button", "href"),
    "linkedin.com": ("main a.artdeco-button", "href"),
    "reurl.cc": ("input#target", "value"),
    "apple.news": ("a:has(span.click-here)", "href"),
}
HOME = re.compile(r"(?:index\.\w+|home)?")
# Such as /x7Kq or /s/aBcD: letters with a digit or an inner capital, which few words have.
CODE = re.compile(r"\w+://[^/]+(?:/\w{1,2})?/(?=\w*[a-zA-Z])(?=\w*\d|\w+[A-Z])[a-zA-Z\d]{3,12}/?")
AMAZON_HOME = r"amazon\.[a-z.]+/(?:ref=.*)?"
DEAD_ENDS = {
    "ow.ly": r"hootsuite\.com/error/lost-owly",
    "x.gd": r"x\.gd/view/notfound",
    "bit.ly": r"bitly\.com/(?:404|a/(?:blocked|warning))?",
    "amzn.to": AMAZON_HOME,
    "amzn.eu": AMAZON_HOME,
    "amzn.asia": AMAZON_HOME,
    "a.co": AMAZON_HOME,
}


def refresh_target(value: str) -> str:
    """Where a Refresh header or meta tag leads, unless it only reloads or waits long."""
    match = REFRESH.match(value)
    if not match or int(match[1] or 0) > MAX_DELAY:
        return ""
    return (match[2] or match[3] or match[4] or "").strip()


def page_target(answer: Answer, host: Host, is_short: bool) -> str:
    """Where a page sends a browser on to. A page with content is where the link ends."""
    if is_short and host.name in INTERSTITIALS:  # noqa: SIM102
        if target := answer.attribute(*INTERSTITIALS[host.name]):
            return target
    if MAY_HOP.search(answer.body) and not has_content(answer):
        # Outside a shortener, <noscript> leads to "please turn on JavaScript".
        target = meta_target(answer, ":not(noscript) > ") or _script_target(answer, is_short)
        if target or (is_short and (target := meta_target(answer, ""))):
            return absolute(absolute(answer.url, answer.attribute("base", "href")), target)
    # A platform may serve the post itself at its short address.
    return answer.canonical if is_short and host.reader else ""


def has_content(answer: Answer) -> bool:
    return len(visible_text(answer.tree.body, MAX_WORDS + 1)) > MAX_WORDS


def meta_target(answer: Answer, parent: str) -> str:
    return refresh_target(answer.attribute(f"{parent}meta[http-equiv=refresh i]", "content"))


def _script_target(answer: Answer, is_short: bool) -> str:
    scripts = [node.text() for node in answer.tree.css(SCRIPTS)]
    for written in (*scripts, answer.attribute("body", "onload")):
        script = COMMENT.sub("", written) if len(written) <= MAX_SCRIPT else ""
        hop = SCRIPT_HOP.search(script)
        if hop and (is_short or not CONDITION.search(script, 0, hop.start())):
            literal = hop["string"] or _constant(script, hop["variable"])
            return text_at(load_json(f'"{literal}"'.replace("\\x", "\\u00")))
    return ""


def _constant(script: str, name: str) -> str:
    """The string in a variable, if the script sets it once and to nothing more."""
    values = re.findall(rf"(?<![\w.]){name}\s*+\+?=(?:\s*+{STRING}(?!\s*+[+.]))?", script)
    return values[0] if len(values) == 1 else ""


def absolute(base: str, target: str) -> str:
    try:
        return urljoin(base, target) if target else ""
    except ValueError:
        raise RowFailure("bad_redirect", f"cannot read the redirect to {target[:200]}") from None


def is_lost_code(address: str, target: str) -> bool:
    """Whether what looks like a short link leads to a home page or a "not found" page."""
    failure = CODE.fullmatch(address.partition("?")[0]) and judge_redirect(address, target)
    return bool(failure and failure.reason in ("redirected_home", "soft_404"))


def is_dead_end(shortener: Host, host: Host, url: Url) -> bool:
    """Whether a shortener sent us to its home page, or to its page for codes it does not know."""
    path = "/".join(url.words)
    if host.name == shortener.name and HOME.fullmatch(path):
        return True
    if shortener.reader and shortener.reader is host.reader and not path:
        return host.sub in ("", "m")
    pattern = DEAD_ENDS.get(shortener.name)
    return bool(pattern and re.fullmatch(pattern, f"{host.name}/{path}"))
