"""Odysee. Names are not unique: the claim, a prefix of the channel's ID, is kept as its `id`."""

import re

from trapper.errors import RowFailure
from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    escaped,
    named,
    oembed,
    text_at,
    value_at,
)
from trapper.links.platform import Account, Platform, Post, Reading, Site
from trapper.links.tidy import tidy
from trapper.links.url import Url

CLAIM = re.compile(r"([^:#$*?&%\s]+)(?:[:#]([0-9a-f]{1,40}))?")
PROXY = "https://api.na-backend.odysee.com/api/v1/proxy"


def read_url(url: Url) -> Reading:
    if url.sub not in ("", "beta", "m"):
        return Site()
    parts = url.parts
    if url.fragment and parts and ":" not in parts[-1]:  # `#` can stand for `:`
        parts = Url("", "", f"{url.path}:{url.fragment.replace('#', ':')}").parts
    match parts:
        case ["$", "embed" | "invite", name, *rest] | [name, *rest] if name[0] == "@":
            return _channel(name, rest)
        case ["$", "embed" | "download" | "stream", name, *rest]:
            return _video(":".join([name, *rest[:1]]))
        case [name, *_]:
            return _video(name)
    return None


def _channel(text: str, rest: list[str]) -> Account | None:
    match = CLAIM.match(text[1:].lower())
    if not match:
        return None
    video = CLAIM.match(rest[0].lower()) if rest else None
    name = f"odysee.com/@{match[1]}"
    if tidy(name) != name:  # it ends in a mark, which would be taken for the sentence's
        name = name[:-1] + "".join(f"%{byte:02X}" for byte in name[-1].encode())
    return Account(name, video[1] if video else "", match[2] or "")


def _video(text: str) -> Post | None:
    match = CLAIM.match(text)
    return Post("video", match[0].replace("#", ":")) if match else None


def lookups(post: Post, url: Url) -> list[Lookup]:
    claim = f"lbry://{post.id.replace(':', '#')}"
    page = f"https://odysee.com/{escaped(post.id).replace('%3A', ':')}"
    request = {"method": "resolve", "params": {"urls": claim}}
    id = post.id.partition(":")[2]
    search = {"method": "claim_search", "params": {"claim_id": id}}
    return [
        Lookup(PROXY, read_claim, json=request),
        *([Lookup(PROXY, read_claim, json=search)] if len(id) == 40 else []),
        oembed("https://odysee.com/$/oembed?format=json", page),
    ]


def read_claim(answer: Answer) -> Author:
    result = value_at(answer.json, "result")
    resolved = next(iter(result.values()), None) if isinstance(result, dict) else None
    claim = value_at(result, "items", 0) or resolved
    if text_at(claim, "error", "name") == "NOT_FOUND":
        raise RowFailure("gone", "Odysee has no such claim")
    if text_at(claim, "error", "name") == "BLOCKED":
        raise RowFailure("unavailable", "Odysee has blocked the claim")
    # Anyone can name a channel in a claim. Only the signature shows that it is theirs.
    if value_at(claim, "is_channel_signature_valid") is False:
        raise RowFailure("anonymous", "no channel's signature on it is valid")
    is_channel = text_at(claim, "value_type") == "channel"
    channel = claim if is_channel else value_at(claim, "signing_channel")
    if text_at(claim, "claim_id") and not channel:
        raise RowFailure("anonymous", "it was uploaded without a channel")
    return named("https://odysee.com/", text_at(channel, "name"), text_at(channel, "claim_id"))


PLATFORM = Platform(
    "odysee", ("odysee.com", "lbry.tv", "open.lbry.com"), read_url, lookups, scheme="lbry"
)
