# ruff: noqa: E501
"""From a link to its account under the real host names, with made-up answers of the real shapes."""

import html
import json
from urllib.parse import unquote

import pytest

import trapper
from tests.support.web import Page, redirect
from trapper.links.platforms.x import syndication_token

CHANNEL = "UCabcdefghijklmnopqrstuv"
OEMBED = "https://www.youtube.com/oembed"
PLAYER = "https://www.youtube.com/youtubei/v1/player"
WATCH = "https://www.youtube.com/watch?v=abcdefghijk"
ODYSEE = "https://api.na-backend.odysee.com/api/v1/proxy"
REEL = "https://www.facebook.com/reel/12"
CHANNEL_PAGE = f'<script>{{"externalId":"{CHANNEL}","vanityChannelUrl":"http://www.youtube.com/@Ada."}}</script>'
CHALLENGE = Page("<title>Just a moment...</title>", 403)


def data(**fields):
    return Page(json.dumps(fields), content_type="application/json")


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def owner(id):
    return f'<script>{{"owner":{{"__typename":"Page","id":"{id}"}}}}</script>'


def schema(url):
    return f'<script type="application/ld+json">{json.dumps({"author": {"url": url}})}</script>'


def tiktok(**detail):
    state = json.dumps({"__DEFAULT_SCOPE__": {"webapp.video-detail": detail}})
    return f'<script id="__UNIVERSAL_DATA_FOR_REHYDRATION__">{state}</script>'


def ok_player(video, author, encode=dict):
    metadata = encode({"movie": {"id": video}, "author": {"id": author}})
    return f'<div data-options="{html.escape(json.dumps({"flashvars": {"metadata": metadata}}))}">'


def asked(text, page):
    """The page, for a request that has this text in its address."""
    return lambda handler: page if text in unquote(handler.path) else Page("", 400)


def campaign(id, name):
    return {"type": "campaign", "id": id, "attributes": {"url": f"https://www.patreon.com/{name}"}}


def browse(channel):
    return {"browseEndpoint": {"browseId": channel}}


def youtube_post(**post):
    return f"<script>var ytInitialData = {json.dumps({'post': post})};</script>"


