import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trapper
from tests.support.web import Page, redirect

POST = "https://rumble.com/v1abc-a.html"


@pytest.fixture
def options(proxy):
    proxy.add("https://bit.ly/a", redirect("https://t.me/Ada/1"))
    return {"proxy": proxy.base, "delay": 0, "cache": ""}


def test_frames(proxy, options):
    proxy.add(POST, Page("", 403))
    lines = ["bit.ly/a", "t.me/ada/2", "bit.ly/dead", POST, "vk.com/feed", "#top"]
    report = trapper.resolve_links([{"url": line, "stage": "mine"} for line in lines], **options)
    assert report.formatted_links == ["t.me/ada", "t.me/ada"]
    assert list(report.df["input"]) == lines
    assert report.counts_df[["result", "shares", "posts"]].values.tolist() == [["t.me/ada", 2, 2]]
    assert report.errors_df[["stage", "reason", "input_stage"]].values.tolist() == [
        ["unshorten", "dead_link", "mine"],
        ["account", "blocked", "mine"],
    ]
    assert list(report.garbage_df["bin"]) == ["shortened", "rumble", "vk", "non_url"]
    assert (report.garbage("vk"), report.garbage("gab")) == (["vk.com/feed"], [])
    with pytest.raises(trapper.UsageError, match="no garbage bin"):
        report.garbage("myspace")


def test_no_lines_give_empty_frames():
    report = trapper.resolve_links([], offline=True)
    frames = report.df, report.counts_df, report.garbage_df, report.errors_df
    assert [len(frame) for frame in frames] == [0] * 4


def test_unshorten_twice_and_in_a_running_loop(options):
    lines = ["bit.ly/a", "", "bit.ly/dead", " Example.org/A. ", "two bit.ly/a words", None]
    expected = ["https://t.me/Ada/1", *lines[1:]]

    async def notebook():
        return trapper.unshorten(lines, **options)

    assert trapper.unshorten(lines, **options) == expected
    assert asyncio.run(notebook()) == expected


def test_known_shorteners_can_be_extended(proxy, options):
    assert "bit.ly" in trapper.known_shorteners
    proxy.add("https://sho.example/a", redirect("https://news.example/"))
    trapper.known_shorteners.append("sho.example")
    try:
        assert trapper.unshorten(["https://sho.example/a"], **options) == ["https://news.example/"]
    finally:
        trapper.known_shorteners.remove("sho.example")


WORD = st.text(st.characters(categories=["L", "N"]), min_size=1)
LINE = st.builds("{}{}".format, st.sampled_from(["", "https://", "t.me/", "https://bit.ly/"]), WORD)


@given(st.lists(LINE))
def test_every_line_gets_exactly_one_row(lines):
    lines = [line for line in lines if line.isascii()]
    report = trapper.resolve_links(lines, offline=True)
    assert list(report.df["input"]) == lines
    assert len(report.formatted_links) + len(report.garbage_df) == len(lines)
    assert report.totals["unaccounted"] == 0


def test_half_an_emoji_after_a_link(options):
    assert trapper.unshorten(["bit.ly/a\ud83d"], **options) == ["https://t.me/Ada/1"]


def test_blank_items_keep_their_place():
    lines = ["https://t.me/one_name", None, "", float("nan"), "example.org"]
    statuses = trapper.resolve_links(lines, offline=True).df["status"].tolist()
    assert statuses == ["account", "not_url", "not_url", "not_url", "domain"]
