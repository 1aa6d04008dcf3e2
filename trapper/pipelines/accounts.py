"""Find the account of a post, and give each account its preferred name."""

import json
from collections.abc import Sequence
from functools import partial

from trapper.errors import RowFailure
from trapper.fetch.visit import Trail, Visit
from trapper.links.answers import BLOCKS, LASTING, Verdict, likeliest, read_answer, wall_at
from trapper.links.cache import Entry
from trapper.links.link import Link
from trapper.links.lookup import Lookup
from trapper.links.platform import Post
from trapper.links.platforms import PLATFORMS
from trapper.pipelines.stage import Stage
from trapper.spiders.links import LinkItem, LinksSpider, answer_of
from trapper.urls import host_of, without_passwords

# A watch page is 1.5 MB and names its owner half-way down.
MAX_ANSWER_SIZE = 8 * 2**20
KEPT_FIELDS = ("status", "platform", "result", "account_id")
JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json"}


class AccountsPipeline(Stage[LinksSpider, LinkItem]):
    async def process(self, item: LinkItem) -> None:
        if item.link.status == "needs_fetch" and self.spider.needs_lookup(item.link):
            await self._find_account(item)
        if item.link.status == "account" and self.spider.needs_lookup(item.link):
            await self._merge(item)

    async def _find_account(self, item: LinkItem) -> None:
        link = item.link = item.link._replace(stage="account")
        _, url = self.spider.classifier.split(link.final_url)
        lookups = PLATFORMS[link.platform].lookups(Post(link.kind, link.post_id), url)
        if not lookups:
            raise RowFailure("no_lookup", "no public look-up is known for this kind of link")
        entry = await self.spider.cache.answer(
            f"post {link.platform} {link.kind} {link.post_id}",
            partial(self._ask, item.visit, link.platform, lookups, False),
        )
        if entry.get("reason") == "anonymous":
            item.link = link._replace(status="no_account", **entry)
        elif "reason" in entry:
            raise RowFailure(**entry)
        else:
            post_id = "" if link.kind in ("name", "user") else link.post_id
            item.link = link._replace(**entry, kind="", post_id=post_id)

    async def _merge(self, item: LinkItem) -> None:
        link = item.link
        lookups = PLATFORMS[link.platform].merges(link.result)
        entry = await self.spider.cache.answer(
            f"account {link.result}", partial(self._ask, item.visit, link.platform, lookups, True)
        )
        if "reason" in entry:
            item.link = link._replace(detail=f"not merged with its other names: {entry['detail']}")
        else:
            id = entry["account_id"] or link.account_id
            item.link = link._replace(result=entry["result"], account_id=id, stage="account")

    async def _ask(
        self, visit: Visit, platform: str, lookups: Sequence[Lookup], merging: bool
    ) -> tuple[Entry, bool]:
        failures: list[RowFailure] = []
        # A host may bar one look-up and answer the next, or the other way round.
        outcomes: dict[str, str] = {}
        try:
            for lookup in lookups:
                host = host_of(lookup.url)
                if outcomes.get(host) == "rate_limited":
                    continue
                try:
                    if merging:
                        self.spider.check_merging(host)
                    found = await self._look_up(visit, platform, lookup, merging)
                except Verdict as verdict:
                    outcomes[host] = ""
                    return dict(verdict.cells()), verdict.reason in LASTING
                except RowFailure as failure:
                    if failure.reason in BLOCKS or host not in outcomes:
                        outcomes[host] = failure.reason
                    failures.append(failure)
                else:
                    outcomes[host] = ""
                    return {name: getattr(found, name) for name in KEPT_FIELDS}, True
        finally:
            for host, reason in outcomes.items():
                self.spider.note_answer(host, reason, merging=merging)
        why = likeliest(failures)
        return {
            "reason": why.reason,
            "detail": without_passwords(why.detail),
        }, why.reason in LASTING

    async def _look_up(self, visit: Visit, platform: str, lookup: Lookup, merging: bool) -> Link:
        classifier = self.spider.classifier
        url, trail = lookup.url, Trail(visit)
        body = json.dumps(lookup.json).encode() if lookup.json else b""
        while True:
            trail.enter(url)
            headers = dict(JSON_HEADERS) if body else {}
            if lookup.cookie and host_of(url) == host_of(lookup.url):
                headers["Cookie"] = lookup.cookie
            method = "POST" if body else "GET"
            reply = await visit.request(
                url, headers=headers, method=method, body=body, peek=MAX_ANSWER_SIZE
            )
            if not (url := reply.redirect()):
                return read_answer(classifier, platform, lookup, answer_of(reply))
            if wall := wall_at(classifier, url):
                raise wall
            target = classifier.read(url)
            # A merge reads on, since the page has the stable ID too.
            if target.status == "account" and target.platform == platform and not merging:
                return target
            if target.status == "no_account" and classifier.read(lookup.url).status != "no_account":
                # Such a page is full of other people's posts.
                raise RowFailure("no_author", f"the link leads to {url.partition('?')[0][:200]}")
            if reply.status not in (307, 308):
                body = b""
