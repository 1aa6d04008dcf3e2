"""Which checks are news, and how a digest reads."""

from collections import Counter
from itertools import count

import pytest

from trapper.alerts.digest import Alert, Digest
from trapper.alerts.watch import Watch
from trapper.store.records import Check

ANSWERS = {
    "ok": ("unchanged", "", ""),
    "changed": ("changed", "", ""),
    "gone": ("gone", "not_found", "the server answered 404 Not Found"),
    "500": ("failed", "server_error", "the server answered 500 Internal Server Error"),
    "502": ("failed", "server_error", "the server answered 502 Bad Gateway"),
    "robots": ("failed", "robots", "robots.txt answered 502, which disallows all"),
    "dns": ("failed", "dns_error", "the name could not be looked up"),
    "proxy": ("failed", "proxy_error", "the proxy could not be reached"),
    "private": ("failed", "private_address", "not a public address"),
}


class Runs:
    """Each word of a run is the answer of one host; "-" is a host outside the run."""

    def __init__(self):
        self.watch, self.failures, self.clock = Watch(), Counter(), count()

    def __call__(self, answers, whole=True):
        checks = []
        for host, answer in enumerate(answers.split()):
            if answer != "-":
                at = f"2027-01-02T06:17:00.{next(self.clock):06}Z"
                check = Check(f"https://h{host}.example/", at, *ANSWERS[answer])
                check.failures_before = self.failures[host]
                self.failures[host] = 0 if check.good else self.failures[host] + 1
                checks.append(check)
        news = self.watch.read(checks, whole=whole)
        network = ["back" if "is back" in line else "down" for line in news.network]
        return " ".join([*network, *(f"{n} {kind}" for kind, n in news.counts().items())])


STORIES = {
    "a failing page": [("ok 500", "1 failing"), ("ok dns", ""), ("ok ok", "1 recovered")],
    "failing, then gone": [("500", "1 failing"), ("gone", "1 gone"), ("500", ""), ("gone", "")],
    "a lone page is no network": [("dns", "1 failing"), ("dns", ""), ("ok", "1 recovered")],
    "a dead network": [("dns dns private", "down 1 failing"), ("dns dns -", ""), ("ok ok", "back")],
    "a dead proxy": [("proxy", "down"), ("proxy", ""), ("changed", "back 1 changed")],
    "a proxy with nothing behind it": [("502 502", "down"), ("ok ok", "back")],
    "the same, obeying robots.txt": [("robots robots", "down"), ("ok ok", "back")],
    "what happened meanwhile is told": [
        ("ok ok ok 500 500", "2 failing"),
        ("dns dns dns dns dns", "down"),
        ("ok gone dns 500 ok", "back 1 gone 1 failing 1 recovered"),
        ("ok gone dns 500 ok", ""),
    ],
    "shards lose it together": [
        ("dns dns - -", "down"),
        ("- - dns dns", ""),
        ("- - ok ok", "back"),
        ("ok ok - -", ""),
    ],
    "one node loses it": [
        ("dns dns - -", "down"),
        ("- - ok ok", ""),
        ("dns dns - -", ""),
        ("- - dns dns", "down"),
    ],
    "a run of dead sites only": [("ok dns dns", "2 failing"), ("- dns dns", "")],
    "it goes and returns in mid-run": [
        ("ok " * 12 + "dns " * 12, "down"),
        ("dns " * 24, ""),
        ("dns " * 12 + "ok " * 12, "back"),
        ("ok " * 24, ""),
    ],
    "many sites that really died": [
        ("ok " * 12 + "dns " * 12, "down"),
        ("ok " * 12 + "dns " * 12, "back 12 failing"),
    ],
}


@pytest.mark.parametrize("story", STORIES)
def test_what_is_news(story):
    run = Runs()
    assert [(answers, run(answers)) for answers, _ in STORIES[story]] == STORIES[story]


def test_a_killed_run_leaves_silent_hosts_to_the_next():
    run = Runs()
    assert run("dns dns", whole=False) == ""
    assert run("ok dns ok") == "1 failing"


def test_ten_thousand_changes_stay_readable_and_hide_no_small_site():
    digest, merged = Digest(), Digest()
    for url in [*(f"https://big.example/{n}" for n in range(9999)), "https://small.example/"]:
        digest.add("changed", Alert(url), "2027-01-02T06:17:00Z")
    merged.extend(digest)
    text = merged.text("archive")
    assert text.startswith("trapper: 10,000 changed in archive\n")
    assert len(text.splitlines()) < 60
    assert "https://small.example/" in text
    assert "and 9,950 more: 9,950 on big.example" in text
    assert "trapper diff --since 2027-01-02" in text


def test_a_page_cannot_forge_lines_or_ring_a_channel():
    digest = Digest()
    title = "Hi\n\nGone (1)\x1b[2J @everyone <!channel>" + "x" * 10_000
    digest.add("changed", Alert("https://example.org/", lines=[title]), "2027-01-02")
    text = digest.text("archive")
    assert not any(part in text for part in ("\nGone", "\x1b", "@everyone", "<!channel"))
    assert len(text) < 600
