"""`scrapy crawl links`: unshorten links, and reduce each to an account or a host."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from trapper.errors import RowFailure
from trapper.fetch.failures import status_failure
from trapper.fetch.reply import Reply
from trapper.fetch.visit import Visit
from trapper.items import Item
from trapper.links.answers import BLOCKS
from trapper.links.cache import Cache
from trapper.links.classify import Classifier
from trapper.links.job import OWN_CELLS, Job
from trapper.links.link import COLUMNS, SHORT, Link
from trapper.links.lookup import Answer
from trapper.links.platforms import PLATFORMS
from trapper.options.links import LinksOptions
from trapper.run.spool import Cells, Plan, Task
from trapper.run.tally import Tally
from trapper.spiders.base import JobSpider
from trapper.spiders.inputs import open_table, plan_rows
from trapper.tables.reader import InputRow
from trapper.urls import without_passwords

BLOCKS_IN_A_ROW = 10
# Cells for the accounting, under names that no column can have.
REST_OF_LINK, SOURCE = "\0link", "\0source"


@dataclass(kw_only=True)
class LinkItem(Item):
    link: Link  # as far as it is known
    job: Job

    def cells(self) -> Cells:
        link = self.link
        if self.failure:
            link = link.failed(self.failure.reason, self.failure.detail)
        return cells_of(self.job.as_asked(link))


def cells_of(link: Link) -> Cells:
    return dict(zip(COLUMNS[1:], link, strict=False)) | {REST_OF_LINK: link[OWN_CELLS:]}


def failure_of(reply: Reply) -> RowFailure | None:
    return None if reply.is_whole_page else status_failure(reply.status)


def answer_of(reply: Reply) -> Answer:
    return Answer(reply.url, reply.body, reply.status, reply.content_type, failure_of(reply))


class LinksTally(Tally):
    def __init__(self, job: Job) -> None:
        super().__init__("input", "status")
        self._job = job

    def count(self, row: Cells) -> None:
        super().count(row)
        link = Link._make((*map(row.__getitem__, COLUMNS[1:]), *row[REST_OF_LINK]))
        if link.status == "failed" and not link.stage:  # the run stopped, or a pipeline broke
            link = link._replace(stage="account" if link.kind not in (SHORT, "") else "unshorten")
        self._job.record(link, row.get(SOURCE, ""))

    @property
    def failed(self) -> bool:
        """Dead links are normal: only a run in which no look-up worked has failed."""
        return self._job.ledger.every_lookup_failed and set(self.reasons) != {"no_lookup"}

    def lines(self) -> list[str]:
        return [*self._job.summary(), *(["Errors:", *self.failures()] if self.reasons else [])]


class LinksSpider(JobSpider[LinksOptions]):
    name = "links"
    options_class = LinksOptions
    text_column = "result"
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES_BASE": {
            "trapper.pipelines.redirects.RedirectsPipeline": 100,
            "trapper.pipelines.accounts.AccountsPipeline": 200,
            "trapper.pipelines.rows.RowsPipeline": 900,
        }
    }

    job: Job
    cache: Cache
    classifier: Classifier  # for what servers send, which is never junk

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._blocks: Counter[tuple[str, bool]] = Counter()
        self._given_up: dict[tuple[str, bool], RowFailure] = {}

    async def prepare(self) -> Iterator[Plan]:
        self.job = Job(self.options)
        if self.caller:
            self.job.keep_rows()
        self.tally = LinksTally(self.job)
        self.classifier = Classifier(self.options.shortener, any_host=self.options.follow_all)
        table = open_table(self, free_text=True)
        self.job.check_table(table)
        if not self.options.offline:
            self.cache = Cache(self.options.cache)
            self.resources.callback(self.cache.close)
        return plan_rows(self, table, COLUMNS, self._plan)

    def _plan(self, row: InputRow) -> Plan:
        self.job.ledger.lines_read += 1
        line = without_passwords(row.value)
        link = self.job.classifier.classify(line)
        cells = {"input": line, SOURCE: row.cells.get(self.job.by, "")}
        if self.options.offline or not (self.may_redirect(link) or self.needs_lookup(link)):
            return Plan(cells | cells_of(self.job.as_asked(link)))
        # A platform's hosts share a lane, since its look-ups all go to the same place.
        lane = link.platform if link.platform and link.kind != SHORT else link.result or link.domain
        return Plan(cells | cells_of(link), link.hops[0] if link.hops else link.final_url, lane)

    def may_redirect(self, link: Link) -> bool:
        if not self.options.expands or not link.final_url.startswith("http"):
            return False
        return link.kind == SHORT or (self.options.follow_all and link.status == "domain")

    def needs_lookup(self, link: Link) -> bool:
        if not self.options.cleans:
            return False
        if link.status == "account":
            return bool(PLATFORMS[link.platform].merges(link.result))
        return link.status == "needs_fetch" and link.kind != SHORT

    def new_item(self, task: Task, visit: Visit) -> LinkItem:
        return LinkItem(
            key=task.key, visit=visit, link=self.classifier.read(task.key), job=self.job
        )

    def note_answer(self, host: str, reason: str, *, merging: bool = False) -> None:
        """Call once for each link that a host was asked about, however many requests that took.

        After a run of blocks the host is asked no more. Walls on merges stop only the merges.
        """
        key = host, merging
        if reason not in BLOCKS:
            self._blocks.pop(key, None)
            return
        self._blocks[key] += 1
        if self._blocks[key] >= BLOCKS_IN_A_ROW and key not in self._given_up:
            what = "was asked about accounts no more" if merging else "was asked no more"
            detail = f"{host} refused {BLOCKS_IN_A_ROW} links in a row, so it {what}"
            self._given_up[key] = RowFailure(reason, detail)
            if not merging:  # also reaches the requests that are waiting for their turn
                self.fetcher.hosts[host].refusal = self._given_up[key]

    def check_merging(self, host: str) -> None:
        if failure := self._given_up.get((host, True)):
            raise RowFailure(failure.reason, failure.detail)

    async def conclude(self) -> None:
        if not self.error:
            self.job.write_counts_and_report()

    def summary(self) -> list[str]:
        stops = [f"Stopped: {why}. Run again later to go on." for why in self._given_up.values()]
        return [*super().summary(), *stops]
