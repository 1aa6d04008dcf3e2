"""The real commands under cron's conditions, and real apprise."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import LOOPBACK, wait_until
from tests.support.scrapyd import ROOT
from tests.support.services import free_ports
from tests.support.web import Page, article
from trapper.alerts.notifier import Notifier
from trapper.errors import UsageError

QUIET = (*LOOPBACK, "--render", "never", "--quiet", "-s", "RETRY_TIMES=0")
SECRET = "s3cr3t-t0ken"
CRON_LINES = [
    line.split(None, 5)[5]
    for line in (ROOT / "examples/crontab").read_text().splitlines()
    if line[:1].isdigit()
]


def said(done):
    assert done.returncode in (0, 3), done.stderr
    return done.stdout + done.stderr


def hook(server, path="/hook"):
    server.add(f"{path}/{SECRET}", "ok")
    return f"json://{server.base.removeprefix('http://')}{path}/{SECRET}"


def messages(server, path="/hook"):
    return [json.loads(r.body)["message"] for r in server.requests if r.path.startswith(path)]


@pytest.mark.parametrize("line", CRON_LINES)
def test_the_documented_crontab_lines(line, trapper, proxy, site):
    assert line in (ROOT / "docs/unattended.md").read_text()
    url = proxy.add("http://example.org/rules", article("Wasser für Київ"))
    trapper("archive", url, "--proxy", proxy.base)
    trapper.write("notify.txt", [hook(site)])
    command = line.replace("/opt/trapper/bin", str(Path(sys.executable).parent))
    command = command.replace("/srv/trapper", str(trapper.folder))

    def cron():
        bare = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "http_proxy": proxy.base}
        bare["no_proxy"] = site.host
        done = subprocess.run(
            ["/bin/sh", "-c", command], cwd="/", env=bare, input=b"", capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return (done.stdout + done.stderr).decode()

    assert cron() == ""
    proxy.add(url, article("Wasser für Київ", limit="40"))
    mail = cron()
    assert all(part in mail for part in ("1 changed", url, "Wasser für Київ", "[-25-]{+40+}"))
    assert messages(site) == [mail.strip()] * ("--notify" in line)
    assert cron() == ""


def test_a_dead_proxy_is_one_alert_and_hides_nothing(trapper, proxy):
    urls = [proxy.add(f"http://h{n}.example/", article(f"berth {n}")) for n in range(4)]
    alive, dead = ("--proxy", proxy.base), ("--proxy", f"127.0.0.1:{free_ports(1)[0]}")
    assert said(trapper("archive", *urls, *QUIET, *alive)) == ""
    (line,) = said(trapper("update", *QUIET, *dead)).splitlines()
    assert "proxy is down" in line
    assert {row["outcome"] for row in trapper.rows("update", *QUIET, *dead)} == {"failed"}
    assert said(trapper("update", *QUIET, *dead)) == ""
    proxy.add(urls[0], Page(status=404))
    proxy.add(urls[1], Page(status=500))
    text = said(trapper("update", *QUIET, *alive))
    assert text.count("network is back") == 1
    assert "trapper: 1 gone, 1 failing in" in text
    assert [url in text for url in urls] == [True, True, False, False]
    proxy.add(urls[1], article("berth 1"))
    assert "trapper: 1 recovered in" in said(trapper("update", *QUIET, *alive))


def test_new_phrases_are_no_alert(trapper, site):
    url = site.add("/a", article())
    trapper("archive", url, *QUIET)
    row = {"url": url, "opening": "Operators must keep", "closing": "taking the sample"}
    assert said(trapper("archive", trapper.write("in.jsonl", [json.dumps(row)]), *QUIET)) == ""
    assert [row["version"] for row in trapper.rows("export", "--current")] == [2]


def test_each_service_gets_an_alert_once_though_one_was_down(trapper, site, new_site):
    url, chat = site.add("/a", article()), new_site()
    trapper.write("notify.txt", [hook(chat, "/steady"), hook(chat, "/flaky")])
    update = ("update", *QUIET, "--notify", "notify.txt")
    trapper("archive", url, *QUIET)
    chat.add(f"/flaky/{SECRET}", Page(SECRET, status=500))
    site.add("/a", article(limit="40"))
    text = said(trapper(*update, "-s", "LOG_LEVEL=DEBUG"))
    assert "could not be sent to entry 2" in text
    assert SECRET not in text
    assert said(trapper(*update)) == ""
    hook(chat, "/flaky")
    for _ in range(2):
        assert said(trapper(*update, "--shard", "1/2")) == ""
    (message,) = messages(chat, "/steady")
    assert url in message
    assert messages(chat, "/flaky") == [message] * 3  # two refusals, then the delivery
    files = [path for path in (trapper.folder / "archive").rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in path.read_bytes() for path in files)


def test_a_killed_runs_alerts_go_out_once_under_other_shards(trapper, site, new_site):
    chat = new_site()
    urls = [site.add("/edited", article()), site.add("/slow", article("fuel"))]
    trapper.write("notify.txt", [hook(chat)])
    update = ("update", *QUIET, "--notify", "notify.txt")
    trapper("archive", *urls, *QUIET)
    site.add("/edited", article(limit="40"))
    site.add("/slow", Page(delay=600))
    first = trapper.start(*update)
    try:
        wait_until(lambda: any(trapper.folder.glob("archive/runs/*-update/checks-*")))
        overlapping = trapper(*update)
        assert (overlapping.returncode, first.poll()) == (1, None)
        assert "already writing" in overlapping.stderr
    finally:
        first.kill()
        first.communicate()
    site.add("/slow", article("fuel"))
    shards = [trapper.start(*update, "--shard", f"{n}/3") for n in (1, 2, 3)]
    assert "".join(shard.communicate()[1] for shard in shards).count(urls[0]) == 1
    assert [urls[0] in message for message in messages(chat)] == [True]


def test_a_run_that_cannot_finish_says_so_to_the_services(trapper, site):
    trapper.write("notify.txt", [hook(site)])
    assert trapper("update", "--notify", "notify.txt").returncode == 2
    (message,) = messages(site)
    assert "could not finish: There is no store" in message


def test_a_bad_notify_file_stops_the_run_before_it_starts(trapper, site):
    done = trapper("archive", site.add("/a", article()), *QUIET, "--notify", "missing.txt")
    assert (done.returncode, site.requests) == (2, [])
    assert not (trapper.folder / "archive").exists()


@pytest.mark.parametrize(
    "content", ["", SECRET, f"nosuch://{SECRET}", f"json://127.0.0.1/\nnosuch://{SECRET}"]
)
def test_entries_that_apprise_cannot_use_are_refused_unquoted(content, tmp_path, caplog):
    (tmp_path / "notify.txt").write_text(content)
    with pytest.raises(UsageError, match="apprise can") as refusal:
        Notifier(str(tmp_path / "notify.txt"))
    assert SECRET not in str(refusal.value) + caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notify_file_is_read_as_windows_saves_it(tmp_path, site, encoding):
    (tmp_path / "notify.txt").write_bytes(f"# Café\r\n{hook(site)}\r\n".encode(encoding))
    Notifier(str(tmp_path / "notify.txt")).send_to_all("title", "text")
    assert messages(site) == ["text"]


def test_a_yaml_config_works(tmp_path, site):
    (tmp_path / "notify.yml").write_text(f"urls:\n  - {hook(site)}\n")
    Notifier(str(tmp_path / "notify.yml")).send_to_all("title", "a <b> & c")
    assert messages(site) == ["a <b> & c"]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(UsageError, match="`alerts` extra"):
        Notifier("notify.txt")
