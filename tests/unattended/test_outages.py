"""PostgreSQL or S3 stops in mid-run."""

import threading

import pytest

from tests.support.command import LOOPBACK, wait_until
from tests.support.services import postgres, remote, s3  # noqa: F401
from tests.support.web import article
from trapper.store.store import Store


@pytest.mark.parametrize(("service", "name"), [("postgres", "PostgreSQL"), ("s3", "S3")])
def test_the_job_ends_clearly_and_the_next_completes_it(
    service,
    name,
    remote,  # noqa: F811
    trapper,
    new_site,
    request,
):
    server, stopped = request.getfixturevalue(service), threading.Event()
    quick, late = new_site(), new_site()
    quick.add("*", lambda handler: article(handler.path))
    late.add("*", lambda handler: stopped.wait(300) and article(handler.path))
    urls = [f"{site.base}/{n}" for site in (quick, late) for n in range(20)]
    store = ("--store", remote.location, "--catalog", remote.catalog)
    job = ("archive", trapper.write("in.txt", urls), *store, *LOOPBACK, "--render", "never")
    process = trapper.start(*job, "--quiet")
    try:
        wait_until(lambda: quick.requests)
        with Store.open(*remote) as opened:
            wait_until(lambda: any(opened.states()))
        server.stop()
        stopped.set()
        errors = process.communicate(timeout=180)[1]
    finally:
        process.kill()
        server.start()
    (line,) = errors.splitlines()
    assert (process.returncode, line.startswith(f"trapper: Cannot use the {name}")) == (1, True)
    assert remote.catalog.split(":")[2].partition("@")[0] not in line
    assert {row["outcome"] for row in trapper.rows(*job)} == {"new", "unchanged"}
    saved = [(row["url"], row["version"]) for row in trapper.rows("export", "--all", *store)]
    assert sorted(saved) == [(url, 1) for url in sorted(urls)]
    assert trapper("verify", *store).returncode == 0
