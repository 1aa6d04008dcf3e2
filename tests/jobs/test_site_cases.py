"""Small made-up sites, each with one kind of fault. A round is the whole site during one run."""

import base64
import json
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest

from tests.support.command import LOOPBACK, Runner
from tests.support.web import Page, Site, redirect

with open(Path(__file__).with_name("site_cases.jsonl"), encoding="utf-8") as lines:
    CASES = {case["id"]: case for case in map(json.loads, lines)}

pytestmark = pytest.mark.xdist_group("site_cases")


def names(job):
    return [name for name, case in CASES.items() if case["job"] == job]


class Stage:
    """Every case of one job, each on a host of its own."""

    def __init__(self, job, folder):
        self.trapper = Runner(folder)
        self.round = 0
        self.sites = {name: Site() for name in names(job)}
        self.urls = {name: site.base + CASES[name]["url"] for name, site in self.sites.items()}
        for name, site in self.sites.items():
            site.add("*", lambda handler, case=CASES[name]: self.answer(case, handler))
        rows = [{"url": url, **CASES[name].get("row", {})} for name, url in self.urls.items()]
        self.trapper.write("in.jsonl", map(json.dumps, rows))

    def answer(self, case, handler):
        def fill(text):
            return text.replace("{base}", handler.server.site.base)

        rounds = case["rounds"]
        pages = {unquote(k): v for k, v in rounds[min(self.round, len(rounds) - 1)].items()}
        path = unquote(handler.path)
        page = pages.get(path) or pages.get(path.partition("?")[0], {"status": 404})
        cookie = page.get("needs_cookie")
        if cookie and cookie not in handler.headers.get("Cookie", ""):
            return redirect(handler.path, **{"Set-Cookie": f"{cookie}; Path=/"})
        body = fill(page.get("body", "")).encode(page.get("encoding", "utf-8"))
        body = base64.b64decode(page.get("body_b64", "")) or body
        headers = {name: fill(value) for name, value in page.get("headers", {}).items()}
        return Page(body, page.get("status", 200), headers, content_type="")

    def run(self, *arguments):
        rows = self.trapper.rows(*arguments, *LOOPBACK)
        by_url = {row.get("input") or row["url"]: row for row in rows}
        return {name: by_url[url] for name, url in self.urls.items()}

    def stop(self):
        for site in self.sites.values():
            site.stop()


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    stage = Stage("archive", tmp_path_factory.mktemp("archive"))
    runs = [stage.run("archive", "in.jsonl", "--render", "never")]
    for number in range(1, max(len(CASES[name]["rounds"]) for name in stage.sites)):
        stage.round = number
        runs.append(stage.run("update", "--render", "never"))
    stage.stop()
    return stage, runs, stage.trapper.rows("export", "--all")


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    stage = Stage("links", tmp_path_factory.mktemp("links"))
    yield stage.run("links", "in.jsonl", "--follow-all")
    stage.stop()


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    stage = Stage("meta", tmp_path_factory.mktemp("meta"))
    yield stage, stage.run("meta", "in.jsonl")
    stage.stop()


@pytest.mark.parametrize("name", names("archive"))
def test_archive(name, archived):
    stage, runs, exported = archived
    expected, store = CASES[name]["expect"], stage.trapper.folder / "archive"
    assert [run[name]["outcome"] for run in runs][: len(expected["outcomes"])] == expected[
        "outcomes"
    ]
    versions = [row for row in exported if row["url"] == stage.urls[name]]
    assert len(versions) == expected["versions"]
    (current,) = [row for row in versions if row["current"]]
    text = " ".join((store / current["filename_text"]).read_text(encoding="utf-8").split())
    assert [phrase for phrase in expected.get("text_has", []) if phrase not in text] == []
    assert [phrase for phrase in expected.get("text_lacks", []) if phrase in text] == []
    if "images" in expected:
        saved = {(store / image["filename"]).read_bytes() for image in current["images"]}
        assert len(saved) == expected["images"]


@pytest.mark.parametrize("name", names("links"))
def test_links(name, followed):
    row, expected = followed[name], CASES[name]["expect"]
    if expected.get("failed"):
        assert row["status"] == "failed"
        assert row["reason"]
    else:
        assert row["status"] == "domain"
        assert quote(urlsplit(row["final_url"]).path, safe="/%()") == expected["final_path"]


@pytest.mark.parametrize("name", names("meta"))
def test_meta(name, described):
    stage, rows = described
    for field, value in CASES[name]["expect"]["fields"].items():
        assert rows[name][field] == value.replace("{base}", stage.sites[name].base)
