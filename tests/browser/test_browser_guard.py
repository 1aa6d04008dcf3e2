"""A stranger's page reaches no private address, and none of the user's secrets."""

import json
import select
import socket

import pytest

from tests.browser.pages import archive, data, needs_chromium, script, shell
from tests.support.web import Page, redirect

pytestmark = needs_chromium

WAYS_OUT = """
const to = "http://PRIVATE/";
const add = (html) => document.head.insertAdjacentHTML("beforeend", html);
for (const attempt of [
  () => fetch(to), () => fetch(to, {method: "POST", mode: "no-cors", keepalive: true}),
  () => fetch("/bounce"), () => fetch("http://localhost:PORT/"), () => import(to),
  () => navigator.sendBeacon(to), () => new EventSource(to), () => new Image().src = to,
  () => new WebSocket("ws://PRIVATE/"), () => new WebTransport("https://PRIVATE/"),
  () => new Worker("/worker.js"), () => new SharedWorker("/worker.js"),
  () => navigator.serviceWorker.register("/worker.js"), () => open(to),
  () => add(`<iframe src=${to}></iframe><iframe src=/bounce></iframe><object data=${to}></object>`),
  () => add(`<iframe sandbox=allow-scripts srcdoc="<img src=${to}>"></iframe>`),
  () => ["stylesheet", "prefetch", "preconnect", "prerender", "manifest"].map(
    (rel) => add(`<link rel=${rel} href=${to}>`)),
  () => {
    const peer = new RTCPeerConnection({iceServers: [
      {urls: "stun:PRIVATE"}, {urls: "turn:PRIVATE?transport=tcp", username: "a", credential: "b"},
    ]});
    peer.createDataChannel("x");
    peer.setLocalDescription();
  },
]) try { attempt() } catch {}
sleep(1200).then(() => show("tried"));
"""
WORKER = "fetch('http://PRIVATE/'); fetch('/from-worker'); new WebSocket('ws://PRIVATE/')"


@pytest.fixture
def private():
    """A port of ours that notices any connection or datagram."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        yield tcp.getsockname()[1], lambda: select.select([tcp, udp], [], [], 0)[0]


def test_nothing_reaches_a_private_address(trapper, proxy, private):
    port, touched = private

    def aimed(text):
        return text.replace("PRIVATE", f"127.0.0.1:{port}").replace("PORT", str(port))

    proxy.add("/bounce", redirect(aimed("http://PRIVATE/")))
    proxy.add("/worker.js", script(aimed(WORKER)))
    urls = [
        proxy.add("http://stranger.example/", shell(aimed(WAYS_OUT))),
        proxy.add("https://stranger.example/", shell(aimed(WAYS_OUT))),
        proxy.add("http://stranger.example/leaves", shell("location = '/bounce'")),
    ]
    plain, secure, leaves = archive(trapper, urls, "--proxy", proxy.base, "--delay", "0")
    assert (plain.said, secure.said) == ("tried", "tried")
    assert leaves.failure == "private_address"
    assert "--allow-private" in leaves.row["detail"]
    assert "not loaded: 127.0.0.1/ (private_address)" in plain.rendered
    assert "/from-worker" in proxy.paths()
    assert not touched()
    assert {seen.headers["Host"] for seen in proxy.requests} == {"stranger.example"}
    assert {place for place, _ in proxy.tunnels} == {"stranger.example:443"}


def test_the_users_headers_serve_only_their_own_site(trapper, proxy):
    def whoami(handler):
        sent = handler.headers
        who = f"{sent.get('X-Key', 'nobody')} {sent.get('Cookie', '')}".strip()
        return data(who, headers={"Access-Control-Allow-Origin": "*"})

    def reads(url, first=""):
        return shell(f"{first}; get('{url}').then(show, () => show('refused'))")

    secrets = {"X-Key": "member", "Cookie": "session=1"}
    hosts = ("www.club.example", "api.club.example")
    trapper.write("headers.json", [json.dumps(dict.fromkeys(hosts, secrets))])
    proxy.add("/me", whoami)
    proxy.add("/closed", data("private words"))
    proxy.add("/bounce", redirect("https://www.club.example/me"))
    proxy.add("https://stranger.example/lands", reads("https://www.club.example/me"))
    pages = {
        "https://www.club.example/own": reads("/me", "document.cookie = 'a=2'"),
        "https://www.club.example/api": reads("https://api.club.example/me"),
        "https://www.club.example/leaves": shell("location = 'https://stranger.example/lands'"),
        "https://blog.club.example/sibling": reads("https://www.club.example/me"),
        "https://stranger.example/asks": reads("https://www.club.example/me"),
        "https://stranger.example/bounces": reads("/bounce"),
        "https://stranger.example/cors": reads("https://www.club.example/closed"),
    }
    proxy.pages |= pages
    options = ("--proxy", proxy.base, "--delay", "0", "--headers", "headers.json")
    found = archive(trapper, pages, *options)
    assert [result.said for result in found] == [
        "member session=1; a=2",
        "member session=1",
        *["nobody"] * 4,
        "refused",
    ]


def test_preflights_go_to_the_server(trapper, site, new_site, monkeypatch):
    monkeypatch.setattr("tests.support.web.Handler.do_OPTIONS", lambda h: h.do_GET(), raising=False)
    api = new_site()
    allowed = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    api.pages |= {"/open": data("allowed", headers=allowed), "/closed": data("done")}
    ask = "get('%s', {method: 'POST', headers: {'X-App': 1}}).then(show, () => show('refused'))"
    urls = [site.add(path, shell(ask % (api.base + path))) for path in api.pages]
    found = archive(trapper, urls, "--allow-private", "--delay", "0")
    assert [result.said for result in found] == ["allowed", "refused"]
    assert [seen.method for seen in api.requests if seen.path == "/closed"] == ["OPTIONS"]


def test_robots_txt_holds_for_what_the_page_loads(trapper, site):
    site.add("/robots.txt", Page("User-agent: *\nDisallow: /data", content_type="text/plain"))
    options = ("--allow-private", "--delay", "0", "--obey-robots")
    [result] = archive(trapper, [site.add("/app", shell())], *options)
    assert result.failure == "incomplete_page"
    assert "robots.txt" in result.row["detail"]
    assert "/data" not in site.paths()
