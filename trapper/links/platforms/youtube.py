"""YouTube. A channel has up to four names; the handle is the preferred one."""

import json
import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    load_json,
    oembed,
    text_at,
    value_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site, Wrapped, names
from trapper.links.url import Url

HOSTS = (
    "youtube.com",
    "youtu.be",
    "youtube-nocookie.com",
    "yewtu.be",
    "inv.nadeko.net",
    "piped.video",
)
RESERVED = names("""
    about account ads attribution_link browse c channel clip creators embed error explore feed feeds
    gaming hashtag howyoutubeworks index kids live live_chat login logout movies music new oembed
    oops playables playlist podcasts post premium profile redirect reporthistory results search
    shared shorts signin signup source subscription_center supported_browsers t trending tv upload
    user v watch watch_popup watch_videos yt
""")
VIDEO = re.compile(r"[\w-]{11}", re.ASCII)
CHANNEL = re.compile(r"UC[\w-]{22}(?![\w-])", re.ASCII)
NAME = re.compile(r"[^\s!-,/:-@\[-^`{-~]+")  # any script, and of ASCII's marks only . _ -
CODE = re.compile(r"[\w-]+", re.ASCII)
POST = re.compile(r'"(?:backstage|shared)PostRenderer": ?')
PLAYER = "https://www.youtube.com/youtubei/v1/player?$fields=microformat,playabilityStatus"
CLIENT = {"client": {"clientName": "WEB", "clientVersion": "2.20260603.05.00"}}
CONSENT = "SOCS=CAI"


def read_url(url: Url) -> Reading:
    if url.site == "youtu.be":
        return _long_form(url)
    if url.sub == "consent":
        return Wrapped(url.param("continue"))
    if url.sub not in ("", "m", "music", "gaming") and len(url.sub) != 2:
        return Site()
    match url.words:
        case ["watch" | "watch_popup" | "live_chat"]:
            return _video(url.param("v")) or _playlist(url)
        case ["playlist"] | ["embed", "videoseries"]:
            return _playlist(url)
        case ["embed", "live_stream"]:
            return _channel(url.param("channel"))
        case ["shorts" | "live" | "embed" | "v" | "e" | "watch", _, *_]:
            return _video(url.parts[1])
        case ["channel" | "browse", _, *_]:
            return _channel(url.parts[1])
        case ["c" | "user" as space, name, *_]:
            return _named(f"{space}/", name)
        case ["feeds", "videos.xml"]:
            return _channel(url.param("channel_id")) or _named("user/", url.param("user").lower())
        case ["subscription_center"]:
            return _named("user/", url.param("add_user").lower())
        case ["clip" | "post" as kind, _, *_]:
            return Post(kind, url.parts[1])
        case ["redirect"]:
            return Wrapped(url.param("q"))
        case ["attribution_link"]:
            return Wrapped(f"https://www.youtube.com/{url.param('u').lstrip('/')}")
        case [name, *_] if name[0] == "@":
            return _named("@", name[1:])
        case [name, *_] if name not in RESERVED and name.isalnum():
            return Post("name", name)
    return None


def _long_form(url: Url) -> Reading:
    video = VIDEO.match(url.parts[0]) if url.parts else None
    if not video:
        return Wrapped(url.on("www.youtube.com")) if url.parts else None
    return Wrapped(f"https://www.youtube.com/watch?v={video[0]}{url.query and '&'}{url.query}")


def _video(text: str) -> Post | None:
    video = VIDEO.match(text)
    return Post("watch", video[0]) if video else None


def _playlist(url: Url) -> Post | None:
    code = CODE.match(url.param("list"))
    return Post("playlist", code[0]) if code else None


def _channel(text: str) -> Account | None:
    id = CHANNEL.match(text)
    return Account(f"youtube.com/channel/{id[0]}", id=id[0]) if id else None


