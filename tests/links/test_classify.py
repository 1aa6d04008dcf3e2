import csv
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tldextract import TLDExtract

from trapper.errors import UsageError
from trapper.links import hosts, platforms
from trapper.links.classify import Classifier, classify

HERE = Path(__file__).parent
with open(HERE / "cases.csv", encoding="utf-8", newline="") as file:
    CASES = list(csv.DictReader(file))
SHAPES = [
    line.split("  ")
    for line in (HERE / "shapes.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("# ")
]
STATUSES = {"account", "domain", "no_account", "needs_fetch", "email", "not_url"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["input"])
def test_case(case):
    link = classify(case["input"])
    assert link[:3] == (case["status"], case["platform"], case["result"])


@pytest.mark.parametrize(("line", "expected"), SHAPES)
def test_shape(line, expected):
    link = classify(line)
    found = f"{link.status} {link.result or link.platform}".removeprefix("account ")
    assert found.strip() == expected


def test_every_platform_module_is_listed_and_has_examples():
    modules = {module.name for module in pkgutil.iter_modules(platforms.__path__)}
    assert modules == {module.__name__.rpartition(".")[2] for module in platforms.MODULES}
    lines = [case["input"] for case in CASES] + [line for line, _ in SHAPES]
    shown = {link.platform for link in map(classify, lines) if link.status == "account"}
    assert shown == set(platforms.PLATFORMS)


WORDS = re.findall(
    r"\S+",
    """
    @ @Ada ada Ada_1 a.b. 12 123456 -12 c user channel UCabcdefghijklmnopqrstuv s p i status
    watch video
    embed $ r u u_ada groups pages profile.php in pub media id id12 wall-1_2 +AbC joinchat profile
    ada.example.org users blog view posts %40 %2F %ff %00 é ² Ada-123456 ?
    ?v= ?u= ?id=1 ?url=t.me/ada # !
""",
)
HOSTS = [host for platform in platforms.PLATFORMS.values() for host in platform.hosts]
LINKS = st.builds(
    lambda sub, host, words: f"https://{sub}{host}/{'/'.join(words)}",
    st.sampled_from(["", "", "www.", "m.", "ada.", "tv."]),
    st.sampled_from(HOSTS),
    st.lists(st.sampled_from(WORDS), max_size=4),
)


@given(st.lists(LINKS, min_size=20, max_size=20))
def test_a_canonical_account_classifies_to_itself(lines):
    for link in map(classify, lines):
        if link.status == "account":
            assert classify(link.result)[:3] == link[:3]


@given(st.text() | st.builds("{}{}{}".format, st.text(max_size=3), LINKS, st.text(max_size=9)))
def test_any_text_gets_one_consistent_answer(line):
    link = classify(line)
    assert link.status in STATUSES
    assert bool(link.result) == (link.status in ("account", "domain"))


@given(LINKS, st.sampled_from([" {} ", "({})", "<{}>,", "«{}»", '"{}";', "\u200b{}\u200e"]))
def test_what_prose_puts_round_a_link_changes_nothing(line, frame):
    assert classify(frame.format(line + "/"))[:3] == classify(line + "/")[:3]


def test_wrappers_are_recorded_as_hops():
    outer = "https://www.google.com/url?q=https://youtu.be/abcdefghijk"
    watch = "https://www.youtube.com/watch?v=abcdefghijk"
    link = classify(outer)
    assert (link.hops, link.final_url) == ((outer, "https://youtu.be/abcdefghijk", watch), watch)


def test_limits():
    assert classify("https://example.org/" + "a" * 40_000).reason == "too_long"
    assert classify("https://href.li/?" * 1000 + "https://example.org").result == "href.li"
    assert classify("https://example.org/" + ")" * 30_000).final_url == "https://example.org/"


@pytest.mark.parametrize("name", ["sayin%27", "Wake-Up!!", "news.", "ships%F0%9F%9A%A2", "a%2541"])
def test_an_odysee_name_that_ends_in_a_mark_classifies_to_itself(name):
    account = classify(f"https://odysee.com/@{name}:9/film:6").result
    assert classify(account).result == account


def test_an_empty_cell_is_no_link():
    assert classify(None).status == classify(float("nan")).status == "not_url"


def test_credentials_are_dropped():
    assert classify("https://ada:secret@example.org/a").final_url == "https://example.org/a"


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("https://tinyurl.com/abc", "needs_fetch"),
        ("https://budurl.com/abc", "needs_fetch"),  # listed in mixed case
        ("https://chl.li/abc", "needs_fetch"),  # listed with a comma
        ("https://gofund.me/abc", "needs_fetch"),  # not listed
        ("https://go.vic.gov.au/3abc", "needs_fetch"),
        ("https://www.hulu.com/series/abc", "domain"),  # listed, but a site
        ("https://grabify.link/abc", "domain"),  # listed, but logs addresses
    ],
)
def test_the_public_shortener_list_is_corrected(url, status):
    assert Classifier().classify(url).status == status


def test_own_shorteners_and_junk():
    classifier = Classifier(shorteners=["https://Sho.rt/"], junk=[r"^https://ads\."])
    assert classifier.classify("http://www.sho.rt/a").status == "needs_fetch"
    assert classifier.classify("https://ADS.example.org").reason == "junk"
    with pytest.raises(UsageError, match="no regular expression"):
        Classifier(junk=["("])
    with pytest.raises(UsageError, match="host name"):
        Classifier(shorteners=["two words"])


@pytest.mark.parametrize(
    "host",
    ["news.bbc.co.uk", "a.b.example.com", "a.blogspot.com", "a.b.kawasaki.jp", "a.city.kawasaki.jp",
     "a.xn--e1afmkfd.xn--p1ai", "a.b.xn--55qx5d.cn", "a.b.co.za", "a.b.com.np"],
)  # fmt: skip
def test_registrable_domains_agree_with_tldextract(host):
    extract = TLDExtract(suffix_list_urls=(), cache_dir=None)
    assert hosts.registrable_domain(host) == extract(host).top_domain_under_public_suffix
    assert hosts.has_public_suffix(host)


def test_offline_work_loads_no_heavy_library(tmp_path):
    script = """
import sys, trapper
from trapper.cli import trapper as command
trapper.classify("t.me/harbour")
trapper.resolve_links(["bit.ly/a"], offline=True).formatted_links
command(["links", "https://bit.ly/a", "--offline", "-o", "out.csv"], standalone_mode=False)
print({"scrapy", "requests", "pandas", "selectolax", "aiohttp"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.strip() == "set()", done.stderr
