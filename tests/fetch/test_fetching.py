"""The fetch layer, as the meta job shows it."""

import gzip
import json
import socket
import time
from itertools import pairwise

import pytest

from tests.support.command import LOOPBACK
from tests.support.web import Handler, Page, article, redirect

NO_RETRY = ("-s", "RETRY_TIMES=0")


def cut_short(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<p>The start")


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")
    while not handler.server.site.stopped.wait(0.1):
        handler.wfile.write(b"x")


def ever_onward(handler):
    return redirect(handler.path + "x" if "?" in handler.path else "/on?x")


def closed_port(host):
    with socket.socket() as probe:
        probe.bind((host, 0))
        return probe.getsockname()[1]


def test_each_fault_fails_its_own_row_with_its_own_reason(trapper, site, new_site):
    zipped, packed = {"Content-Encoding": "gzip"}, gzip.compress(article().encode())
    expected = {
        site.add("/good", Page(packed, headers=zipped)): "",
        site.add("/long-header", Page(article(), headers={"X-Policy": "a" * 20_000})): "",
        site.add("/cut", cut_short): "cut_off",
        site.add("/cut-gzip", Page(packed[:-30], headers=zipped)): "cut_off",
        site.add("/drip", drip): "timeout",
        site.add("/big", "x" * 200_000): "too_large",
        site.add("/bomb", Page(gzip.compress(b"x" * 20_000_000), headers=zipped)): "too_large",
        site.add("/loop", redirect("/loop")): "redirect_loop",
        site.add("/on", ever_onward): "too_many_hops",
        site.add("/file", redirect("file:///etc/hostname")): "unsupported_scheme",
        site.add("/nonsense", lambda h: h.wfile.write(b"hello\r\n\r\n") and None): "bad_response",
        site.add("/refused", Page(status=403)): "blocked",
        site.add("/broken", Page(status=500)): "server_error",
        site.base + "/missing": "not_found",
        f"http://{site.host}:{closed_port(site.host)}/": "no_connection",
        new_site(tls=True).add("/a", article()): "bad_certificate",
        "file:///etc/hostname": "unsupported_scheme",
        "data:text/html,hello": "unsupported_scheme",
        "http://[broken/": "bad_url",
        f"http://{site.host}:99999/": "bad_url",
        site.base + "/" + "a" * 40_000: "url_too_long",
    }  # fmt: skip
    limits = ("--timeout", "3", "-s", "DOWNLOAD_MAXSIZE=100000", *NO_RETRY)
    rows = trapper.rows("meta", trapper.write("in.txt", expected), *LOOPBACK, *limits)
    assert {row["input"]: row["reason"] for row in rows} == expected
    assert all(row["detail"] for row in rows if row["reason"])


def test_a_trusted_certificate_is_accepted(trapper, new_site, trust_test_ca):
    (row,) = trapper.rows("meta", new_site(tls=True).add("/a", article()), *LOOPBACK)
    assert row["title"] == "Rules on water"


def test_the_url_is_sent_as_typed_and_trapper_names_itself(trapper, site):
    trapper.rows("meta", site.add("/a?to=%2Fb%3A1&z=1&a=2", article()), *LOOPBACK)
    assert site.paths() == ["/a?to=%2Fb%3A1&z=1&a=2"]
    assert "trapper/" in site.requests[0].headers["User-Agent"]


def test_what_cannot_be_sent_as_typed_is_encoded(trapper, site):
    site.add("*", article())
    trapper.rows("meta", site.base + "/a b/вода[1]?q=x y&r=%2F|#top", *LOOPBACK)
    assert site.paths() == ["/a%20b/%D0%B2%D0%BE%D0%B4%D0%B0[1]?q=x%20y&r=%2F%7C"]


def test_a_redirect_is_followed_without_waiting_for_its_body(trapper, site):
    def stall(handler):
        handler.wfile.write(b"HTTP/1.1 301 Moved\r\nLocation: /b\r\nContent-Length: 99\r\n\r\n")
        site.stopped.wait(600)

    site.add("/b", article())
    assert trapper.rows("meta", site.add("/a", stall), *LOOPBACK)[0]["status"] == "ok"


def test_cookies_last_for_one_row(trapper, site):
    site.add("/gate", redirect("/a", **{"Set-Cookie": "id=1; Path=/"}))
    site.add("/a", article())
    urls = [site.base + "/gate", *(site.add(f"/{n}", article()) for n in range(30))]
    trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK)
    assert {s.path: s.headers["Cookie"] for s in site.requests if "Cookie" in s.headers} == {
        "/a": "id=1"
    }


