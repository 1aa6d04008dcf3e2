"""Crashes, endless scripts and signals. Processes are found through Linux's /proc."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.browser.pages import PATIENCE, archive, data, needs_chromium, results, shell
from tests.support.command import LOOPBACK, environment, wait_until
from tests.support.web import Page
from trapper import meta_from_url
from trapper.fetch.browser.chromium import find_program
from trapper.store.store import Store

pytestmark = [needs_chromium, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]


def family(pid):
    """The command lines of a process that the test started, and of its descendants."""
    found = {}
    with suppress(OSError):
        found[pid] = Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ").decode()
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(OSError):
                for child in children.read_text().split():
                    found |= family(int(child))
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def listening_ports(pids):
    held = set()
    for pid in pids:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(OSError):
                    held.add(os.readlink(descriptor))
    tables = [path for name in ("tcp", "tcp6") if (path := Path("/proc/net", name)).exists()]
    sockets = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [each[1] for each in sockets if each[3] == "0A" and f"socket:[{each[9]}]" in held]


PARTS = {
    "page": lambda command: "--type=renderer" in command,
    "browser": lambda command: "--remote-debugging-pipe" in command and "--type=" not in command,
    "driver": lambda command: "run-driver" in command,
}


@pytest.mark.parametrize("part", PARTS)
def test_a_crash_fails_only_the_page_that_causes_it(trapper, site, part):
    def crash(handler):
        wait_until(lambda: "/slow" in site.paths())
        for pid, command in family(process.pid).items():
            if PARTS[part](command):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        return data("crashed")

    site.add("/crash", crash)
    site.add("/slow", [data("never", delay=600), data("open meanwhile")])
    urls = [
        site.add("/guilty", shell("get('crash').then(show)")),
        site.add("/bystander", shell("get('slow').then(show)")),
        site.add("/next", Page(shell("show('afterwards')"), delay=4)),
    ]
    process = trapper.start("archive", *urls, *LOOPBACK, *PATIENCE, "-o", "out.jsonl")
    _, said = process.communicate(timeout=120)
    assert "Traceback" not in said, said
    guilty, bystander, following = results(trapper, trapper.read("out.jsonl"))
    assert guilty.failure == "browser_crash"
    assert (bystander.said, following.said) == ("open meanwhile", "afterwards")


def test_a_page_that_never_rests_runs_out_of_time_alone(trapper, site):
    urls = [
        site.add("/loops", shell("show('half'); for (;;);")),
        site.add("/grows", shell("show('half'); setInterval(() => said.append('more '), 50)")),
        site.add("/fine", shell("show('fine')")),
    ]
    options = ("-sTRAPPER_BROWSER_TIMEOUT=3", "-sTRAPPER_BROWSER_PAGES=2")
    loops, grows, fine = archive(trapper, urls, *LOOPBACK, *options)
    assert (loops.failure, grows.failure) == ("browser_timeout", "browser_timeout")
    assert fine.said == "fine"


@pytest.mark.parametrize(
    ("program", "number", "moment"),
    [
        ("trapper", signal.SIGINT, "starting"),
        ("trapper", signal.SIGINT, "rendering"),
        ("trapper", signal.SIGKILL, "rendering"),
        ("scrapy", signal.SIGTERM, "rendering"),
    ],
)
def test_no_port_opens_and_no_browser_is_left(trapper, site, program, number, moment):
    site.add("/data", Page(delay=600))
    url = site.add("/app", shell())
    arguments = ("archive", url, *LOOPBACK)
    if program == "scrapy":
        arguments = ("crawl", "archive", f"-ainput={url}", "-aallow_private=true")
    process = trapper.start(*arguments, program=program)
    if moment == "starting":
        wait_until(lambda: any(map(PARTS["driver"], family(process.pid).values())))
    else:
        wait_until(lambda: "/data" in site.paths())
    started = family(process.pid)
    assert listening_ports(started) == []
    process.send_signal(number)
    _, said = process.communicate(timeout=60)
    assert "Traceback" not in said, said
    assert "Error" not in said, said
    wait_until(lambda: not any(map(is_running, started)))


@pytest.mark.parametrize("caller", ["command", "library"])
@pytest.mark.parametrize("moment", ["driver", "browser", "data"])
def test_ctrl_c_in_a_terminal_is_no_failure_of_the_page(trapper, site, caller, moment):
    site.add("/data", Page(delay=600))
    url = site.add("/app", shell())
    arguments = ("-m", "trapper", "archive", url, *LOOPBACK, "-o", "out.jsonl")
    if caller == "library":
        arguments = ("-c", f"import trapper; trapper.Archive().add([{url!r}], allow_private=True)")
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=trapper.folder,
        env=environment(),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    if moment == "data":
        wait_until(lambda: "/data" in site.paths())
    else:
        wait_until(lambda: any(map(PARTS[moment], family(process.pid).values())))
    started = family(process.pid)
    os.killpg(process.pid, signal.SIGINT)
    _, said = process.communicate(timeout=60)
    assert "Error" not in said, said
    if caller == "library":
        assert said.endswith("KeyboardInterrupt\n"), said
    else:
        assert "Traceback" not in said, said
        assert [row["reason"] for row in trapper.read("out.partial.jsonl")] == ["interrupted"]
    with Store.open(str(trapper.folder / "archive")) as store:
        assert not any(state.last_check for state in store.states())
    wait_until(lambda: not any(map(is_running, started)))


@pytest.mark.parametrize(
    "complaint",
    [
        "No usable sandbox!",
        "The SUID sandbox helper binary was found, but is not configured correctly.",
        "Failed to move to new namespace: PID namespaces supported",
    ],
)
def test_the_sandbox_is_tried_first_and_its_lack_is_told(
    site, tmp_path, monkeypatch, caplog, complaint
):
    program = tmp_path / "chromium"
    program.write_text(
        "#!/bin/sh\n"
        f'case "$*" in *--no-sandbox*) exec {shlex.quote(find_program(None))} "$@";; esac\n'
        f"echo '{complaint}' >&2; exit 1\n"
    )
    program.chmod(0o755)
    monkeypatch.setattr("trapper.fetch.browser.chromium._is_root", lambda: False)
    url = site.add("/app", shell("show('fine')"))
    found = meta_from_url(url, allow_private=True, set={"TRAPPER_CHROMIUM": str(program)})
    assert found["title"]
    assert "Allow user namespaces" in caplog.text