OTHERS_POST = {"backstagePostRenderer": {"authorEndpoint": browse("UC" + "o" * 22)}}
REDDIT_EMBED = data(author_name="ada", html='<blockquote><a href="https://www.reddit.com/r/Ships/comments/abc/">x</a>')  # fmt: skip
# The link, what the platform answers, and the account or the reason. Anything else is a 404.
POSTS = [
    (WATCH, {OEMBED: data(author_url="https://www.youtube.com/@Ada")}, "youtube.com/@ada"),
    (WATCH, {OEMBED: data(author_url="/user/Ada"), "/user/ada": CHANNEL_PAGE}, "youtube.com/@ada."),
    (WATCH, {OEMBED: Page("Unauthorized", 401), PLAYER: data(microformat={"playerMicroformatRenderer": {"ownerProfileUrl": "http://www.youtube.com/@Ada"}})}, "youtube.com/@ada"),
    (WATCH, {OEMBED: Page("Unauthorized", 401), WATCH: " " * 900_000 + '"ownerProfileUrl":"http://www.youtube.com/@Ada"'}, "youtube.com/@ada"),
    (WATCH, {OEMBED: Page("Forbidden", 403)}, "private"),
    (WATCH, {"*": Page("<p>Your client has no permission.</p>" * 50, 403)}, "blocked"),
    (WATCH, {}, "gone"),
    (WATCH, {OEMBED: Page("", 429)}, "rate_limited"),
    (WATCH, {OEMBED: Page("", 401), PLAYER: data(playabilityStatus={"status": "LOGIN_REQUIRED", "reason": "This video is private"})}, "private"),
    (WATCH, {OEMBED: Page("", 500), WATCH: redirect("https://consent.youtube.com/m?continue=https://www.youtube.com/@other")}, "consent_wall"),
    ("youtube.com/adatv", {"/adatv": '<link rel=canonical href="https://consent.youtube.com/m">'}, "consent_wall"),
    ("youtube.com/adatv", {"/youtubei/v1/navigation/resolve_url": data(endpoint={"browseEndpoint": {"browseId": CHANNEL}})}, f"youtube.com/channel/{CHANNEL}"),
    ("youtube.com/post/Ug1", {"/post/Ug1": youtube_post(backstagePostRenderer={"authorEndpoint": browse(CHANNEL)}), f"/channel/{CHANNEL}": CHANNEL_PAGE}, "youtube.com/@ada."),
    ("youtube.com/post/Ug1", {"/post/Ug1": youtube_post(sharedPostRenderer={"originalPost": OTHERS_POST, "displayName": {"runs": [{"navigationEndpoint": browse(CHANNEL)}]}})}, f"youtube.com/channel/{CHANNEL}"),
    ("youtube.com/post/Ug1", {"/post/Ug1": '<script>{"backstagePostRenderer":{"cut'}, "no_author"),
    ("x.com/i/status/12", {"https://publish.x.com/oembed": data(author_url="https://twitter.com/Ada")}, "x.com/ada"),
    ("x.com/i/status/12", {"https://cdn.syndication.twimg.com/tweet-result": data(user={"screen_name": "Ada"})}, "x.com/ada"),
    ("x.com/i/status/12", {"/oembed": data(author_url="https://t.me/other"), "/tweet-result": data()}, "no_author"),
    ("x.com/i/spaces/1AbC", {}, "no_lookup"),
    (REEL, {REEL: redirect("/Ada.Page/videos/12/")}, "facebook.com/ada.page"),
    (REEL, {REEL: meta("og:url", "https://www.facebook.com/Ada/videos/12") + "<form id=login_form>"}, "facebook.com/ada"),
    (REEL, {REEL: owner(123456) * 2}, "facebook.com/123456"),
    (REEL, {REEL: owner(123456) + owner(654321)}, "no_author"),
    (REEL, {REEL: redirect("/watch/"), "/watch/": owner(123456)}, "no_author"),
    (REEL, {REEL: redirect("/login/?next=https://www.facebook.com/ada")}, "login_wall"),
    (REEL, {REEL: "<title>Log into Facebook</title>" + owner(123456)}, "login_wall"),
    (REEL, {REEL: "<title>You’re Temporarily Blocked</title>"}, "rate_limited"),
    (REEL, {REEL: "<p>This content isn't available right now</p>"}, "unavailable"),
    ("facebook.com/story.php?story_fbid=12", {"/story.php": owner(123456)}, "no_author"),
    ("fb.watch/AbC/", {"https://fb.watch/AbC/": redirect(REEL), REEL: redirect("/ada/videos/12")}, "facebook.com/ada"),
    ("fb.watch/AbC/", {"https://fb.watch/AbC/": redirect("https://www.facebook.com/login/?next=x")}, "login_wall"),
    ("facebook.com/share/p/AbC/", {"/share/p/AbC/": meta("og:url", "https://www.facebook.com/ada/posts/1")}, "facebook.com/ada"),
    ("facebook.com/profile.php?id=123456", {"/123456": meta("og:url", "https://www.facebook.com/Ada")}, "facebook.com/ada"),
    ("instagram.com/reel/AbC", {"/p/AbC/embed/captioned/": "<span class=UsernameText>Ada</span>"}, "instagram.com/ada"),
    ("instagram.com/p/AbC", {"/p/AbC/": meta("twitter:title", "Fan of (@other) (&#064;ada) • Instagram photo")}, "instagram.com/ada"),
    ("instagram.com/p/AbC", {"/p/AbC/": redirect("/"), "/": meta("twitter:title", "A (@other) • Instagram")}, "login_wall"),
    ("vm.tiktok.com/AbC/", {"/AbC/": redirect("https://www.tiktok.com/@Ada/video/1?x=1")}, "tiktok.com/@ada"),
    ("vm.tiktok.com/AbC/", {"/AbC/": redirect("https://www.tiktok.com/?_r=1")}, "dead_link"),
    ("m.tiktok.com/v/1.html", {"/oembed": data(author_unique_id="ada", author_name="Other")}, "tiktok.com/@ada"),
    ("m.tiktok.com/v/1.html", {"/@/video/1": tiktok(itemInfo={"itemStruct": {"author": {"uniqueId": "ada"}}})}, "tiktok.com/@ada"),
    ("m.tiktok.com/v/1.html", {"/@/video/1": tiktok(statusCode=10222)}, "private"),
    ("m.tiktok.com/v/1.html", {"/@/video/1": "<p>Please wait...</p>"}, "blocked"),
    ("redd.it/abc", {"/abc": redirect("https://www.reddit.com/comments/abc"), "/comments/abc": redirect("/r/Ships/comments/abc/challenge/")}, "reddit.com/r/ships"),
    ("reddit.com/gallery/abc", {"/oembed": asked("/r/all/comments/abc/", REDDIT_EMBED)}, "reddit.com/r/ships"),
    ("reddit.com/video/abc", {"/oembed": REDDIT_EMBED, "/video/abc": redirect("/r/Boats/comments/x/")}, "reddit.com/r/boats"),
    ("reddit.com/gallery/abc", {"/comments/abc": Page('{"reason": "private"}', 403)}, "private"),
    ("rumble.com/v1abc-a.html", {"/v1abc-a.html": "<a href=/c/Other>x</a><a class=media-by--a rel=author href=/c/Ada>x</a>"}, "rumble.com/c/ada"),
    ("rumble.com/embed/v2abc/", {"/embedJS/u3/": data(author={"url": "https://rumble.com/user/Ada"})}, "rumble.com/user/ada"),
    ("rumble.com/v1abc-a.html", {"*": CHALLENGE}, "blocked"),
    ("bitchute.com/video/AbC/", {"/api/beta/video": data(channel={"channel_id": "AbCdEf123456"}), "/api/beta/channel": data(url_slug="ada")}, "bitchute.com/channel/ada"),
    ("bitchute.com/video/AbC/", {"https://old.bitchute.com/video/AbC/": "<a href=/channel/other/></a><div class=channel-banner><p class=name><a href=/channel/ada/>x"}, "bitchute.com/channel/ada"),
    ("odysee.com/film:a", {ODYSEE: data(result={"lbry://film#a": {"signing_channel": {"name": "@Ada", "claim_id": "ab"}}})}, "odysee.com/@ada"),
    ("odysee.com/film:a", {ODYSEE: data(result={"lbry://film#a": {"claim_id": "a1"}})}, "anonymous"),
    ("odysee.com/film:a", {ODYSEE: data(result={"lbry://film#a": {"error": {"name": "NOT_FOUND"}}})}, "gone"),
    ("odysee.com/film:a", {ODYSEE: data(result={"lbry://film#a": {"error": {"name": "BLOCKED"}}})}, "unavailable"),
    ("odysee.com/film:a", {ODYSEE: data(result={"lbry://film#a": {"signing_channel": {"name": "@Other"}, "is_channel_signature_valid": False}})}, "anonymous"),
    ("odysee.com/$/embed/film/" + "a" * 40, {ODYSEE: [Page("", 500), data(result={"items": [{"signing_channel": {"name": "@Ada"}}]})]}, "odysee.com/@ada"),
    ("rumble.com/v1abc-a.html", {"/v1abc-a.html": "<p>A new layout.</p>"}, "no_author"),
    ("gettr.com/post/p1", {"https://api.gettr.com/u/post/p1": data(result={"data": {"uid": "u1"}, "aux": {"uinf": {"u0": {"username": "other"}, "u1": {"username": "Ada"}}}})}, "gettr.com/user/ada"),
    ("bsky.app/profile/did:plc:abc", {"*": data(handle="ada.example.org", did="did:plc:abc")}, "bsky.app/profile/ada.example.org"),
    ("bsky.app/profile/did:plc:abc", {"*": data(handle="handle.invalid", did="did:plc:abc")}, "bsky.app/profile/did:plc:abc"),
    ("threads.net/t/AbC", {"/t/AbC": meta("og:url", "https://www.threads.com/@ada/post/AbC")}, "threads.com/@ada"),
    ("threads.com/share/AbC/", {"*": redirect("https://www.threads.com/@ada/post/DeF")}, "threads.com/@ada"),
    ("threads.com/share/AbC/", {"*": redirect("https://www.threads.com/?error=invalid_post")}, "unavailable"),
    ("threads.com/t/AbC", {"*": redirect("/?error=invalid_post")}, "unavailable"),
    ("substack.com/home/post/p-1", {"*": "<link rel=canonical href=https://ada.substack.com/p/a>"}, "ada.substack.com"),
    ("substack.com/home/post/p-1", {"*": "<link rel=canonical href=https://www.ada.example/p/a>"}, "ada.example"),
    ("medium.com/p/0123456789ab", {"*": redirect("https://ada.medium.com/a-0123456789ab")}, "medium.com/@ada"),
    ("medium.com/p/0123456789ab", {"*": "<link rel=canonical href=https://other.example/a>"}, "no_author"),
    ("medium.com/p/0123456789ab", {"/p/0123456789ab": redirect("/m/global-identity-2?redirectUrl=https://blog.example/a"), "/m/global-identity-2": redirect("https://blog.example/a"), "/a": "<link rel=author href=https://medium.com/@Ada>"}, "medium.com/@ada"),
    ("linkedin.com/embed/feed/update/urn:li:share:1", {"/feed/update/urn:li:share:1": schema("https://www.linkedin.com/company/ada")}, "linkedin.com/company/ada"),
    ("linkedin.com/pulse/a", {"*": "<p itemprop=author><a itemprop=url href=/in/commenter>"}, "no_author"),
    ("linkedin.com/pulse/a", {"*": schema("https://uk.linkedin.com/in/ada")}, "linkedin.com/in/ada"),
    ("linkedin.com/pulse/a", {"*": Page("", 999)}, "blocked"),
    ("twitch.tv/videos/1", {"*": meta("og:title", "A - B - Ada on Twitch")}, "twitch.tv/ada"),
    ("twitch.tv/videos/1", {"*": meta("og:title", "Twitch")}, "no_author"),
    ("clips.twitch.tv/AbC", {"*": meta("og:title", "Ada - we raid - Other on Twitch")}, "no_author"),
    ("clips.twitch.tv/AbC", {"*": meta("og:url", "https://www.twitch.tv/ada/clip/AbC")}, "twitch.tv/ada"),
    ("ok.ru/videoembed/123", {"/video/123": ok_player("123", "7", json.dumps)}, "ok.ru/profile/7"),
    ("ok.ru/video/123", {"/video/123": ok_player("456", "8") + ok_player("123", "7")}, "ok.ru/profile/7"),
    ("ok.ru/video/123", {"/video/123": ok_player("456", "8", json.dumps)}, "no_author"),
    ("ok.ru/video/123", {"/video/123": "<div>Access to this video is restricted</div>"}, "unavailable"),
    ("dzen.ru/a/AbC", {"*": schema("https://dzen.ru/ada")}, "no_lookup"),
    ("rutube.ru/play/embed/1234567", {}, "no_lookup"),
    (f"rutube.ru/video/private/{'a' * 32}/?p=Key", {"*": asked("p=Key", data(author={"id": 7}))}, "rutube.ru/channel/7"),
    ("rutube.ru/video/" + "a" * 32, {"*": data(author={"id": 7})}, "rutube.ru/channel/7"),
    ("w.soundcloud.com/player/?url=https://api.soundcloud.com/tracks/1", {"/oembed": data(author_url="https://soundcloud.com/ada")}, "soundcloud.com/ada"),
    ("api.soundcloud.com/tracks/soundcloud%253Atracks%253A12", {"/oembed": asked("/tracks/12", data(author_url="https://soundcloud.com/ada"))}, "soundcloud.com/ada"),
    ("patreon.com/posts/a-1", {"/api/posts/1": data(data={"relationships": {"campaign": {"data": {"id": "7"}}}}, included=[{"type": "user", "id": "7"}, campaign("8", "Other"), campaign("7", "Ada")])}, "patreon.com/ada"),
    ("gist.github.com/12", {"/12": redirect("/Ada/12")}, "github.com/ada"),
    ("gist.github.com/12", {"/12": redirect("/anonymous/12")}, "no_author"),
    ("pinterest.de/pin/1/", {"/oembed.json": data(author_url="https://www.pinterest.com/ada/")}, "pinterest.com/ada"),
    ("pinterest.de/pin/1/", {"/oembed.json": data(author_url="none")}, "no_author"),
    ("pin.it/AbC", {"*": redirect("https://www.pinterest.com/")}, "dead_link"),
]  # fmt: skip


