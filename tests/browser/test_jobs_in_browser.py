"""When archive, update and meta use the browser, and what they make of it."""

import os
import subprocess
import sys

import pytest

from tests.browser.pages import archive, data, needs_chromium, results, script, shell, update
from tests.support.command import LOOPBACK, environment
from tests.support.web import Page, article

ADDS_A_LINE = """<script>document.querySelector("article").insertAdjacentHTML(
"beforeend", "<p>The " + "inspector wrote: added.</p><p>Signed " + "and sealed.</p>")</script>"""
PHRASES = {"opening": "The board sets out", "closing": "Signed and sealed"}


@needs_chromium
def test_a_source_that_needed_the_browser_keeps_using_it(trapper, site):
    url = site.add("/app", Page(shell(), headers={"ETag": '"same"'}))
    site.add("/data", data("25 samples"))
    [first] = archive(trapper, [url], *LOOPBACK)
    assert (first.row["outcome"], first.said) == ("new", "25 samples")
    [rendered] = (trapper.folder / "archive").rglob("rendered.html")
    assert rendered.with_name("raw.html").read_text() == shell()
    assert update(trapper, *LOOPBACK)[0].row["outcome"] == "unchanged"

    site.add("/data", Page("No", 503))
    assert update(trapper, *LOOPBACK, "-sRETRY_TIMES=0")[0].failure == "incomplete_page"
    assert update(trapper, *LOOPBACK, "--render", "never")[0].failure == "needs_browser"

    site.add("/data", data("26 samples"))
    [edited] = update(trapper, *LOOPBACK)
    assert (edited.row["outcome"], edited.row["version"]) == ("changed", 2)
    assert edited.said == "26 samples"


@needs_chromium
def test_auto_renders_only_what_needs_it(trapper, site):
    scripted = article(extra=ADDS_A_LINE)
    rows = [
        site.add("/plain", scripted),
        {"url": site.add("/phrases", scripted), **PHRASES},
        {"url": site.add("/lost", scripted), **PHRASES, "closing": "Words that nothing adds"},
        {"url": site.add("/never", shell()), "render": "never"},
    ]
    plain, phrases, lost, never = archive(trapper, rows, *LOOPBACK)
    assert (plain.row["outcome"], plain.rendered) == ("new", "")
    assert phrases.said == "added"
    assert (lost.failure, never.failure) == ("anchors_not_found", "script_shell")


@needs_chromium
def test_turning_the_browser_on_is_not_a_change(trapper, site):
    archive(trapper, [site.add("/a", article(extra=ADDS_A_LINE))], *LOOPBACK)
    [result] = update(trapper, *LOOPBACK, "--render", "always")
    assert (result.row["outcome"], result.row["version"], result.said) == ("unchanged", 2, "added")


@needs_chromium
def test_meta_renders_shells_and_leaves_files_alone(trapper, site):
    urls = [
        site.add("/app", shell("show('x'); document.title = 'Rules on water'")),
        site.add("/notes.txt", Page("Plain notes", content_type="text/plain")),
    ]
    for mode in ("auto", "always"):
        app, notes = trapper.rows("meta", *urls, *LOOPBACK, "--render", mode)
        assert (app["title"], notes["type"]) == ("Rules on water", "txt")
        assert app["content"].startswith("The board sets out")


@needs_chromium
def test_scrapy_crawl_renders(trapper, site):
    url = site.add("/app", shell("show('crawled')"))
    arguments = (f"-ainput={url}", "-aoutput=out.jsonl", "-aallow_private=true")
    done = trapper("crawl", "archive", *arguments, program="scrapy")
    assert done.returncode == 0, done.stderr
    assert results(trapper, trapper.read("out.jsonl"))[0].said == "crawled"


@needs_chromium
def test_only_static_scripts_are_shared_between_rows(trapper, site):
    site.add("/app.js", script("", headers={"ETag": '"1"'}))
    site.add("/words.js", lambda handler: script(f"words = '{handler.headers['Referer'][-1]}'"))
    page = shell("show(words)", "<script src=app.js></script><script src=words.js></script>")
    urls = [site.add("/a", page), site.add("/b", page)]
    found = archive(trapper, urls, *LOOPBACK, "-sTRAPPER_BROWSER_PAGES=1")
    assert [result.said for result in found] == ["a", "b"]
    assert site.paths().count("/app.js") == 1


def test_without_chromium_the_row_fails_with_the_command(trapper, site, tmp_path):
    rows = [
        site.add("/app", shell()),
        site.add("/plain", article()),
        {"url": site.add("/phrases", article(extra=ADDS_A_LINE)), **PHRASES},
    ]
    bare = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    app, plain, phrases = archive(trapper, rows, *LOOPBACK, env=bare)
    assert (app.failure, plain.row["outcome"]) == ("no_browser", "new")
    assert app.row["detail"].endswith(" -m playwright install chromium")
    assert phrases.failure == "anchors_not_found"
    assert "but no Chromium was found" in phrases.row["detail"]


@pytest.mark.parametrize(
    ("name", "words"), [("missing", "is not a program"), ("broken", "libnss3.so is missing")]
)
def test_a_named_browser_that_does_not_work_is_reported(trapper, site, name, words):
    trapper.write("broken", ["#!/bin/sh", "echo libnss3.so is missing >&2", "exit 127"])
    os.chmod(trapper.folder / "broken", 0o755)
    setting = f"-sTRAPPER_CHROMIUM={trapper.folder / name}"
    [result] = archive(trapper, [site.add("/app", shell())], *LOOPBACK, setting)
    assert result.failure == "no_browser"
    assert words in result.row["detail"]


def test_nothing_of_the_browser_loads_until_it_is_needed(trapper, site):
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    done = trapper("archive", site.add("/plain", article()), *LOOPBACK, env=env)
    assert done.returncode == 0
    assert "scrapy.core" in done.stderr
    assert "playwright" not in done.stderr


@needs_chromium
def test_a_script_that_leads_to_the_home_page_makes_no_version(trapper, site):
    site.add("/", article("the whole harbour"))
    url = site.add("/policy/water", article(extra="<script>location.replace('/')</script>"))
    [result] = archive(trapper, [url], *LOOPBACK, "--render", "always")
    assert result.failure == "redirected_home"


@needs_chromium
def test_the_library_renders_again_and_inside_a_running_loop(trapper, site):
    url = site.add("/app", shell("show('x')"))
    program = f"""
import asyncio, trapper
async def as_in_a_notebook():
    return trapper.meta_from_url({url!r}, allow_private=True)
print(trapper.Archive().add([{url!r}], allow_private=True)[0]["outcome"])
print(asyncio.run(as_in_a_notebook())["content"])
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=trapper.folder,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stderr == ""
    assert done.stdout.startswith("new\nThe board sets out")
