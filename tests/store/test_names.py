import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trapper.store import layout
from trapper.store.identity import shard_of, shards_overlap, source_key, without_credentials
from trapper.store.text_file import clean_text, compose

KEYS = {
    "HTTPS://Example.ORG": "https://example.org/",
    "https://example.org:443/A?b=1&a=2#top": "https://example.org/A?b=1&a=2",
    "http://example.org:443/": "http://example.org:443/",
    "http://example.org:080?q": "http://example.org/?q",
    "http://ann:p@ss@example.org/@ann": "http://example.org/@ann",
    "https://example.org/#/inbox": "https://example.org/#/inbox",
    "https://example.org/#!ann": "https://example.org/#!ann",
    "http://[::1]:80/": "http://[::1]/",
    "http://[::80]/": "http://[::80]/",
    "not a url": "not a url",
}


@pytest.mark.parametrize("url", KEYS)
def test_source_key(url):
    assert source_key(url) == KEYS[url]


def test_credentials_go_and_the_rest_stays():
    assert without_credentials("https://a:b@Example.org:443/@c#d") == "https://Example.org:443/@c#d"
    assert without_credentials("https://example.org?to=a@b") == "https://example.org?to=a@b"
    assert without_credentials("a:b@example.org/x") == "example.org/x"
    assert without_credentials("http://a.org/?q=http://a:b@c.org") == "http://a.org/?q=http://c.org"


def test_format_1_never_moves_a_source_or_a_host():
    assert (
        layout.source_folder("https://Example.org/a") == "pages/example.org/a-b5b10dd0429e69ac7cfa"
    )
    assert [shard_of("Example.org", count) for count in (1, 2, 7, 100)] == [1, 1, 5, 63]


@given(st.text(), st.text())
def test_any_url_has_a_folder_that_is_safe_everywhere(host, path):
    folder = layout.source_folder(f"https://{host}/{path}")
    assert layout.is_source_folder(folder) and layout.is_inside(folder)
    assert len(folder) <= 130
    assert not any(part.endswith(".") for part in folder.split("/"))


@pytest.mark.parametrize("host", ["con", "NUL.example", "com1.example.org", "..", "aux."])
def test_hosts_that_windows_reserves(host):
    assert re.match(r"pages/_", layout.source_folder(f"https://{host}/"))


def test_urls_that_differ_in_case_have_folders_that_differ_in_more():
    one, other = (layout.source_folder(f"https://example.org/{path}") for path in "aA")
    assert one.lower() != other.lower()


@given(st.integers(1, 6), st.integers(1, 6), st.data())
def test_shards_overlap_exactly_when_they_share_a_host(n, m, data):
    i, j = data.draw(st.integers(1, n)), data.draw(st.integers(1, m))
    hosts = [f"host{number}.example" for number in range(400)]
    shared = any(shard_of(host, n) == i and shard_of(host, m) == j for host in hosts)
    assert shards_overlap((i, n), (j, m)) == shared


PIECES = st.sampled_from(["\n", "\n\n", "=" * 40, "Links:", "Images:", "word", "\r", " "])
IMITATION = st.lists(PIECES).map("".join)


@given(IMITATION, *[st.lists(IMITATION, max_size=2)] * 3)
def test_clean_text_undoes_compose(text, links, images, media):
    assert clean_text(compose(text, links, images, media)) == text


def test_text_file_shape():
    assert compose("", [], [], []) == ""
    assert compose("Text", ["https://a/"], [], ["https://v/"]) == (
        f"Text\n\n{'=' * 40}\nLinks:\nhttps://a/\n\nEmbedded media:\nhttps://v/\n"
    )
