"""Servers that are slightly wrong, in ways that browsers put up with."""

import json
import socket
import struct
import time

from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import LOOPBACK
from tests.support.web import Page, article, redirect
from trapper.fetch.lenience import mend
from trapper.urls import host_of

BODY = article().encode()
LENGTH = b"Content-Length: %d\r\n" % len(BODY)
OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\n"
MOVED = b"HTTP/1.1 301 Moved\r\nConnection: close\r\nLocation: /plain\r\n"
CHUNKS = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(BODY), BODY)


def writes(*pieces):
    def answer(handler):
        for piece in pieces:
            handler.wfile.write(piece)
            time.sleep(0.02)

    return answer


def test_what_a_browser_would_read_is_read_and_the_rest_fails(trapper, site):
    answers = {
        "plain": ("", OK + LENGTH + b"\r\n" + BODY),
        "old": ("", b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + BODY),
        "in-pieces": ("", OK[:5], OK[5:] + LENGTH + b"\r", b"\n" + BODY[:9], BODY[9:]),
        "hints": ("", b"HTTP/1.1 103 Hints\r\n\r\n" + OK + LENGTH * 2 + b"\r\n" + BODY),
        "two-lengths": ("", OK + LENGTH * 2 + b"\r\n" + BODY),
        "length-and-chunks": ("", OK + b"Content-Length: 5\r\n" + CHUNKS + b"0\r\n\r\n"),
        "no-colon": ("", OK + b"Status 200\r\nX Y: z\r\nX-A : \xe9\r\n" + LENGTH + b"\r\n" + BODY),
        "afterword": ("", OK + LENGTH + b"\r\n" + BODY + b"\n<!-- cached -->"),
        "moved-and-cut": ("", MOVED + b"Content-Length: 99\r\n\r\n"),
        "moved-not-gzip": ("", MOVED + b"Content-Encoding: gzip\r\n\r\nMoved"),
        "missing-and-cut": ("not_found", b"HTTP/1.1 404 No\r\nContent-Length: 99\r\n\r\n"),
        "lengths-disagree": ("bad_response", OK + LENGTH + b"Content-Length: 5\r\n\r\n" + BODY),
        "no-last-chunk": ("cut_off", OK + CHUNKS),
        "zstd": ("bad_encoding", OK + b"Content-Encoding: zstd\r\n\r\n\x28\xb5\x2f\xfd\0\0"),
    }
    expected = {
        site.add(f"/{name}", writes(*pieces)): (reason, "" if reason else "Rules on water")
        for name, (reason, *pieces) in answers.items()
    }
    rows = trapper.rows("meta", trapper.write("in.txt", expected), *LOOPBACK, "-sRETRY_TIMES=0")
    assert {row["input"]: (row["reason"], row["title"]) for row in rows} == expected


@given(st.lists(st.sampled_from([b"A: b", b"junk", b" fold", b"Content-Length: 7", b"x y: z"])))
def test_mending_keeps_every_field_and_one_length(lines):
    head, length = mend(b"\r\n".join([b"HTTP/1.1 200 OK", b"Server: s", *lines]) + b"\r")
    assert head.index(b"\r\n\r\n") == len(head) - 4
    assert head.count(b"A: b") == lines.count(b"A: b")
    assert b"junk" not in head
    if b" fold" not in lines:
        assert length == (7 if b"Content-Length: 7" in lines else None)


def test_cookies_go_back_as_they_were_written(trapper, site):
    cookies = ['id="ajax:1 2"', 'prefs={"a":1, "b":"c"}', "list[0]=x"]
    urls = [
        site.add(f"/{n}", redirect("/page", **{"Set-Cookie": cookie}))
        for n, cookie in enumerate(cookies)
    ]
    site.add("/page", article())
    trapper.rows("meta", *urls, *LOOPBACK)
    assert {seen.headers["Cookie"] for seen in site.requests if seen.path == "/page"} == {*cookies}


def test_headers_copied_from_a_browser_neither_garble_nor_hide_a_page(trapper, site):
    copied = {"accept-encoding": "gzip, zstd", "If-None-Match": '"1"', "X-Key": "k"}
    trapper.write("headers.json", [json.dumps({site.host: copied})])
    trapper.rows("meta", site.add("/a", article()), "--headers", "headers.json", *LOOPBACK)
    sent = site.requests[0].headers
    assert [sent.get(name.title()) for name in copied] == ["gzip, br", None, "k"]


def test_a_host_has_the_name_that_it_is_asked_by():
    assert host_of("https://Faß.example/a") == "xn--fa-hia.example"
    assert host_of("bücher.example") == "xn--bcher-kva.example"


def test_a_host_that_stays_down_for_maintenance_is_left_alone(trapper, site):
    site.add("*", Page(status=503, headers={"Retry-After": "0"}))
    urls = [f"{site.base}/{n}" for n in range(100)]
    rows = trapper.rows("meta", trapper.write("in.txt", urls), *LOOPBACK)
    assert rows[-1]["reason"] == "rate_limited"
    assert len(site.requests) < 30


def test_a_reset_is_not_the_end_of_a_body_of_no_stated_length(trapper, site):
    def reset(handler):
        handler.wfile.write(OK + b"\r\n" + BODY[:600])
        time.sleep(0.3)
        handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        handler.rfile.close()
        handler.connection.close()

    (row,) = trapper.rows("meta", site.add("/a", reset), *LOOPBACK, "-sRETRY_TIMES=0")
    assert row["reason"] == "cut_off"
