"""PostgreSQL and S3 as they are set up and behave elsewhere."""

import os
import time

import psycopg
import pytest

from tests.store.answers import A
from tests.support.stores import save, version_entry
from tests.support.web import Handler, Page
from trapper.store.s3 import S3Files
from trapper.store.store import Store


def test_the_servers_own_time_limits_end_no_run(remote):
    limits = ("idle_session_timeout", "statement_timeout", "idle_in_transaction_session_timeout")
    options = "%20".join(f"-c{name}%3D500" for name in limits)
    with (
        Store.open(remote.location, f"{remote.catalog}?options={options}", create=True) as store,
        store.writer("update") as writer,
    ):
        with store.catalog.database.transaction():
            store.catalog.database.rows("SELECT pg_sleep(0.8)")
        writer.commit([version_entry(A, "Text.")])
        assert store.state(A).version == 1


def test_an_open_store_outlasts_its_idle_connections(tmp_path, postgres):
    with Store.open(tmp_path, postgres.url, create=True) as store:
        save(store, A, "One.")
        with psycopg.connect(postgres.url) as other:
            other.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE application_name = 'trapper'"
            )
        save(store, A, "Two.")
        assert store.state(A).version == 2


def test_postgresql_seeks_a_phrase_before_it_unpacks_the_terms(tmp_path, postgres):
    with Store.open(tmp_path, postgres.url, create=True) as store:
        database = store.catalog.database
        condition, parameters = database.matching([["of", "the"]])
        database.rows("SELECT set_config('enable_bitmapscan', 'off', false)")
        plan = str(database.rows(f"EXPLAIN SELECT 1 FROM versions WHERE {condition}", parameters))
        assert plan.index("strpos") < plan.index("terms @>")


def test_a_listing_goes_past_the_first_thousand(remote):
    files = S3Files(remote.location.removeprefix("s3://") + "/my archive é")
    names = [f"{n:04}" for n in range(1010)]
    files.put({f"a/{name}/f": b"" for name in names})
    assert files.children("a") == [f"{name}/" for name in names]
    assert list(files.walk("a")) == [f"a/{name}/f" for name in names]
    files.close()


@pytest.fixture
def mock_s3(site, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ENDPOINT_URL", site.base)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    monkeypatch.setattr(Handler, "do_PUT", Handler.do_GET, raising=False)
    return site


def test_a_slow_upload_is_not_taken_for_a_silent_server(mock_s3, monkeypatch):
    monkeypatch.setattr("trapper.store.s3.LONGEST_SILENCE", 0.2)
    monkeypatch.setattr(Handler, "do_PUT", lambda self: time.sleep(0.6) or self.do_GET())
    mock_s3.add("*", Page(headers={"ETag": '"1"'}))
    S3Files("bucket").put({"large": b"x" * 2**20})
    assert [len(seen.body) for seen in mock_s3.requests] == [2**20]


def test_s3_may_ask_six_times_to_slow_down(mock_s3):
    slow_down = Page("<Error><Code>SlowDown</Code></Error>", 503)
    mock_s3.add("*", [*[slow_down] * 6, Page(headers={"ETag": '"1"'})])
    S3Files("bucket").put({"a": b"x"})
    assert len(mock_s3.requests) == 7
