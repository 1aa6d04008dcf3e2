"""The hash that says whether content has changed."""

import re
from collections.abc import Iterable
from hashlib import sha256
from unicodedata import normalize
from urllib.parse import unquote

# Soft hyphens, zero-width spaces and direction marks.
INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufeff"

_BETWEEN_DIGITS = re.compile(r" (?=\d)(?<=\d )")
_TRACKING = re.compile(
    r"utm_.*|(?:pk|mtm|hsa|mc|oly|vero|itm|at|ns)_\w+|_(?:ga|gl|hs|_hs|nc_|_cf|_cft|_tn).*"
    r"|(?:fb|g|d|ms|y|tt|tw|ir|ep)cl(?:k|ick)?id|[gw]braid|gad_\w+|gclsrc|srsltid|igsh(?:id)?"
    r"|mkt_tok|hsctatracking|li_fat_id|s_kwcid|s_cid|cmpid|ocid|icid|xtor|wt[._]mc\w*|spm|trk"
    r"|ref_(?:src|url)|adobe_mc|(?:php|j|asp)?sess(?:ion)?_?id\w*|cfid|cftoken"
    r"|(?:visit|visitor|anonymous|device|request|correlation|tracking|distinct|click)[_-]?id"
    r"|sjid|p[fd]_rd_\w+|ref_|ajs_[au]id|hubs_[\w-]+|lipi|trkinfo|mibextid|_x_zm_\w+|_branch_\w+"
    r"|_?(?:wp)?nonce|_?[cx]srf[_-]?(?:token)?|authenticity_token"
    # A signed address names the same file whenever it expires.
    r"|x-(?:amz|goog)-[\w-]+|expires|signature|key-pair-id|awsaccesskeyid"
    r"|cb|cachebust(?:er)?|nocache|_",
    re.IGNORECASE,
)
# Short names such as "sid" also number documents, so these go only with a random-looking value.
_SESSION = re.compile(
    r"(?:s|sid|vid|visitor|client_?id|session|token|sig)=(?=[\d-]*+[a-z])[\w%.-]{24,}"
    r"|(?:t|ts|timestamp)=\d{10,13}",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";(?:j|php)?sess(?:ion)?id=[^/;]*|/\(S\(\w+\)\)", re.IGNORECASE)
# On a file, a time or a hash only defeats a cache. A small number may name an edition.
_FILE_STAMP = re.compile(
    r"(\.(?:pdf|docx?|xlsx?|pptx?|csv|zip|jpe?g|png|gif|webp|avif|svg))"
    r"\?(?:(?:v|ver|version|rev|cache|hash|m|mtime)=)?(?:\d{10,13}|(?=\d*+[a-f])[a-f\d]{8,})(?=#|$)",
    re.IGNORECASE,
)
# A page that only passes the reader on signs each visit anew.
_WRAPPER = re.compile(r"(?:^|/)(?:l\.php|url|redirect|redir|away(?:\.php)?|out|leaving|go)/?$")
_WRAPPED = re.compile(r"(?:^|&)(?:u|q|url|to|target)=(https?(?::|%3[Aa])[^&#]*)")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:[?&]|$)", re.IGNORECASE)
# These pick a size or defeat a cache: the picture is the same.
_RENDITION = re.compile(
    r"w|h|q|s|width|height|quality|dpr|fit|fm|auto|resize|v|ver|version|t|ts|timestamp|rev|dpl"
    r"|itok|oh|oe|ixlib|ixid|cache|hash|mtime|\d{9,}|[a-f\d]{16,}",
    re.IGNORECASE,
)
_PLAYER_SETTING = re.compile(
    r"(?!(?:v|list|q|pb|url|src|href|file|key|(?:m|vid|video|media|content|clip|doc)?_?id)$).*",
    re.I,
)


def text_fingerprint(text: str, links: Iterable[str] = ()) -> str:
    """SHA-256 of the words and link targets. White space counts only where it parts two digits."""
    for character in INVISIBLE:
        text = text.replace(character, "")
    spaced = " ".join(filter(None, map(single_spaced, normalize("NFC", text).split("\n"))))
    words = _BETWEEN_DIGITS.sub("\t", spaced).replace(" ", "")
    return digest("\n".join([words, *map(link_identity, links)]))


def single_spaced(text: str) -> str:
    text = text.strip()
    # Of all white space, only the plain space counts as printable.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def link_identity(url: str) -> str:
    """The address without what names the visitor or the visit."""
    if "?" in url or ";" in url or "(" in url:
        path, _, query = url.partition("?")
        if (wrapped := _WRAPPED.search(query)) and _WRAPPER.search(path):
            url = f"{path} {unquote(wrapped[1])}"
        url = _FILE_STAMP.sub(r"\1", _without(_TRACKING, _SESSION_IN_PATH.sub("", url)))
    address, _, fragment = url.partition("#")
    if "=" in fragment and _TRACKING.fullmatch(fragment.partition("=")[0]):
        url = address
    return unquote(url, errors="backslashreplace")


def image_identity(url: str) -> str:
    """The address without what picks a size. A script's parameters may pick the picture itself."""
    return _without(_RENDITION, url) if "?" in url and _IMAGE_FILE.search(url) else url


def media_identity(url: str) -> str:
    """A player's address with only the parameters that say what is played."""
    return _without(_PLAYER_SETTING, url.partition("#")[0])


def _without(names: re.Pattern[str], url: str) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(
        pair
        for pair in query.split("&")
        if pair and not names.fullmatch(pair.partition("=")[0]) and not _SESSION.fullmatch(pair)
    )
    return f"{path}{'?' if kept else ''}{kept}{mark}{fragment}"