def test_headers_and_credentials_go_to_their_own_host_only(trapper, site, new_site):
    other = new_site()
    url = site.add("/a", redirect(other.add("/b", article())))
    headers = {site.host: {"X-Key": "secret", "cookies": {"id": "7"}}}
    trapper.write("headers.json", [json.dumps(headers)])
    rows = trapper.rows(
        "meta", url.replace("//", "//ann:p%40ss@"), *LOOPBACK, "--headers", "headers.json"
    )
    sent = site.requests[0].headers
    assert (sent["X-Key"], sent["Cookie"]) == ("secret", "id=7")
    assert sent["Authorization"] == "Basic YW5uOnBAc3M="
    assert not {"X-Key", "Cookie", "Authorization"} & set(other.requests[0].headers)
    assert "ann:" not in json.dumps(rows)


def test_secrets_do_not_follow_a_redirect_to_plain_http(trapper, proxy):
    url = proxy.add("https://news.example/a", redirect("http://news.example/b"))
    proxy.add("http://news.example/b", article())
    trapper.write("headers.json", ['{"news.example": {"X-Key": "secret"}}'])
    trapper.rows("meta", url, "--proxy", proxy.base, "--headers", "headers.json")
    assert ["X-Key" in seen.headers for seen in proxy.requests] == [True, False]


def test_the_proxy_from_the_environment_gets_its_password(trapper, proxy):
    url = proxy.add("https://news.example/a", article())
    (row,) = trapper.rows("meta", url, env={"https_proxy": proxy.base.replace("//", "//ann:pw@")})
    assert row["status"] == "ok"
    assert proxy.tunnels[0][1]["Proxy-Authorization"] == "Basic YW5uOnB3"
    assert "Proxy-Authorization" not in proxy.requests[0].headers


def test_a_dead_proxy_is_named_without_its_password(trapper, site):
    dead = f"http://ann:hush@{site.host}:{closed_port(site.host)}"
    done = trapper("meta", "https://news.example/a", "--proxy", dead)
    assert "proxy_error" in done.stdout
    assert "hush" not in done.stdout + done.stderr


def test_a_host_is_never_asked_faster_than_its_pace(trapper, site):
    urls = [site.add(f"/{n}", article()) for n in range(6)]
    started = time.monotonic()
    trapper.rows("meta", trapper.write("in.txt", urls), "--allow-private", "--delay", "0.5")
    assert all(seen.at - started >= 0.5 * n for n, seen in enumerate(site.requests))


def test_a_slow_handshake_does_not_bring_two_requests_together(trapper, proxy, monkeypatch):
    delays, connect = [0.95], Handler.do_CONNECT
    monkeypatch.setattr(
        Handler,
        "do_CONNECT",
        lambda self: time.sleep(delays.pop() if delays else 0) or connect(self),
    )
    urls = [proxy.add(f"https://news.example/{n}", article()) for n in range(2)]
    trapper.rows("meta", *urls, "--proxy", proxy.base, "--delay", "1")
    first, second = (seen.at for seen in proxy.requests)
    assert second - first > 0.5


def test_at_most_four_requests_go_to_one_host(trapper, site):
    urls = [site.add(f"/{n}", Page(article(), delay=0.5)) for n in range(9)]
    trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK)
    times = [seen.at for seen in site.requests]
    assert all(later - earlier >= 0.5 for earlier, later in zip(times, times[4:], strict=False))


def test_a_hanging_host_holds_up_no_other(trapper, new_site):
    slow, quick = new_site(), new_site()

    def wait_for_the_quick_host(handler):
        while len(quick.requests) < 40 and not slow.stopped.wait(0.02):
            pass
        return Page(status=404)

    slow.add("*", wait_for_the_quick_host)
    urls = [f"{slow.base}/{n}" for n in range(1500)]
    urls += [quick.add(f"/{n}", article()) for n in range(40)]
    rows = trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK)
    assert [row["input"] for row in rows] == urls
    assert [row["reason"] for row in rows] == ["not_found"] * 1500 + [""] * 40