def _named(space: str, text: str) -> Account | None:
    name = NAME.match(text)
    return Account(f"youtube.com/{space}{name[0]}") if name else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    if post.kind == "watch":
        page = f"https://www.youtube.com/watch?v={post.id}"
        return [
            _oembed(page)._replace(verdicts={400: "gone", 403: "private", 404: "gone"}),
            Lookup(PLAYER, read_player, json={"context": CLIENT, "videoId": post.id}),
            Lookup(page, read_watch_page, cookie=CONSENT),
        ]
    if post.kind == "playlist":
        return [_oembed(f"https://www.youtube.com/playlist?list={post.id}")]
    if post.kind == "name":
        page = f"https://www.youtube.com/{escaped(post.id)}"
        resolve = "https://www.youtube.com/youtubei/v1/navigation/resolve_url"
        return [
            Lookup(page, read_channel_page, cookie=CONSENT),
            Lookup(resolve, read_resolved, json={"context": CLIENT, "url": page}),
        ]
    read = read_watch_page if post.kind == "clip" else read_post_page
    return [Lookup(f"https://www.youtube.com/{post.kind}/{escaped(post.id)}", read, cookie=CONSENT)]


def _oembed(page: str) -> Lookup:
    return oembed("https://www.youtube.com/oembed?format=json", page)


def merges(account: str) -> list[Lookup]:
    if account.startswith("youtube.com/@"):
        return []
    return [Lookup(f"https://www.{account}", read_channel_page, cookie=CONSENT)]


def read_player(answer: Answer) -> Author:
    player = value_at(answer.json, "playerResponse") or answer.json
    owner = value_at(player, "microformat", "playerMicroformatRenderer")
    author = _author(text_at(owner, "ownerProfileUrl"), text_at(owner, "externalChannelId"))
    if not author.url:
        status = value_at(player, "playabilityStatus")
        _refuse(
            text_at(status, "status"), text_at(status, "reason") + text_at(status, "messages", 0)
        )
    return author


def read_watch_page(answer: Answer) -> Author:
    url = _embedded(answer, "ownerProfileUrl")
    url = url or answer.attribute("[itemprop=author] link[itemprop=url]", "href")
    author = _author(url, _embedded(answer, "externalChannelId"))
    status = re.search(r'"playabilityStatus": ?\{"status": ?"(\w+)"(.{0,400})', answer.text)
    if status and not author.url:
        _refuse(status[1], status[2])
    return author


def read_channel_page(answer: Answer) -> Author:
    return _author(_embedded(answer, "vanityChannelUrl"), _embedded(answer, "externalId"))


def read_post_page(answer: Answer) -> Author:
    """A repost holds the original within it, and counts for the channel that reposted it."""
    found = POST.search(answer.text)
    try:
        post = json.JSONDecoder().raw_decode(answer.text, found.end())[0] if found else None
    except ValueError, RecursionError:
        post = None
    sharer = value_at(post, "displayName", "runs", 0, "navigationEndpoint")
    link = sharer or value_at(post, "authorEndpoint")
    return _author("", text_at(link, "browseEndpoint", "browseId"))


def read_resolved(answer: Answer) -> Author:
    return _author("", answer.field("endpoint", "browseEndpoint", "browseId"))


def _author(url: str, id: str) -> Author:
    id = id if CHANNEL.fullmatch(id) else ""
    return Author(url or (id and f"https://www.youtube.com/channel/{id}"), id)


def _embedded(answer: Answer, key: str) -> str:
    found = re.search(rf'"{key}": ?("[^"]{{1,500}}")', answer.text)
    return text_at(load_json(found[1])) if found else ""


def _refuse(status: str, words: str) -> None:
    words = words.lower()
    if "try again later" in words:
        raise RowFailure("rate_limited", "YouTube says to try again later")
    if "private" in words:
        raise RowFailure("private", "the video is private")
    if status == "LOGIN_REQUIRED":
        raise RowFailure("login_wall", "YouTube asks for a login")
    if status == "ERROR":
        raise RowFailure("gone", "YouTube says that the video is unavailable")


def wall(url: Url) -> str:
    if url.sub == "consent":
        return "consent_wall"
    return "login_wall" if url.words[:1] == ["signin"] else ""


PLATFORM = Platform(
    "youtube",
    HOSTS,
    read_url,
    lookups,
    merges,
    wall,
    host_pattern=r"(?P<sub>)(?P<site>invidious\..+\..+)",
)
