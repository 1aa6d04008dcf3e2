"""Facebook. A vanity name is preferred to a number."""

import re
from functools import partial

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
    read_canonical,
)
from trapper.links.platform import Account, Platform, Post, Reading, Short, Site, Wrapped, names
from trapper.links.url import Url

RESERVED = names("""
    about ad_campaign ads ajax bookmarks business careers checkpoint communitystandards cookie
    dialog directory donate error events flx friends fundraisers games gaming groups hashtag help
    home legal live local login logout marketplace me media memories messages messenger news notes
    notifications pages payments people pg photo photos places plugins policies policy privacy
    profile public recover reel reels reg safety saved search security settings share sharer signup
    stories story terms tr unsupportedbrowser video videos watch watchparty
""")
SUBDOMAIN = re.compile(r"|m|mbasic|mobile|touch|web|free|business|l|lm|[a-z]{2}(?:-[a-z]{2})?")
VANITY = re.compile(r"@?([a-z0-9][a-z0-9._-]*)")
NUMBERED = re.compile(r"(?:.*-)?(\d{5,})(?:_\d+)?", re.ASCII)
OWNER = re.compile(r'"owner":\{"__typename":"(?:User|Page)","id":"(\d+)"')
REFUSALS = {
    "temporarily blocked": "rate_limited",
    "content not found": "gone",
    "page not found": "gone",
    "log into facebook": "login_wall",
    "log in to facebook": "login_wall",
    "log in or sign up": "login_wall",
}


def read_url(url: Url) -> Reading:
    if url.site == "fb.watch":
        return Short() if url.words else None
    if not SUBDOMAIN.fullmatch(url.sub):
        return Site()
    match url.words:
        case ["l.php"] | ["flx", "warn"]:
            return Wrapped(url.param("u"))
        case ["plugins", "video.php" | "post.php" | "page.php"]:
            return Wrapped(url.param("href"))
        case ["profile.php"]:
            return _numbered(url.param("id"))
        case ["story.php" | "permalink.php"]:
            post = url.param("story_fbid")
            return _numbered(url.param("id"), post) or _post("story", post)
        case ["watch"] | ["watch", "live"] | ["video.php"] | ["video", "video.php" | "embed"]:
            return _post("watch", url.param("v") or url.param("video_id"))
        case ["watch" | "reel" | "reels", id, *_] if id.isdecimal():
            return Post("watch", id)
        case ["photo.php" | "photo"]:
            return _post("photo", url.param("fbid"))
        case ["events", *rest] if id := next(filter(str.isdecimal, rest), ""):
            return Post("event", id)
        case ["share", _, *_]:
            return Short()
        case ["groups", name, *rest]:
            if name in ("feed", "discover", "create", "joins", "search") or not VANITY.fullmatch(
                name
            ):
                return None
            return Account(
                f"facebook.com/groups/{name}", _item(rest), name if name.isdecimal() else ""
            )
        case ["pages", "category", _, name, *_]:
            return _numbered(name)
        case ["people", _, id, *_] if id.startswith("pfbid"):
            return Post("user", url.parts[2])
        case ["people" | "pages", _, id, *_] | ["p", id, *_]:
            return _numbered(id)
        case ["pg", name, *rest] | [name, *rest]:
            return _numbered(name, _item(rest)) or _vanity(name, _item(rest))
    return None


def _numbered(text: str, post: str = "") -> Account | None:
    match = NUMBERED.fullmatch(text)
    id = match[1] if match else text if text.isdecimal() else ""
    return Account(f"facebook.com/{id}", post.lower(), id) if id else None


def _vanity(text: str, post: str) -> Account | None:
    match = VANITY.fullmatch(text)
    name = match[1].rstrip(".") if match else ""
    if len(name) < 2 or name in RESERVED or name.endswith((".php", ".html", ".txt", ".ico")):
        return None
    return _numbered(name, post) or Account(f"facebook.com/{name}", post)


def _item(rest: list[str]) -> str:
    return rest[-1] if len(rest) > 1 else ""


def _post(kind: str, id: str) -> Post | None:
    return Post(kind, id) if id else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    # An owner is a video's or a photo's. A story or an event may be showing someone else's.
    read = partial(read_page, is_media=post.kind in ("watch", "photo"))
    return [Lookup(url.on("www.facebook.com"), read)]


def merges(account: str) -> list[Lookup]:
    numbered = account.rpartition("/")[2].isdecimal()
    return [Lookup(f"https://www.{account}", read_canonical)] if numbered else []


def read_page(answer: Answer, is_media: bool = True) -> Author:
    # Ordinary pages carry a login form too, so it proves nothing until the rest has failed.
    for address in (answer.canonical, answer.meta("og:url")):
        path = address.partition("facebook.com")[2]
        if isinstance(read_url(Url("", "facebook.com", path)), Account):
            return Author(address)
    title = answer.text_of("title").lower()
    for words, reason in REFUSALS.items():
        if words in title:
            raise RowFailure(reason, f"Facebook says: {words}")
    if re.search(r"This content isn.{1,6}t available", answer.text):
        raise RowFailure("unavailable", "Facebook says that the post is deleted or not public")
    # Suggested posts have owners too: only a page with a single owner tells.
    owners = set(OWNER.findall(answer.text))
    if is_media and len(owners) == 1:
        return named("https://www.facebook.com/", id := owners.pop(), id)
    if not owners and answer.tree.css_first("#login_form"):
        raise RowFailure("login_wall", "Facebook asks for a login")
    return Author("")


def wall(url: Url) -> str:
    walls = {
        "login": "login_wall",
        "login.php": "login_wall",
        "checkpoint": "blocked",
        "unsupportedbrowser": "blocked",
        "cookie": "consent_wall",
    }
    return walls.get(url.words[0], "") if url.words else ""


PLATFORM = Platform(
    "facebook", ("facebook.com", "fb.com", "fb.watch"), read_url, lookups, merges, wall
)
