"""What `trapper schedule` sends, refuses and shows, without a node."""

import pytest

from trapper.cluster.nodes import Job
from trapper.cluster.shards import ShardedJob
from trapper.cluster.states import exit_status, latest
from trapper.errors import UsageError
from trapper.run.result import Result

STORE = {"store": "s3://bucket/a"}
ROWS = {"input": ("in.csv",), "output": "out.csv"}


@pytest.mark.parametrize(
    ("spider", "typed", "complaint"),
    [
        ("update", STORE | {"catalog": "postgresql://u:hunter2@db/a"}, "PGPASSWORD"),
        ("update", STORE | {"catalog": "postgresql://db/a?password=hunter2"}, "PGPASSWORD"),
        ("update", STORE | {"proxy": "u:hunter2@proxy:3128"}, "https_proxy"),
        ("update", STORE | {"notify": "tgram://hunter2/1"}, "in a file"),
        ("meta", ROWS | {"input": ("https://u:hunter2@example.org/",)}, "in a file"),
        ("update", {}, "Name the store"),
        ("update", STORE | {"shard": "1/2"}, "--shards N"),
        ("update", STORE | {"delay": "soon"}, "--delay"),
        ("meta", {"input": ("in.csv",)}, "-o FILE"),
        ("meta", ROWS | {"input": ("-",)}, "standard input"),
        ("meta", ROWS | {"output": "out.doc"}, "must end in"),
        ("links", ROWS | {"counts": "counts.csv"}, "one shard each"),
    ],
)
def test_refusals(spider, typed, complaint):
    with pytest.raises(UsageError, match=complaint) as refusal:
        ShardedJob(spider, typed, 2)
    assert "hunter2" not in str(refusal.value)


def test_a_shards_fields(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed = STORE | {"catalog": "postgresql://u@db:5432/a", "output": "rows.csv", "tables": True}
    typed |= {"headers": "/only/on/the/nodes.json", "set": ("LOG_LEVEL=INFO",)}
    assert dict(ShardedJob("update", typed, 3).fields(2)) == STORE | {
        "catalog": "postgresql://u@db:5432/a",
        "output": str(tmp_path / "rows.2of3.csv"),
        "tables": "true",
        "headers": "/only/on/the/nodes.json",
        "setting": "LOG_LEVEL=INFO",
        "shard": "2/3",
    }


def test_yesterdays_success_does_not_stand_in_for_a_lost_shard():
    def job(time, part, *ending):
        return Job(f"2027010{time}-000-abcdef-{part}", "update", "node", Result(*ending))

    jobs = [job("1-060000", f"{n}of2", "done", 0) for n in (1, 2)]
    jobs.append(job("2-060000", "1of2", "done", 0))
    assert [each.result.status for each in latest(jobs)] == ["done", "lost"]
    assert exit_status(latest(jobs)) == 1
    jobs.append(job("2-070000", "2of2-again", "done, with failures", 3))
    assert exit_status(latest(jobs)) == 3
