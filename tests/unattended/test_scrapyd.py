"""The egg on real Scrapyd nodes, alone and sharing S3 and PostgreSQL."""

import json
import re
import subprocess
import sys
import time

import pytest

from tests.browser.pages import data, needs_chromium, shell
from tests.support.command import LOOPBACK, environment, wait_until
from tests.support.scrapyd import LOGIN, Scrapyd, bare_python, clean_checkout
from tests.support.services import free_ports, postgres, remote, s3  # noqa: F401
from tests.support.web import Page, article
from trapper.store.identity import shard_of
from trapper.store.store import Store

pytestmark = pytest.mark.xdist_group("scrapyd")
OPTIONS = (*LOOPBACK, "--render", "never")
COMPARED = ("url", "version", "current", "text_hash", "raw_hash", "filename_text")


@pytest.fixture(scope="module")
def started():
    nodes = []
    yield nodes
    for node in nodes:
        node.kill()


@pytest.fixture
def nodes(started, s3, postgres, tmp_path_factory, monkeypatch):  # noqa: F811
    """Two nodes, with the secrets in their environment."""
    if len(started) < 2:
        python = bare_python(tmp_path_factory.mktemp("environment"))
        checkout = clean_checkout(tmp_path_factory.mktemp("checkout"))
        variables = s3.environment | {"PGPASSWORD": postgres.password}
        for _ in range(2):
            started.append(Scrapyd(python, tmp_path_factory.mktemp("node"), variables))
            started[-1].start()
            started[-1].deploy(checkout)
    for node in started:
        node.start()
    for name, value in (LOGIN | {"PGPASSWORD": postgres.password}).items():
        monkeypatch.setenv(name, value)
    return started


@pytest.fixture
def shared_store(remote, postgres):  # noqa: F811
    catalog = remote.catalog.replace(f":{postgres.password}", "")
    return "--store", remote.location, "--catalog", catalog


def on(nodes):
    return ["schedule", *(word for node in nodes for word in ("--node", node.url))]


