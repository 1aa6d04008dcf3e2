"""A password in a link is never written, and nothing else is taken for one."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trapper
from tests.support.web import redirect
from trapper.urls import host_of, page_url, without_passwords

GOOGLE = "https://www.google.com/url?q="
# The part between the bars is what has to go.
HIDDEN = [
    "https://|ada:secret@|example.org/x",
    "https://|ada@example.org:p@ss&a=secret@|example.org/x",
    "|ada:secret@|example.org/x",
    "|ada:p@secret@|example.org:8080",
    "|ada:secret@|192.0.2.1",
    "//|ada:secret@|example.org",
    "http://|ada:secret@|[bad",
    "http:/|ada:secret@|example.org",
    "http//|ada:secret@|example.org",
    "http://|ada:my/secret#1@|example.org/x",
    "ftp://|:secret@|example.org",
    "see (|ada:secret@|example.org/x) today",
    GOOGLE + "https://|ada:secret@|example.org/&m=ada@example.org",
    GOOGLE + "|ada:secret@|example.org/x",
    GOOGLE + "https://|ada:secret%40|example.org/",
    GOOGLE + "https%3A%2F%2F|ada%2540a.org%3Amy%252Fsecret%40|example.org%2F%40ada",
    GOOGLE + "https%3A%2F%2Fhref.li%2F%3Fhttps%253A%252F%252F|ada%253Asecret%2540|example.org",
    "https://web.archive.org/web/2020/http://|ada:secret@|example.org/",
    "https://urldefense.com/v2/url?u=https-3A__|ada-3Asecret-40|example.org_x",
]
KEPT = [
    "ada@example.org",
    "mailto:ada@example.org?subject=a/b",
    "Contact:ada@example.org",
    "Contact:ada@example.org/bob@example.org",
    "E-mail:ada@example.org/press",
    "Write to: ada@example.org/ at 12:30@home",
    "RT:@ada.example.org/x",
    "git@github.com:ada/ships.git",
    "npm:ships@1.2.3/index.js",
    "photos/photo_1@01-11-2021_09-00-12.jpg",
    "https://twitter.com@evil.example/ada",
    "https://evil.example:80\\@example.org/",
    "http://intranet:8080/ada@example.org",
    "http://[::1]:8080/@ada",
    "https://example.org/?q=from:ada@example.org",
    "https://example.org/?u=https://a.example:8080&m=ada@example.org",
    "https://example.org/?text=https://a.example%20mail:ada@example.org",
    "https://example.org/?text=https%3A%2F%2Fa.example+mail%3Aada%40example.org",
    'https://example.org/?c={"u":"https://a.example","m":"ada@example.org"}',
    "https://example.org/fetch.php?media=manuals:ft-4000.manual_en.pdf",
    "https://example.org/w?title=File:B747-400.in_flight.jpg",
    "Source:route-401news.com/x",
    "https://example.org/search?q=site:bsky.app+@jay.bsky.team/post",
    "https://example.org/.well-known/webfinger?resource=acct:bob@www.example.org",
    "https://example.org/?u=https://a.example:8443&reply-to=ada@example.org",
    "https://example.org/?u=https://a.example:8443;ada@example.org",
    GOOGLE + "https://a.example:8443%2F@ada",
    GOOGLE + "https%3A%2F%2Fa.example%3A8443%2F%40ada",
]


@pytest.mark.parametrize("marked", HIDDEN)
def test_a_password_is_dropped(marked):
    before, _, after = marked.split("|")
    line = marked.replace("|", "")
    assert without_passwords(line) == before + after
    assert trapper.classify(line) == trapper.classify(before + after)


@pytest.mark.parametrize("text", KEPT)
def test_other_text_is_kept(text):
    assert without_passwords(text) == text
    if text.startswith("https://example.org/"):
        assert page_url(text) == text


@given(st.text(min_size=1), st.integers(0, 3))
def test_any_password_is_dropped_at_any_depth(password, depth):
    def wrapped(link):
        for _ in range(depth):
            link = GOOGLE + quote(link, safe="")
        return link

    link = f"https://ada:{quote(password, safe='')}@example.org/x"
    assert without_passwords(wrapped(link)) == wrapped("https://example.org/x")


@pytest.mark.parametrize("offline", [True, False])
def test_no_row_has_a_password(proxy, offline):
    lines = [marked.replace("|", "") for marked in HIDDEN]
    report = trapper.resolve_links(lines, offline=offline, proxy=proxy.base, cache="")
    assert len(report.df) == len(lines)
    assert "secret" not in report.df.to_csv()


@pytest.mark.parametrize("line", ["https://bit.ly/a", "https://www.threads.com/t/a"])
@pytest.mark.parametrize(
    "target",
    [
        GOOGLE + "https://ada:secret@example.org/",
        "http://ada:secret@[bad",
        "https://ada:secret@www.threads.com/search",
    ],
)
def test_a_redirects_password_is_not_cached(proxy, tmp_path, line, target):
    proxy.add(line, redirect(target))
    report = trapper.resolve_links([line], proxy=proxy.base, delay=0, cache=tmp_path / "cache")
    kept = b"".join(file.read_bytes() for file in tmp_path.glob("cache*"))
    assert proxy.requests
    assert b"secret" not in kept + report.df.to_csv().encode()


def test_a_page_is_fetched_with_its_own_password_only():
    assert page_url("ada:secret@example.org/x") == "https://ada:secret@example.org/x"
    assert page_url("ada:secret@example.org:8080") == "https://ada:secret@example.org:8080"
    assert host_of("ada:secret@example.org/x") == "example.org"
    assert page_url(GOOGLE + "https://ada:secret@example.org/") == GOOGLE + "https://example.org/"
