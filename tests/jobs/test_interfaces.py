"""The command, `scrapy crawl` and the library do the same work and say how it ended."""

import asyncio
import csv
import gc
import io
import json
import logging
import os
import pty
import signal
import subprocess
import sys

import pytest

from tests.support.command import LOOPBACK, environment
from tests.support.pdfs import prose_pdf
from tests.support.web import Page, article
from trapper import RowFailure, UsageError, extract_page, meta_from_html, meta_from_url

ON_LOOPBACK = ("-a", "allow_private=true", "-a", "delay=0")


def test_rows_keep_their_order_and_the_users_columns(trapper, site):
    slow = site.add("/slow", Page(article("air"), delay=0.5))
    quick = site.add("/quick", article("soil"))
    lines = ["Title;URL;Who", f"mine;{slow};Ann", f";{quick};Bo", "x;;Cy", f"y;{slow};Di"]
    done = trapper("meta", trapper.write("in.csv", lines), *LOOPBACK)
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [(r["Who"], r["input_Title"], r["title"], r["reason"]) for r in rows] == [
        ("Ann", "mine", "Rules on air", ""),
        ("Bo", "", "Rules on soil", ""),
        ("Cy", "x", "", "no_url"),
        ("Di", "y", "Rules on air", ""),
    ]
    assert len(site.requests) == 2
    assert done.returncode == 3
    assert done.stderr.startswith("4 rows: 3 ok, 1 failed\n  1 no_url")


def test_meta_reads_named_files_but_never_a_path_in_a_cell(trapper):
    trapper.write("saved.html", [article(head='<meta name="desk" content="Harbour">')])
    (trapper.folder / "saved.pdf").write_bytes(
        prose_pdf(["Text."], info={"Title": "Fees for 2027"})
    )
    trapper.write("keys.json", ['{"desk": {"name": ["desk"]}}'])
    inputs = ("saved.html", "saved.pdf", trapper.write("in.csv", ["url", "./saved.html"]))
    rows = trapper.rows("meta", *inputs, "--meta-keys", "keys.json")
    assert [(row["title"], row["desk"], row["reason"]) for row in rows] == [
        ("Rules on water", "Harbour", ""),
        ("Fees for 2027", "", ""),
        ("", "", "bad_url"),
    ]


def test_quiet_drops_the_summary_but_not_the_rows(trapper, site):
    done = trapper("meta", site.add("/a", article()), *LOOPBACK, "--quiet")
    assert "Rules on water" in done.stdout
    assert not done.stderr


def test_meta_does_not_describe_a_wall(trapper, site):
    wall = "<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>"
    (row,) = trapper.rows("meta", site.add("/a", wall), *LOOPBACK)
    assert (row["status"], row["reason"], row["title"]) == ("failed", "blocked", "")


def test_meta_shards_merge_in_input_order(trapper, new_site):
    urls = [new_site().add("/a", article()) for _ in range(6)] + ["not a link"]
    trapper.write("in.txt", urls)
    for n in (1, 2):
        trapper("meta", "in.txt", *LOOPBACK, "--shard", f"{n}/2", "-o", f"{n}.jsonl")
    assert trapper.rows("merge", "2.jsonl", "1.jsonl") == trapper.rows("meta", "in.txt", *LOOPBACK)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("update",), "archive"),
        (("archive", "missing.csv"), "no such file"),
        (("archive", "in.csv", "-o", "in.csv"), "overwrite"),
        (("archive", "in.csv", "--headers", "h.json", "-o", "h.json"), "overwrite"),
        (("archive", "bare.csv"), "Add a first row"),
        (("archive", "in.csv", "--delay", "soon"), "--delay"),
        (("archive", "in.csv", "--shard", "3/2"), "--shard"),
        (("archive", "in.csv", "--proxy", "socks5://x"), "--proxy"),
        (("archive", "in.csv", "--headers", "in.csv"), "not valid JSON"),
        (("archive", "in.csv", "-s", "RETRY_TIMES=many"), "bad value"),
        (("archive", "in.csv", "-s", "TRAPPER_WORKERS=many"), "bad value"),
        (("archive", "in.csv", "-s", "LOG_LEVEL=loud"), "bad value"),
        (("archive", "in.csv", "-s", 'ITEM_PIPELINES={"no.Such": 1}'), "no.Such"),
        (("archive", "in.csv", "--proxy", "http://ada:pass/word@x:1"), "percent-encode"),
    ],
)
def test_bad_usage_exits_2_and_makes_no_store(trapper, site, arguments, words):
    trapper.write("in.csv", ["url", site.base])
    trapper.write("h.json", ["{}"])
    trapper.write("bare.csv", [f"{site.base}/{n},Operators must,,the sample." for n in (1, 2)])
    done = trapper(*arguments)
    assert done.returncode == 2
    assert words in done.stderr
    assert not (trapper.folder / "archive").exists()


def test_scrapy_crawl_does_the_same_work(trapper, site):
    def crawl(*arguments):
        return trapper("crawl", *arguments, *ON_LOOPBACK, program="scrapy")

    urls = [site.add("/a", article()), site.base + "/a#again"]
    done = crawl("archive", "-a", f"input={json.dumps(urls)}", "-a", "output=out.jsonl")
    assert done.returncode == 0
    assert [row["outcome"] for row in trapper.read("out.jsonl")] == ["new", "new"]
    site.add("/a", article(limit="75"))
    assert crawl("update", "-O", "feed.jsonl").returncode == 0
    assert [(r["outcome"], r["version"]) for r in trapper.read("feed.jsonl")] == [("changed", 2)]
    trapper.write("in.txt", [*urls[:1] * 2, "not a link"])
    assert crawl("meta", "-a", "input=in.txt", "-O", "feed.jsonl").returncode == 1
    assert sorted(row["status"] for row in trapper.read("feed.jsonl")) == ["failed", "ok", "ok"]
    done = crawl("update", "-a", "stor=x")
    assert done.returncode == 1
    assert "no option 'stor'" in done.stderr


