from ipaddress import ip_address

import aiohttp
import pytest

from tests.support.web import article, redirect
from trapper import RowFailure, meta_from_url
from trapper.fetch.guard import check_host_name, guarded_socket, is_public

NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
224.0.0.1 240.0.0.1 255.255.255.255 198.18.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ff0e::1
::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
)
def test_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "host", ["localhost", "a.localhost", "2130706433", "127.1", "0x7f.1", "0177.0.0.1", "::1"]
)
def test_names_that_spell_a_private_address(host):
    with pytest.raises(RowFailure, match="--allow-private"):
        check_host_name(host)


def test_the_socket_itself_is_refused():
    with pytest.raises(RowFailure, match="--allow-private"):
        guarded_socket((2, 1, 6, "", ("127.0.0.1", 80)))


def test_loopback_is_refused_by_default(trapper, site):
    (row,) = trapper.rows("meta", site.add("/a", article()))
    assert row["reason"] == "private_address"
    assert "--allow-private" in row["detail"]
    assert not site.requests


def test_a_name_that_resolves_to_loopback_is_refused_at_connect_time(site, monkeypatch):
    resolve = aiohttp.AsyncResolver.resolve
    monkeypatch.setattr(
        aiohttp.AsyncResolver, "resolve", lambda self, _, *rest: resolve(self, site.host, *rest)
    )
    url = site.add("/a", article()).replace(site.host, "inside.example")
    with pytest.raises(RowFailure) as refusal:
        meta_from_url(url)
    assert refusal.value.reason == "private_address"
    assert not site.requests
    assert meta_from_url(url, allow_private=True)["title"]


def test_behind_a_proxy_a_hop_to_a_literal_address_is_refused(trapper, proxy, site):
    url = proxy.add("https://news.example/a", redirect(site.add("/inside", article())))
    (row,) = trapper.rows("meta", url, "--proxy", proxy.base)
    assert row["reason"] == "private_address"
    assert [seen.url for seen in proxy.requests] == [url]
    assert not site.requests


def test_a_name_with_several_private_addresses_is_refused_as_such(site, new_site, monkeypatch):
    resolve, other = aiohttp.AsyncResolver.resolve, new_site()

    async def to_both(self, _, *rest):
        return await resolve(self, site.host, *rest) + await resolve(self, other.host, *rest)

    monkeypatch.setattr(aiohttp.AsyncResolver, "resolve", to_both)
    with pytest.raises(RowFailure) as refusal:
        meta_from_url(site.add("/a", article()).replace(site.host, "inside.example"))
    assert refusal.value.reason == "private_address"
    assert not site.requests
