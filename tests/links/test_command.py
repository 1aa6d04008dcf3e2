import csv
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from tests.support.command import LOOPBACK, wait_until
from tests.support.web import Page, redirect
from trapper.links.cache import Cache

WATCH = "https://www.youtube.com/watch?v=abcdefghijk"
OEMBED = "https://www.youtube.com/oembed"
ADA = Page('{"author_url": "https://www.youtube.com/@Ada"}')
SHARES = [
    "chat,link",
    "north,https://x.com/Ada/status/1",
    "north,https://twitter.com/ada/status/1?s=20",
    "south,see x.com/ada/status/2 and https://www.news.example/a?utm_source=x",
    "south,https://news.example/a",
    "south,https://odysee.com/@Ada:1",
    "south,https://odysee.com/@ada:12/film:3",
    "south,https://odysee.com/@ada:f",
    f"south,{WATCH}",
    "south,https://bit.ly/a",
    "south,https://vk.com/feed",
    "south,ada@example.org",
    "south,photos/photo_1.jpg",
]


def table(trapper, name):
    with open(trapper.folder / name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def words(text):
    return " ".join(text.split())


def test_from_short_link_to_post_to_account_asking_once(trapper, proxy):
    proxy.pages.update({
        "https://bit.ly/a": redirect("https://t.co/b"),
        "https://t.co/b": redirect("https://youtu.be/abcdefghijk"),
        OEMBED: ADA,
    })  # fmt: skip
    lines = ["https://bit.ly/a", "(bit.ly/a)", "https://t.co/b", WATCH + "&t=1", "bit.ly/dead"]
    command = "links", trapper.write("in.txt", lines), "--proxy", proxy.base, "--delay", 0
    rows = trapper.rows(*command)
    assert [row["input"] for row in rows] == lines
    assert [row["result"] for row in rows] == ["youtube.com/@ada"] * 4 + [""]
    assert rows[0]["hops"] == [lines[0], "https://t.co/b", "https://youtu.be/abcdefghijk", WATCH]
    assert len(proxy.requests) == 4

    again = trapper(*command, "-o", "again.jsonl")
    assert (again.returncode, trapper.read("again.jsonl"), len(proxy.requests)) == (0, rows, 4)
    assert "Short links: 4 found, 3 expanded" in words(again.stderr)
    with sqlite3.connect(trapper.folder / "links-cache.sqlite") as cache:
        assert all(date.endswith("Z") for (date,) in cache.execute("SELECT asked_at FROM answers"))


def test_a_passing_failure_is_asked_for_again(trapper, site):
    url = site.add("/a", [Page("", 403), redirect("https://news.example/")])
    command = "links", url, "--shortener", site.host, *LOOPBACK
    assert trapper(*command).returncode == 3
    assert trapper.rows(*command)[0]["result"] == "news.example"


def test_a_killed_run_resumes(trapper, site):
    site.add(
        "*",
        lambda handler: Page(
            status=301, headers={"Location": f"https://n{handler.path[1:]}.example/"}, delay=0.02
        ),
    )
    name = trapper.write("in.txt", [f"{site.base}/{n}" for n in range(200)])
    command = "links", name, "--shortener", site.host, *LOOPBACK
    with trapper.start(*command, "-o", "rows.jsonl") as first:
        wait_until(lambda: len(site.requests) >= 60)
        first.kill()
    assert not (trapper.folder / "rows.jsonl").exists()
    assert [row["result"] for row in trapper.rows(*command)] == [
        f"n{n}.example" for n in range(200)
    ]
    assert len(site.requests) <= 200 + 16


def test_a_host_that_keeps_blocking_is_left_alone(trapper, proxy):
    proxy.add("*", Page("No", 403))
    name = trapper.write("in.txt", [f"https://rumble.com/v{n}abc-a.html" for n in range(60)])
    done = trapper("links", name, "--proxy", proxy.base, "--delay", 0, "-o", "rows.jsonl")
    assert done.returncode == 3
    assert "Stopped: rumble.com refused 10 links in a row" in done.stderr
    assert [row["reason"] for row in trapper.read("rows.jsonl")] == ["blocked"] * 60
    assert len(proxy.requests) < 45  # of 120


def test_unshorten_alone_and_clean_alone(trapper, proxy):
    proxy.pages.update({"https://bit.ly/a": redirect("https://x.com/Ada/status/1"), OEMBED: ADA})
    command = "links", "https://bit.ly/a", WATCH, "--proxy", proxy.base, "--cache", ""
    trapper(*command, "-u", "-o", "long.txt")
    assert (trapper.folder / "long.txt").read_text().split() == [
        "https://x.com/Ada/status/1",
        WATCH,
    ]
    assert [row["status"] for row in trapper.rows(*command, "-c")] == ["needs_fetch", "account"]
    assert len(proxy.requests) == 2
    assert not list(trapper.folder.glob("*.sqlite"))


def test_summary_counts_and_report(trapper):
    name = trapper.write("in.csv", SHARES)
    done = trapper("links", name, "--offline", "--counts", "counts.csv", "--report", "report.html")
    assert words(done.stderr).startswith(
        "Lines: 13 Links cleaned: 8 (72.7% of 11 valid URLs)"
        " Social links discarded: 2 (25.0% of 8 social links) Non-URLs: 2"
        " Short links: 1 found, 0 expanded Need the network: 2 Errors: 0 Unaccounted for: 0"
        " Garbage bins: youtube_watch 1 shortened 1 vk 1 mail 1 non_url 1"
    )
    assert "odysee.com/@ada: 12, f" in done.stderr
    assert table(trapper, "counts.csv")[1:] == [
        [
            "odysee.com/@ada",
            "account",
            "odysee",
            "3",
            "1",
            "",
            "several channels have this name: 12, f",
        ],
        ["x.com/ada", "account", "x", "3", "2", "", ""],
        ["news.example", "domain", "", "2", "1", "", ""],
    ]
    assert "x.com/ada" in (trapper.folder / "report.html").read_text(encoding="utf-8")


def test_the_spider_gives_what_the_offline_command_gives(trapper):
    name = trapper.write("in.csv", SHARES)
    command = trapper(
        "links", name, "--offline", "-o", "a.csv", "--counts", "ea.csv", "--by", "Chat"
    )
    arguments = (f"input={name}", "offline=true", "output=b.csv", "counts=eb.csv", "by=chat")
    spider = trapper("crawl", "links", *(w for a in arguments for w in ("-a", a)), program="scrapy")
    assert command.stderr in spider.stderr
    assert table(trapper, "a.csv") == table(trapper, "b.csv")
    edges = table(trapper, "ea.csv")
    assert edges == table(trapper, "eb.csv")
    assert [edge[:3] for edge in edges] == [
        ["Source", "Target", "Weight"],
        ["south", "odysee.com/@ada", "3"],
        ["south", "news.example", "2"],
        ["north", "x.com/ada", "2"],
        ["south", "x.com/ada", "1"],
    ]


def test_a_telegram_export(trapper):
    entities = [{"type": "text_link", "text": "here", "href": "https://t.me/Harbour/1"}]
    message = {
        "id": 7,
        "type": "message",
        "date": "2024-01-02T03:04:05",
        "text": entities,
        "text_entities": entities,
    }
    export = {"name": "North", "type": "public_channel", "id": 1, "messages": [message]}
    (trapper.folder / "result.json").write_text(json.dumps(export))
    [row] = trapper.rows("links", "result.json", "--offline")
    assert (row["result"], row["chat"]) == ("t.me/harbour", "North")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--offline", "--counts", "in.csv"], "overwrite an input"),
        (["--cache", "in.csv"], "overwrite an input"),
        (["--cache", "notes.txt"], "cannot be used as the cache"),
        (["--offline", "-o", "a.csv", "--counts", "a.csv"], "different files"),
        (["--offline", "--by", "chat"], "give both"),
        (["--offline", "--by", "town", "--counts", "a.csv"], "the input has chat"),
    ],
)
def test_bad_usage_harms_nothing(trapper, arguments, message):
    trapper.write("in.csv", SHARES[:2])
    trapper.write("notes.txt", ["my notes"])
    done = trapper("links", "in.csv", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    files = {path.name: path.read_text().split("\n")[0] for path in trapper.folder.iterdir()}
    assert files == {"in.csv": "chat,link", "notes.txt": "my notes"}


def test_the_report_does_not_replace_a_page_of_an_export(trapper):
    (trapper.folder / "export").mkdir()
    page = trapper.write("export/messages.html", ["<div class=history></div>"])
    done = trapper("links", "export", "--offline", "--report", page)
    assert (done.returncode, "overwrite an input" in done.stderr) == (2, True)


def test_a_damaged_answer_is_asked_for_again(trapper, site):
    url = site.add("/a", redirect("https://news.example/"))
    command = "links", url, "--shortener", site.host, *LOOPBACK
    trapper(*command)
    with closing(sqlite3.connect(trapper.folder / "links-cache.sqlite")) as cache, cache:
        cache.execute("UPDATE answers SET answer = '{x'")
    assert (trapper.rows(*command)[0]["result"], len(site.requests)) == ("news.example", 2)


def test_another_programs_database_is_left_alone(trapper):
    path = trapper.folder / "study.sqlite"
    with closing(sqlite3.connect(path)) as study:
        study.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    done = trapper("links", "x.com/ada", "--cache", path)
    assert (done.returncode, path.read_bytes()) == (2, before)


def test_runs_that_start_together_share_a_new_cache(tmp_path):
    together = Barrier(4)

    def start(path):
        together.wait()
        Cache(path).close()

    with ThreadPoolExecutor(4) as pool:
        for number in range(50):
            list(pool.map(start, [str(tmp_path / f"{number}.sqlite")] * 4))
            assert (tmp_path / f"{number}.sqlite").read_bytes()[18] == 2  # SQLite's mark for WAL


def test_a_users_pipelines_add_to_ours(trapper, site):
    url = site.add("/a", redirect("https://news.example/"))
    trapper.write("mine.py", ["class Pass:", "    def process_item(self, item): return item"])
    command = "links", url, "--shortener", site.host, *LOOPBACK
    [row] = trapper.rows(*command, "-s", 'ITEM_PIPELINES={"mine.Pass": 500}')
    assert row["result"] == "news.example"


def test_no_password_is_written(trapper):
    done = trapper("links", "https://ada:secret@news.example/a", "--offline")
    assert "news.example" in done.stdout
    assert "secret" not in done.stdout


def test_a_stopped_run_accounts_for_every_line(trapper, site):
    site.pages.update({"/a": redirect("https://news.example/"), "/b": Page(delay=60)})
    name = trapper.write("in.txt", [f"{site.base}/a", f"{site.base}/b", "#top"])
    command = "links", name, "--shortener", site.host, "--concurrency", 1, *LOOPBACK
    with trapper.start(*command, "-o", "rows.jsonl") as run:
        wait_until(lambda: len(site.requests) == 2)
        run.terminate()
        assert "Unaccounted for: 0" in words(run.communicate()[1])
    rows = trapper.read("rows.partial.jsonl")
    assert (run.returncode, rows[1]["reason"], len(rows)) == (1, "interrupted", 3)


def test_feeds_and_shards_have_every_row(trapper, site):
    site.add("*", redirect("https://t.me/ada"))
    lines = [f"{site.base}/a", f"{site.base}/a", "x.com/ada", "news.example", "#top"]
    name = trapper.write("in.txt", lines)
    arguments = (f"input={name}", f"shortener={site.host}", "allow_private=true")
    spelled = [word for argument in arguments for word in ("-a", argument)]
    trapper("crawl", "links", *spelled, "-O", "feed.jsonl", program="scrapy")
    rows = trapper.rows("links", name, "--shortener", site.host, *LOOPBACK)
    assert sorted(trapper.read("feed.jsonl"), key=str) == sorted(rows, key=str)
    shards = [trapper.rows("links", name, "--offline", "--shard", f"{n}/2") for n in (1, 2)]
    assert sorted(row["row"] for shard in shards for row in shard) == [1, 2, 3, 4, 5]