def test_a_pipeline_that_raises_fails_its_row_only(trapper, site):
    code = [
        "from itemadapter import ItemAdapter",
        "class Fussy:",
        " def process_item(self, item):",
        "  assert 'air' not in ItemAdapter(item)['url']",
        "  return item",
    ]
    trapper.write("mine.py", code)
    urls = [site.add(f"/{name}", article(name)) for name in ("air", "soil")]
    settings = ("-s", 'ITEM_PIPELINES={"mine.Fussy": 500}', "-s", "LOG_LEVEL=CRITICAL")
    rows = trapper.rows("archive", *urls, *LOOPBACK, *settings)
    assert [(r["outcome"], r["reason"]) for r in rows] == [
        ("failed", "pipeline_error"),
        ("new", ""),
    ]


def test_a_terminal_gets_a_progress_bar(trapper, site):
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "trapper", "meta", site.add("/a", article()), *LOOPBACK],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=environment(TERM="xterm"),
        check=True,
    )
    assert "0/1" in os.read(ours, 2**16).decode()


def test_library_calls_work_twice_in_a_running_loop_and_leave_no_trace(site, capfd):
    def surroundings():
        root = logging.getLogger()
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        return root.level, root.handlers[:], handlers, gc.get_threshold(), gc.get_freeze_count()

    async def notebook():
        before = surroundings()
        found = [meta_from_url(url, headers={"X-Key": "1"}, allow_private=True) for _ in range(2)]
        assert surroundings() == before
        return found

    url = site.add("/a", article())
    assert asyncio.run(notebook()) == [meta_from_html(article(), url)] * 2
    assert site.requests[0].headers["X-Key"] == "1"
    assert capfd.readouterr() == ("", "")


def test_library_errors(site, proxy):
    with pytest.raises(RowFailure, match="404"):
        meta_from_url("https://news.example/a", proxy={"https": proxy.base})
    with pytest.raises(UsageError, match="delay"):
        meta_from_url(site.base, delay=-1)


def test_extract_page():
    html = article(extra='<p>See <a href="/fees">the fees</a>.</p>')
    passage = extract_page(html, "https://news.example/a", opening="See the", closing="fees.")
    assert (passage.text, passage.links) == ("See the fees.", ["https://news.example/fees"])


def test_importing_trapper_and_asking_for_help_load_nothing_heavy():
    code = (
        "import sys, trapper, trapper.cli.archive; print({'scrapy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_meta_does_not_describe_a_large_wall_that_has_the_sites_description(trapper, site):
    page = (
        '<html><head><title>{0} | Harbour</title><meta name="description" content="Harbour news">'
        f"<style>{'p {{}} ' * 9000}</style></head><body><main><h1>{{0}}</h1></main></body></html>"
    )
    headlines = {"Page not found": "soft_404", "Access denied": "blocked", "Tide tables": ""}
    urls = [site.add(f"/{n}", page.format(headline)) for n, headline in enumerate(headlines)]
    assert [row["reason"] for row in trapper.rows("meta", *urls, *LOOPBACK)] == [
        *headlines.values()
    ]


@pytest.mark.parametrize("above", ["", "<p>By Ada Quay, Jr.</p><p>3 May 2024, 4:10 p.m.</p>"])
def test_content_without_a_description_starts_at_the_first_paragraph(above):
    from trapper import meta_from_html

    html = article("water?").replace("</h1>", "</h1>" + above)
    assert meta_from_html(html)["content"].startswith("The board sets out below")


def test_a_pipelines_error_does_not_log_credentials(trapper, site):
    trapper.write("mine.py", ["class Drops:", "    def process_item(self, item):", "        1 / 0"])
    url = site.add("/a", article()).replace("//", "//ada:hunter2@")
    process = trapper.start("meta", url, *LOOPBACK, '-sITEM_PIPELINES={"mine.Drops": 1}')
    _, errors = process.communicate(timeout=60)
    assert "ZeroDivisionError" in errors
    assert "hunter2" not in errors


def test_a_shells_plea_for_javascript_is_not_its_content(trapper, site):
    plea = "<noscript>You need to enable JavaScript to run this app.</noscript>"
    url = site.add("/a", f'<title>App</title><body>{plea}<div id="root"></div><script>a()</script>')
    [row] = trapper.rows("meta", url, *LOOPBACK, "--render", "never")
    assert (row["title"], row["content"]) == ("App", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_meta_reads_a_file_whose_name_is_not_utf_8(trapper):
    (trapper.folder / "pages").mkdir()
    for name in (os.fsdecode(b"caf\xe9.html"), "plain.html"):
        trapper.write(f"pages/{name}", [article()])
    assert [row["title"] for row in trapper.rows("meta", "pages")] == ["Rules on water"] * 2


@pytest.mark.parametrize("job", ["meta", "archive"])
def test_half_an_emoji_in_a_url_fails_that_row_alone(trapper, site, job):
    url = site.add("/a", article())
    rows = [{"url": f"{url}\ud83d"}, {"url": url, "collection": "cut \ud83d"}]
    table = trapper.write("in.jsonl", map(json.dumps, rows))
    assert [row["reason"] for row in trapper.rows(job, table, *LOOPBACK)] == ["bad_url", ""]
