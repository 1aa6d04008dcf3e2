"""Scrapyd's JSON API, through trapper's own way to the network."""

import asyncio
import os
from base64 import b64encode
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

import orjson

from trapper.api.crawl import crawl
from trapper.errors import RowFailure, TrapperError, UsageError
from trapper.fetch.fetcher import Fetcher
from trapper.fetch.reply import Reply
from trapper.fetch.visit import Visit
from trapper.options.common import JobOptions
from trapper.run.caller import Caller
from trapper.run.result import SUFFIX, Result
from trapper.run.spool import Plan
from trapper.spiders.base import JobSpider
from trapper.store import codec, runs
from trapper.store.identity import without_credentials
from trapper.urls import page_url

PENDING = "pending"
ACTIVE = (PENDING, runs.RUNNING)


class NodeError(TrapperError):
    """A node did not answer, or refused."""


@dataclass(slots=True)
class Job:
    id: str
    spider: str
    node: str
    result: Result
    started: str = ""  # by the node's clock


class Node:
    def __init__(self, address: str, project: str, fetcher: Fetcher) -> None:
        address = address if "://" in address else f"http://{address}"
        self.name = without_credentials(address).rstrip("/")
        try:
            self._url = page_url(address).rstrip("/")
        except RowFailure as failure:
            raise UsageError(f"--node {self.name}: {failure}") from None
        self._project, self._fetcher = project, fetcher
        self._results: dict[str, Result] = {}  # of jobs that have ended
        self._headers: dict[str, str] = {}
        if user := os.environ.get("SCRAPYD_USERNAME"):
            pair = os.fsencode(f"{user}:{os.environ.get('SCRAPYD_PASSWORD', '')}")
            self._headers["Authorization"] = f"Basic {b64encode(pair).decode()}"

    async def require(self, spider: str) -> None:
        if spider not in (await self._call("listspiders.json")).get("spiders", ()):
            raise NodeError(f"{self.name} has no spider {spider} in project {self._project}")

    async def schedule(self, spider: str, job_id: str, fields: Sequence[tuple[str, str]]) -> Job:
        await self._call("schedule.json", [("spider", spider), ("jobid", job_id), *fields])
        return Job(job_id, spider, self.name, Result(PENDING))

    async def jobs(self, wanted: Callable[[str], bool]) -> list[Job]:
        listed = await self._call("listjobs.json")

        async def job(state: str, entry: dict[str, str]) -> Job:
            result = Result(state) if state in ACTIVE else await self._result(entry)
            return Job(entry["id"], entry["spider"], self.name, result, entry.get("start_time", ""))

        try:
            entries = [(s, entry) for s in (*ACTIVE, "finished") for entry in listed[s]]
            return [await job(state, entry) for state, entry in entries if wanted(entry["id"])]
        except KeyError, TypeError:
            raise self._not_scrapyd() from None

    async def _result(self, entry: dict[str, str]) -> Result:
        if entry["id"] not in self._results:
            stem = quote(f"logs/{self._project}/{entry['spider']}/{entry['id']}")
            reply = await self._request(stem + SUFFIX)
            result = Result(runs.UNKNOWN, message=f"it left no result; see {self.name}/{stem}.log")
            with suppress(ValueError):
                result = codec.load(Result, reply.body if reply.status == 200 else b"")
            if result.status == runs.RUNNING:
                result.status, result.message = runs.CUT_SHORT, "its process was killed"
            self._results[entry["id"]] = result
        return self._results[entry["id"]]

    async def _call(self, path: str, form: Sequence[tuple[str, str]] = ()) -> dict[str, Any]:
        fields = urlencode([("project", self._project), *form], errors="surrogateescape")
        reply = await (self._request(path, fields) if form else self._request(f"{path}?{fields}"))
        try:
            answer: dict[str, Any] = orjson.loads(reply.body)
            if answer["status"] == "ok":
                return answer
            # A project that cannot be imported is answered with its whole traceback.
            said = str(answer["message"]).strip().rpartition("\n")[2][:500]
        except ValueError, KeyError, TypeError:
            raise self._not_scrapyd() from None
        hint = "; run scrapyd-deploy first" if said.startswith("project ") else ""
        raise NodeError(f"{self.name} refused: {said}{hint}")

    async def _request(self, path: str, form: str = "") -> Reply:
        kind = {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
        try:
            reply = await Visit(self._fetcher).request(
                f"{self._url}/{path}",
                headers=self._headers | kind,
                method="POST" if form else "GET",
                body=form.encode(),
            )
        except RowFailure as failure:
            raise NodeError(f"{self.name} did not answer: {failure}") from None
        if reply.status == 401:
            raise NodeError(f"{self.name} wants the right SCRAPYD_USERNAME and SCRAPYD_PASSWORD")
        return reply

    def _not_scrapyd(self) -> NodeError:
        return NodeError(f"{self.name} does not answer as Scrapyd does")


async def jobs_on(
    nodes: Sequence[Node], wanted: Callable[[str], bool]
) -> tuple[list[Job], dict[str, str]]:
    """The jobs, and by node why any could not be asked."""
    jobs: list[Job] = []
    silent: dict[str, str] = {}

    async def ask(node: Node) -> None:
        try:
            jobs.extend(await node.jobs(wanted))
        except NodeError as error:
            silent[node.name] = str(error)

    await asyncio.gather(*map(ask, nodes))
    return jobs, silent


def with_nodes(
    addresses: Sequence[str], project: str, errand: Callable[[list[Node]], Awaitable[int]]
) -> int:
    """Run `errand` in a crawl of no rows, which lends it Scrapy's downloader."""

    class Errand(JobSpider[JobOptions]):
        name = "schedule"
        options_class = JobOptions
        answer: int | None = None

        async def prepare(self) -> Iterator[Plan]:
            nodes = [Node(address, project, self.fetcher) for address in addresses]
            self.answer = await errand(nodes)
            return iter(())

    # The user named these hosts, so they may be private. A retry could schedule a job twice.
    options = {"allow_private": True, "delay": 0, "set": {"RETRY_ENABLED": False}}
    spider = crawl(Errand, {**options, "caller": Caller(lambda row: None)})
    if spider.answer is None:
        raise spider.error or TrapperError("stopped before the end")
    return spider.answer
