"""What the address that a request ended at says about the page."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

from trapper.errors import RowFailure
from trapper.extract.walls.wording import DESCRIPTIONS

_LOCALE = (
    r"(?:ar|bg|cs|da|de|el|en|es|fa|fi|fr|he|hu|it|ja|ko|nb|nl|no|pl|pt|ro|ru|sk|sv|th|tr|uk|vi|zh"
    r"|us|gb|ca|au|in|br|jp|cn|ch|at|be|eng|intl|english)(?:[-_][a-z]{2,4})?"
)
_EXTENSION = r"(?:\.(?:s?html?|php|aspx?|jsp|cfm|do))?"
_HOME_PATH = re.compile(
    rf"(?:/{_LOCALE}){{0,2}}"
    rf"(?:/(?:pages/)?(?:index|default|home|homepage|main|welcome|start|startseite|accueil|inicio))?"
    rf"{_EXTENSION}/*"
)
# Query keys that say how a visitor came, and do not pick a page.
_IDLE_KEY = re.compile(
    r"utm_.*|.*clid|_.*|ref.*|redir.*|from|source|src|lang.*|locale|hl|gl|err.*|msg|message|status"
    r"|reason|not_?found|404.*|aspxerrorpath|.*sess.*|sid|mc_.*|igsh.*|"
)
_SHORT_LINK = re.compile(r"/(?=[\w-]*[A-Z\d])\w[\w-]{2,13}/?")

# Where sites send a visitor whom they will not show the page: by last path segment, and by host.
_GATES = {
    "soft_404": (
        r"(?:error[-_]?)?404(?:[-_]?(?:error|page))?|(?:404-)?(?:page[-_]?)?not[-_]?found",
        "",
    ),
    "login_wall": (
        r"(?:wp-|service|user[-_]?)?(?:log|sign)[-_]?(?:in|on)|authwall|authorize|auth|sso|paywall"
        r"|anmeld(?:en|ung)|connexion|iniciar-sesion|inloggen|accedi|subscribe|register",
        r"login|signin|sso|auth|idp|accounts?",
    ),
    "consent_wall": (
        r"(?:cookie|collect|privacy)?[-_]?consent|cookie[-_]?wall|privacy-gate|zustimmung"
        r"|cookies?[-_]?absent|age[-_]?(?:gate|check|verification)|over18",
        r"consent|guce|myprivacy|cookiewall",
    ),
    "blocked": (
        r"(?:show|sg|x?v?)captcha|challenge|blocked|access[-_]?denied|sorry|bot[-_]?check|40[13]",
        r"captcha|validate|unblock",
    ),
    "error_page": (r"maintenance|error(?:[-_]?page)?|50[023]|unavailable|suspendedpage\.cgi", ""),
}  # fmt: skip


def judge_redirect(url: str, final_url: str) -> RowFailure | None:
    """The failure, when the two addresses alone show that the page was not served."""
    if url == final_url:
        return None
    asked, final = _split(url), _split(final_url)
    if _is_home(final) and not _is_home(asked) and not _may_name_site(asked, final):
        return _failure("redirected_home", "the home page", final_url)
    reason = gate_reached(url, final_url)
    # A gate notes where to send the visitor back to; a page that has moved does not.
    returns = len(asked.path) > 1 and unquote(asked.path) in unquote(unquote(final.query))
    if reason == "soft_404" or (reason and returns):
        return gate_failure(reason, final_url)
    return None


def gate_reached(url: str, final_url: str) -> str:
    """The kind of wall that redirects led to, going by its address; "" for none."""
    if url == final_url:
        return ""
    reason = gate_named(final_url)
    if reason == gate_named(url) or (reason == "soft_404" and "404" in url):
        return ""
    return reason


def gate_named(url: str) -> str:
    parts = _split(url)
    path = parts.path.lower().partition(";")[0].rstrip("/").removesuffix("/index")
    label = parts.netloc.lower().partition(".")[0]
    for reason, (segment, host) in _GATES.items():
        if re.fullmatch(f"(?:{segment}){_EXTENSION}", path.rpartition("/")[2]):
            return reason
        if host and re.fullmatch(host, label):
            return reason
    return ""


def gate_failure(reason: str, final_url: str) -> RowFailure:
    return _failure(reason, DESCRIPTIONS[reason], final_url)


def _failure(reason: str, place: str, final_url: str) -> RowFailure:
    # The query of such an address often holds a session's tokens.
    return RowFailure(reason, f"The page redirects to {place}, {final_url.partition('?')[0]}")


def url_words(url: str) -> list[str]:
    return re.findall(r"[^\W_]+", unquote(_split(url).path).lower())


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def _is_home(url: SplitResult) -> bool:
    keys = (pair.partition("=")[0] for pair in url.query.lower().split("&"))
    return (
        bool(_HOME_PATH.fullmatch(url.path.lower().partition(";")[0]))
        and all(_IDLE_KEY.fullmatch(key) for key in keys)
        and not (url.fragment.startswith(("/", "!")) and url.fragment.strip("/!"))
    )


def _may_name_site(asked: SplitResult, final: SplitResult) -> bool:
    """Whether the address stands for another site: a short link, a wrapper, a moved section."""
    old, new = (url.netloc.lower().removeprefix("www.") for url in (asked, final))
    if old == new:
        return False
    letters = re.sub(r"\W", "", new)
    last_segment = re.sub(r"\W", "", asked.path.lower().rstrip("/").rpartition("/")[2])
    if new in unquote(asked.path + asked.query).lower():
        return True
    if len(last_segment) > 2 and last_segment in letters:
        return True
    is_shortener = len(old) <= 8 or bool(re.search(r"^(?:go|l|link|click)\.|url\.|^doi\.", old))
    return is_shortener or bool(_SHORT_LINK.fullmatch(asked.path))
