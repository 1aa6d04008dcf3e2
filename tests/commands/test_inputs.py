"""The tables and URLs that people give to `diff` and `collect`."""

from pathlib import Path

import pytest

from tests.support.command import Runner
from tests.support.stores import save
from trapper import Archive, UsageError
from trapper.options.pages import MetaOptions

RULES = "https://example.org/rules"


def test_a_table_with_no_header_keeps_its_cut_offs_and_collections(archive, store):
    save(store, RULES, "The limit is 90 milligrams.")
    Path("days.csv").write_text(f"{RULES},2026,1,3\n")
    (page,) = archive.diffs("days.csv").pages
    assert "Version 2 to version 3" in page.read_text("utf-8")
    Path("wanted.csv").write_text(f"{RULES},court\n")
    assert [row["collection"] for row in archive.collect("wanted.csv")] == ["court"]
    with pytest.raises(UsageError, match=r"days\.csv, line 1: .* source_urls,collection"):
        archive.collect("days.csv")


def test_diff_says_when_no_column_gives_a_cut_off(archive, tmp_path):
    Path("days.csv").write_text(f"url,year,month,day\n{RULES},2026,1,3\n")
    assert "No column is named yyyy" in Runner(tmp_path)("diff", "days.csv").stderr


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        ("https://example.org/café?q=a%26b", "https://example.org/caf%C3%A9?q=a%26b"),
        ("https://example.org/caf%C3%A9?q=a%26b", "example.org/café?q=a%26b"),
        ("http://example.org/news/", "example.org/news"),
    ],
)
def test_a_url_is_found_as_a_browser_spells_it(store, saved, typed):
    save(store, saved, "Text.")
    assert Archive().text(typed) == "Text."


def test_the_exact_spelling_wins(store):
    for url in (RULES, f"{RULES}/"):
        save(store, url, url)
    assert [Archive().text(url) for url in (RULES, f"{RULES}/")] == [RULES, f"{RULES}/"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_json_files_of_options_are_read_like_any_input(tmp_path, encoding):
    keys = tmp_path / "keys.json"
    keys.write_text('{"catégorie": {"name": ["thème"]}}', encoding)
    assert MetaOptions.parse({"meta_keys": keys}).meta_keys == {"catégorie": {"name": ["thème"]}}