@pytest.fixture
def resolve(proxy):
    def rows(*lines):
        options = {"proxy": proxy.base, "delay": 0, "cache": "", "set": {"RETRY_TIMES": 0}}
        return trapper.resolve_links(lines, **options).df.to_dict("records")

    return rows


@pytest.mark.parametrize(
    ("line", "pages", "expected"), POSTS, ids=[f"{p[0]} {p[2]}" for p in POSTS]
)
def test_post(proxy, resolve, line, pages, expected):
    proxy.pages.update(pages)
    [row] = resolve(line)
    assert (row["result"] or row["reason"]) == expected, row


def test_a_channels_four_names_are_one_account(proxy, resolve):
    for path in (f"/channel/{CHANNEL}", "/c/ada", "/user/adatv"):
        proxy.add(path, CHANNEL_PAGE)
    rows = resolve(
        f"youtube.com/channel/{CHANNEL}/videos", "youtube.com/c/Ada", "youtube.com/user/AdaTV",
        "m.youtube.com/c/ada/about", "youtube.com/@Ada.",
    )  # fmt: skip
    assert {row["result"] for row in rows} == {"youtube.com/@ada."}
    assert [row["account_id"] for row in rows[:4]] == [CHANNEL] * 4
    assert [seen.headers["Cookie"] for seen in proxy.requests] == ["SOCS=CAI"] * 3


