"""Bluesky. A handle is preferred to the DID, which is the stable ID."""

import re

from trapper.links.lookup import (
    Answer,
    Author,
    Lookup,
    named,
)
from trapper.links.platform import Account, Platform, Reading, Short, Wrapped
from trapper.links.url import Url

ACTOR = re.compile(r"@?(did:[a-z]+:[\w.:-]*\w|[\w-]+(?:\.[\w-]+)+)", re.ASCII)
PROFILE = "https://public.api.bsky.app/xrpc/app.bsky.actor.getProfile?actor="


def read_url(url: Url) -> Reading:
    if url.sub == "go":
        return Wrapped(url.param("u")) if url.words == ["redirect"] else Short()
    match url.words:
        case ["profile" | "starter-pack", text, *rest] if actor := ACTOR.match(text):
            post = rest[1] if len(rest) > 1 and rest[0] == "post" else ""
            id = actor[1] if actor[1].startswith("did:") else ""
            return Account(f"bsky.app/profile/{actor[1]}", post, id)
    return None


def merges(account: str) -> list[Lookup]:
    actor = account.rpartition("/")[2]
    return [Lookup(PROFILE + actor, read_profile)] if actor.startswith("did:") else []


def read_profile(answer: Answer) -> Author:
    handle, did = answer.field("handle"), answer.field("did")
    # Every account whose handle fails its check is given this same one.
    return named("https://bsky.app/profile/", did if handle == "handle.invalid" else handle, did)


PLATFORM = Platform("bluesky", ("bsky.app", "fxbsky.app"), read_url, merges=merges)
