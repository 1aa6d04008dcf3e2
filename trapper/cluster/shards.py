"""One command line as the Scrapyd jobs of its shards."""

import json
import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any, NamedTuple, Self

from trapper.errors import UsageError
from trapper.options.common import JobOptions
from trapper.options.links import LinksOptions
from trapper.options.pages import ArchiveOptions, MetaOptions, UpdateOptions
from trapper.store.identity import digest
from trapper.tables.writer import known_suffix

JOBS: dict[str, type[JobOptions]] = {
    "links": LinksOptions,
    "meta": MetaOptions,
    "archive": ArchiveOptions,
    "update": UpdateOptions,
}
_READ_ON_THE_NODE = ("headers", "meta_keys")
_PATHS = ("output", "store", "cache", "counts", "report", "notify", *_READ_ON_THE_NODE)
_PASSWORD = re.compile(r"^(\w[\w+]*://)?[^/@:]*:(?!//)[^@]*@")
_USER_INFO = re.compile(r"^\w+://[^/?#]*@")
_SECRETS = {
    "catalog": "Set PGPASSWORD for Scrapyd on each node, or use its ~/.pgpass.",
    "proxy": "Set https_proxy and http_proxy for Scrapyd on each node.",
    "notify": "Put the URLs in a file on the nodes.",
    "input": "Put the URL in a file on the nodes.",
}
_JOB_ID = re.compile(r"(\d{8}-\d{6}-\d{3})-([0-9a-f]{6})-(\d{1,4})of(\d{1,4})(-again)?")


class JobId(NamedTuple):
    """Scrapyd keeps nothing of a job but its id, so the id says whose shard it is."""

    time: str
    command: str  # a hash
    shard: int
    shards: int
    again: bool

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if match := _JOB_ID.fullmatch(text):
            return cls(match[1], match[2], int(match[3]), int(match[4]), bool(match[5]))
        return None

    def __str__(self) -> str:
        return f"{self.time}-{self.command}-{self.shard}of{self.shards}{'-again' * self.again}"


class ShardedJob:
    def __init__(self, spider: str, typed: Mapping[str, Any], shards: int) -> None:
        """Raises UsageError for what every shard would refuse, or what must not be sent."""
        _check(spider, typed, shards)
        self.spider, self.shards = spider, shards
        self._arguments = dict(typed)
        for name in typed.keys() & _PATHS:
            self._arguments[name] = _on_the_node(typed[name])
        if "input" in typed:
            self._arguments["input"] = [
                os.path.abspath(each) if os.path.exists(each) else each for each in typed["input"]
            ]
        self.output: str = self._arguments.get("output", "")
        if not self.output:
            self._arguments["quiet"] = True  # or every row would land in Scrapyd's own log
        self._command = digest(json.dumps([spider, shards, self._arguments], sort_keys=True))[:6]
        self._time = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3]

    def job_id(self, shard: int, *, again: bool) -> str:
        return str(JobId(self._time, self._command, shard, self.shards, again))

    def output_of(self, shard: int) -> str:
        path = PurePath(self.output)
        # A bare list of results has no row numbers to merge by.
        suffix = ".csv" if path.suffix.lower() == ".txt" else path.suffix
        return str(path.with_name(f"{path.stem}.{shard}of{self.shards}{suffix}"))

    def fields(self, shard: int) -> list[tuple[str, str]]:
        """For schedule.json."""
        arguments = self._arguments | {"shard": f"{shard}/{self.shards}"}
        if self.output:
            arguments["output"] = self.output_of(shard)
        settings = [("setting", each) for each in arguments.pop("set", ())]
        return settings + [
            (name, value if isinstance(value, str) else json.dumps(value))
            for name, value in arguments.items()
        ]


def _check(spider: str, typed: Mapping[str, Any], shards: int) -> None:
    for name, advice in _SECRETS.items():
        values = typed.get(name, ()) if name == "input" else [typed.get(name, "")]
        if any(_holds_secret(name, value) for value in values):
            label = "INPUT" if name == "input" else f"--{name}"
            raise UsageError(f"{label} holds a secret, and Scrapyd logs arguments. {advice}")
    options = JOBS[spider].parse({k: v for k, v in typed.items() if k not in _READ_ON_THE_NODE})
    if options.shard:
        raise UsageError("schedule sets --shard itself: use --shards N, and --only I for one.")
    if "-" in typed.get("input", ()):
        raise UsageError("The nodes cannot read standard input: name a file that they all have.")
    if spider in ("archive", "update"):
        if "store" not in typed:
            raise UsageError(f"Name the store that the nodes share: {spider} --store s3://…")
    elif not options.output:
        raise UsageError(f"The rows of {spider} need a file on the nodes: add -o FILE.")
    if options.output:
        known_suffix(PurePath(options.output).name, text_ok=spider == "links")
    if shards > 1 and typed.keys() & {"counts", "report"}:
        raise UsageError("--counts and --report would cover one shard each; they need --shards 1.")


def _holds_secret(name: str, value: str) -> bool:
    if name == "input":
        return bool(_USER_INFO.match(value))
    if name == "notify":
        return "://" in value
    return bool(_PASSWORD.match(value)) or "password=" in value


def _on_the_node(path: str) -> str:
    """A job runs in Scrapyd's folder, where a relative path would mean another file."""
    return path if not path or "://" in path or path.startswith("~") else os.path.abspath(path)