def test_the_offline_form_stands_when_a_merge_fails(proxy, resolve):
    proxy.add("*", CHALLENGE)
    [row] = resolve("youtube.com/c/Ada")
    assert (row["status"], row["result"]) == ("account", "youtube.com/c/ada")
    assert "not merged" in row["detail"]


def test_walls_on_merges_do_not_stop_posts(proxy, resolve):
    proxy.add("*", CHALLENGE)
    proxy.add(OEMBED, data(author_url="/@ada"))
    rows = resolve(*(f"youtube.com/c/c{n}" for n in range(60)), WATCH)
    assert rows[-1]["result"] == "youtube.com/@ada"
    assert len(proxy.requests) < 30


def test_a_barred_look_up_does_not_stop_a_host_that_answers_the_next(proxy, resolve):
    proxy.add(OEMBED, Page("Unauthorized", 401))  # embedding is turned off
    owner = {"playerMicroformatRenderer": {"ownerProfileUrl": "https://www.youtube.com/@ada"}}
    proxy.add("/youtubei/v1/player", data(microformat=owner))
    rows = resolve(*(f"youtu.be/abcdefghi{n}" for n in range(10, 50)))
    assert {row["result"] for row in rows} == {"youtube.com/@ada"}


def test_an_empty_answer_does_not_hide_a_run_of_walls(proxy):
    proxy.add(
        "*", lambda h: "<p>A post.</p>" if "embed" in h.path else redirect("/accounts/login/")
    )
    lines = [f"instagram.com/p/A{n}" for n in range(80)]
    report = trapper.resolve_links(lines, proxy=proxy.base, delay=0, cache="", concurrency=1)
    assert set(report.df["reason"]) == {"login_wall"}
    assert len([seen for seen in proxy.requests if "www." in seen.url[:12]]) < 60  # of 160


def test_a_post_request_carries_json(proxy, resolve):
    resolve("bitchute.com/video/AbC/")
    first = proxy.requests[0]
    assert (first.method, json.loads(first.body)) == ("POST", {"video_id": "AbC"})
    assert first.headers["Content-Type"] == first.headers["Accept"] == "application/json"


@pytest.mark.parametrize(
    ("id", "token"),
    [
        ["20", "6dq1a2xwd93"],
        ["436461658601713664", "1236nf8no4li"],
        ["1676795639571020803", "42bt4aazb5o"],
        ["1900977589912800594", "4lw3iexcbv"],
    ],
)
def test_syndication_token_is_what_javascript_prints(id, token):
    assert syndication_token(id) == token