def patiently(trapper, *arguments):
    """For thousands of pages, without the runner's time limit."""
    command = [sys.executable, "-m", "trapper", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=trapper.folder, env=environment(), capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def exported(trapper, *store):
    rows = trapper.rows("export", "--all", *store)
    return [[row[name] for name in COMPARED] for row in rows]


def test_all_four_spiders_run_from_the_egg(nodes, trapper, site):
    node, folder = nodes[0], trapper.folder
    assert subprocess.run([node.python, "-c", "import trapper"], cwd=node.folder).returncode == 1
    url = site.add("/a", article())
    common = {"allow_private": "true", "delay": 0}
    store = {"store": folder / "archive", **common}
    links = node.schedule(
        "links",
        input=json.dumps(["https://x.com/Ada/status/1", "https://bit.ly/a"]),
        offline="true",
        output=folder / "links.jsonl",
        report=folder / "links.html",
    )
    meta = node.schedule("meta", input=url, output=folder / "meta.jsonl", **common)
    archive = node.schedule("archive", input=url, **store)
    assert node.result("links", links)["counts"] == {"account": 1, "needs_fetch": 1}
    assert "x.com/ada" in (folder / "links.html").read_text()
    assert node.result("meta", meta)["status"] == "done"
    assert trapper.read("meta.jsonl")[0]["title"] == "Rules on water"
    assert node.result("archive", archive)["counts"] == {"new": 1}
    site.add("/a", article(limit="40"))
    update = node.schedule("update", quiet="true", **store)
    assert node.result("update", update)["counts"] == {"changed": 1}
    assert "[-25-]{+40+}" in node.log()
    runs = json.loads(trapper("status", "--json").stdout)["runs"]
    assert [(run["scrapyd_job"], run["status"]) for run in runs] == [
        (update, "done"),
        (archive, "done"),
    ]
    shown = trapper("status", "--node", node.url)
    assert shown.returncode == 0, shown.stderr
    assert re.search(rf"meta +done: 1 .*{meta}", shown.stdout)
    jobs = json.loads(trapper("status", "--node", node.url, "--json").stdout)["jobs"]
    counts = {job["id"]: job["result"]["counts"] for job in jobs}
    assert counts[links] == {"account": 1, "needs_fetch": 1}
    assert trapper("status", "--node", node.url, "--store", "archive").returncode == 2


@needs_chromium
def test_the_browser_runs_from_the_egg(nodes, trapper, site):
    site.add("/data", data("25 samples"))
    url, store = site.add("/app", shell()), trapper.folder / "archive"
    job = nodes[0].schedule("archive", input=url, store=store, allow_private="true", delay=0)
    assert nodes[0].result("archive", job)["counts"] == {"new": 1}
    [rendered] = store.rglob("rendered.html")
    assert "The inspector wrote: 25 samples" in rendered.read_text()


def test_a_job_that_fails_early_leaves_its_status(nodes, trapper):
    node, store = nodes[0], trapper.folder / "archive"
    for spider, arguments, complaint in (
        ("archive", {"input": trapper.folder / "missing.csv"}, "missing.csv"),
        ("update", {"delay": "soon"}, "--delay"),
    ):
        job = node.schedule(spider, store=store, **arguments)
        assert node.result(spider, job)["exit_status"] == 2
        run = json.loads(trapper("status", "--json").stdout)["runs"][0]
        assert (run["scrapyd_job"], run["status"]) == (job, "stopped")
        assert complaint in run["message"]
    assert trapper("verify").returncode == 0
    done = trapper(*on([node]), "--wait", "meta", trapper.folder / "absent.csv", "-o", "m.csv")
    assert done.returncode == 1
    assert re.search(r"meta 1/1 +stopped.*\n.*absent\.csv", trapper(*on([node])).stdout)


def test_the_shards_of_links_merge_in_input_order(nodes, trapper):
    trapper.write("in.txt", [f"https://h{n % 7}.example.org/{n}" for n in range(30)])
    done = trapper(*on(nodes), "links", "in.txt", "-o", "out.jsonl", "--shards", 3, "--wait")
    assert done.returncode == 0, done.stdout + done.stderr
    assert trapper(*done.stderr.partition("trapper ")[2].split()).returncode == 0
    assert trapper.read("out.jsonl") == trapper.rows("links", "in.txt", "--offline")


def test_a_dead_node_or_a_wrong_password_schedules_nothing(nodes, trapper):
    def known():
        return sum(
            nodes[0].call("daemonstatus.json")[s] for s in ("pending", "running", "finished")
        )

    before, job = known(), ("update", "--store", "archive")
    done = trapper(*on(nodes[:1]), "--node", f"127.0.0.1:{free_ports(1)[0]}", *job)
    assert (done.returncode, "did not answer" in done.stderr) == (1, True)
    done = trapper(*on(nodes[:1]), *job, env={"SCRAPYD_PASSWORD": "wrong"})
    assert (done.returncode, "SCRAPYD_PASSWORD" in done.stderr) == (1, True)
    assert known() == before


@pytest.mark.parametrize("ending", ["stopped", "cut short", "lost"])
def test_waiting_ends_when_the_job_does_not_finish(ending, nodes, trapper, site):
    node, url = nodes[1], site.add("/a", Page(delay=600))
    waiting = trapper.start(*on([node]), "--wait", "meta", url, "-o", "out.csv", *LOOPBACK)
    try:
        wait_until(lambda: site.requests)
        (job,) = node.call("listjobs.json")["running"]
        if ending == "lost":
            node.kill()
            node.start()
        else:
            signal = "INT" if ending == "stopped" else "KILL"
            node.call("cancel.json", project="trapper", job=job["id"], signal=signal)
        assert "--shards 1 --only 1" in waiting.communicate(timeout=120)[1]
    finally:
        waiting.kill()
    assert waiting.returncode == 1
    if ending != "lost":
        assert re.search(rf"meta 1/1 +{ending}.*{job['id']}", trapper(*on([node])).stdout)


def test_two_nodes_one_killed_equal_a_local_run(nodes, trapper, new_site, shared_store):
    pages = 2000
    sites = [new_site() for _ in range(50)]
    urls = [sites[n % 50].add(f"/{n}", article(f"berth {n}")) for n in range(pages)]
    second = [site for site in sites if shard_of(site.host, 2) == 2]
    held = second[0].pages
    second[0].pages = {"*": Page(delay=900)}  # so that the kill is sure to come in mid-run
    job = ("archive", trapper.write("in.txt", urls), *shared_store, *OPTIONS)

    def is_under_way():
        time.sleep(0.2)
        if not any(site.requests for site in second):
            return False
        with Store.open(shared_store[1], shared_store[3]) as store:
            return any(store.state(site.base + next(iter(site.pages))) for site in second[1:])

    assert trapper(*on(nodes), *job).returncode == 0
    wait_until(is_under_way, 300)
    nodes[1].kill()
    second[0].pages = held
    seen = trapper(*on(nodes))
    assert re.search(r"archive 2/2 +lost", seen.stdout)
    assert "same archive job with: --shards 2 --only 2" in seen.stderr
    patiently(trapper, *on(nodes[:1]), "--shards", 2, "--only", 2, "--wait", *job)
    wait_until(lambda: not nodes[0].call("daemonstatus.json")["running"], 600)
    runs = json.loads(trapper("status", "--json", *shared_store).stdout)["runs"]
    assert sorted((run["shard"], run["status"]) for run in runs) == [
        ("1/2", "done"),
        ("2/2", "cut short"),
        ("2/2", "done"),
    ]
    assert runs[0]["counts"].keys() == {"new", "unchanged"}
    patiently(trapper, "archive", "in.txt", *OPTIONS, "--quiet")
    local = exported(trapper)
    assert len(local) == pages
    assert exported(trapper, *shared_store) == local
    patiently(trapper, "verify", *shared_store)
    secrets = [nodes[0].environment[name] for name in ("PGPASSWORD", "AWS_SECRET_ACCESS_KEY")]
    assert not any(secret in node.log() for node in nodes for secret in secrets)


def test_another_n_or_a_shard_twice_duplicates_nothing(nodes, trapper, new_site, shared_store):
    urls = [new_site().add("/a", article(f"berth {n}")) for n in range(12)]
    job = ("--wait", "archive", trapper.write("in.txt", urls), *shared_store, *OPTIONS)
    patiently(trapper, *on(nodes), *job)
    first = exported(trapper, *shared_store)
    assert sorted((url, version) for url, version, *_ in first) == [(u, 1) for u in sorted(urls)]
    patiently(trapper, *on(nodes), "--shards", 3, *job)
    patiently(trapper, *on(nodes), "--shards", 3, "--only", 2, *job)
    assert exported(trapper, *shared_store) == first