def test_a_host_that_never_answers_is_given_up(trapper, site):
    site.add("*", Page(delay=60))
    urls = [f"{site.base}/{n}" for n in range(200)]
    rows = trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK, "--timeout", "0.2")
    assert {row["reason"] for row in rows} == {"timeout", "host_unreachable"}
    assert len(site.requests) < 30


def test_retry_after_is_obeyed(trapper, site):
    url = site.add(
        "/a", [Page(status=429, headers={"Retry-After": "2"}), Page(status=502), article()]
    )
    (row,) = trapper.rows("meta", url, *LOOPBACK)
    assert row["status"] == "ok"
    assert next(b.at - a.at for a, b in pairwise(site.requests)) >= 2


@pytest.mark.parametrize("retry_after", ["86400", "Fri, 01 Jan 2100 00:00:00 GMT", "0"])
def test_a_storm_of_429s_ends_with_the_host_left_alone(trapper, site, retry_after):
    site.add("*", Page(status=429, headers={"Retry-After": retry_after}))
    urls = [f"{site.base}/{n}" for n in range(100)]
    rows = trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK)
    assert {row["reason"] for row in rows} == {"rate_limited"}
    assert len(site.requests) < 30


def test_robots_txt_is_opt_in(trapper, site, new_site):
    site.add("/robots.txt", "User-agent: trapper\nDisallow: /closed")
    down = new_site()
    down.add("/robots.txt", Page(status=503))
    urls = [site.add("/open", article()), site.add("/closed", article()), down.add("/a", article())]
    assert [row["reason"] for row in trapper.rows("meta", *urls, *LOOPBACK)] == ["", "", ""]
    assert "/robots.txt" not in site.paths()
    rows = trapper.rows("meta", *urls, *LOOPBACK, *NO_RETRY, "--obey-robots")
    assert [row["reason"] for row in rows] == ["", "robots", "robots"]
    assert site.paths().count("/robots.txt") == 1


def test_a_downloader_middleware_of_the_users_runs(trapper, site):
    code = ["class Stamp:", " def process_request(self, request): request.headers['X-A'] = 'b'"]
    trapper.write("mine.py", code)
    setting = 'DOWNLOADER_MIDDLEWARES={"mine.Stamp": 100}'
    trapper.rows("meta", site.add("/a", article()), *LOOPBACK, "-s", setting)
    assert site.requests[0].headers["X-A"] == "b"


@pytest.mark.parametrize("concurrency", [2, 4])
def test_a_hanging_host_leaves_room_at_a_low_concurrency(trapper, new_site, concurrency):
    slow, quick = new_site(), new_site()

    def wait_for_the_quick_host(handler):
        while len(quick.requests) < 10 and not slow.stopped.wait(0.02):
            pass
        return article()

    slow.add("*", wait_for_the_quick_host)
    quick.add("*", article())
    urls = [f"{slow.base}/{n}" for n in range(11)] + [f"{quick.base}/{n}" for n in range(10)]
    rows = trapper.rows("meta", *urls, *LOOPBACK, "--concurrency", concurrency, "--timeout", 5)
    assert {row["status"] for row in rows} == {"ok"}


STALL_BEFORE_THE_FIRST_REQUEST = """
import time, aiohttp
send, pauses = aiohttp.ClientRequest.send, [0.95]
async def stall_and_send(*arguments):
    time.sleep(pauses.pop() if pauses else 0)
    return await send(*arguments)
aiohttp.ClientRequest.send = stall_and_send
class Extension: pass
"""


def test_a_stall_just_before_sending_does_not_bring_two_requests_together(trapper, site):
    trapper.write("busy.py", [STALL_BEFORE_THE_FIRST_REQUEST])
    urls = [site.add(f"/{n}", article()) for n in range(2)]
    trapper.rows(
        "meta", *urls, "--allow-private", "--delay", 1, '-sEXTENSIONS={"busy.Extension":0}'
    )
    first, second = (seen.at for seen in site.requests)
    assert second - first > 0.5
