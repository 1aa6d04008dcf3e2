"""Follow a link's hops until one names a site, an account or a post."""

from functools import partial

from trapper.errors import RowFailure
from trapper.fetch.failures import NO_CONNECTION
from trapper.fetch.reply import Reply
from trapper.fetch.visit import Trail, Visit
from trapper.links import hops
from trapper.links.answers import LASTING, is_challenge, wall_at, wall_before
from trapper.links.cache import Entry
from trapper.links.link import SHORT, Link
from trapper.pipelines.stage import Stage
from trapper.spiders.links import LinkItem, LinksSpider, answer_of, failure_of
from trapper.store.identity import without_credentials
from trapper.urls import host_of, without_passwords

# How much of a body is read. A page that is longer has content, and is no hop.
SHORTENER_PEEK = 256 * 1024
SITE_PEEK = 32 * 1024
# With --follow-all: what fails a row at any hop, and what fails it only at the first request.
ALWAYS_FAIL = ("private_address", "redirect_loop", "too_many_hops")
UNREACHED = NO_CONNECTION | {
    "bad_certificate",
    "bad_redirect",
    "bad_response",
    "bad_url",
    "connection_lost",
    "dead_link",
    "proxy_error",
    "tls_error",
}


class RedirectsPipeline(Stage[LinksSpider, LinkItem]):
    """A chain is asked for in legs, each of which is cached and shared among the rows.

    A leg ends at another shortener's link, unless that would get this row's cookies. A hop within
    one shortener may lead to its bot check, and must not be kept as the answer.
    """

    async def process(self, item: LinkItem) -> None:
        spider = self.spider
        asked: set[str] = set()
        while spider.may_redirect(item.link):
            link = item.link = item.link._replace(stage="unshorten")
            question = self._question(link)
            if question in asked:
                raise RowFailure("redirect_loop", "the redirects go round in a circle")
            if len(link.hops) > item.visit.max_hops + 1:
                raise RowFailure("too_many_hops", f"more than {item.visit.max_hops} redirects")
            leg = await spider.cache.answer(question, partial(self._leg, item.visit, link))
            for target in leg["hops"]:
                item.link = item.link.led_to(spider.classifier.read_target(target))
            if "end" in leg:
                self._end(item, leg, moved=bool(asked or leg["hops"]))
                return
            asked.add(question)

    def _question(self, link: Link) -> str:
        address = link.final_url.partition("#")[0]
        if link.kind != SHORT:
            return f"site {address}"
        host, slash, rest = address.partition("//")[2].partition("/")
        mode = "short+" if self.spider.options.follow_all else "short"
        return f"{mode} {host.lower()}{slash}{rest}"

    async def _leg(self, visit: Visit, start: Link) -> tuple[Entry, bool]:
        """The hops; and in `end`, if the last was asked too, why it led no further."""
        spider, link, trail = self.spider, start, Trail(visit)
        targets: list[str] = []
        try:
            while True:
                trail.enter(link.final_url)
                if not (target := await self._step(visit, link)):
                    return {"hops": targets, "end": "", "detail": ""}, True
                following = spider.classifier.read_target(target)
                self._check_target(link, following, target)
                targets.append(target)
                link = following
                if not spider.may_redirect(link):
                    return {"hops": targets}, True
                is_new = link.kind == SHORT and link.domain != start.domain
                if is_new and not visit.cookies(link.final_url):
                    return {"hops": targets}, True
        except RowFailure as failure:
            lasting = failure.reason in LASTING or self._is_final_word(link, failure)
            detail = without_passwords(failure.detail)
            return {"hops": targets, "end": failure.reason, "detail": detail}, lasting

    async def _step(self, visit: Visit, link: Link) -> str:
        """Ask for one address. Returns where it leads, or "" from a site that is the end."""
        url, is_short = link.final_url, link.kind == SHORT
        peek = SHORTENER_PEEK if is_short else SITE_PEEK
        had_cookies = visit.cookies(url)
        reply = await visit.request(url, peek=peek)
        if not (target := reply.redirect()):
            target = self._soft_hop(reply, is_short, len(reply.body) < peek)
            # A page that reloads itself is a hop only when it has a first cookie to show for it.
            is_reload = target.partition("#")[0] == reply.url.partition("#")[0]
            if is_reload and (had_cookies or not visit.cookies(url)):
                target = ""
        host = host_of(url)
        is_leaving = host_of(target) != host
        failure = None
        if not target:
            failure = self._refusal(reply) if is_short else failure_of(reply)
        elif is_short and link.platform:  # which leads only to its platform, so a login is a wall
            failure = wall_at(self.spider.classifier, target)
        elif is_short and is_leaving:
            failure = wall_before(url, target)
        if is_short and (failure or is_leaving):
            self.spider.note_answer(host, failure.reason if failure else "")
        if failure:
            gone = failure.reason in ("not_found", "gone")
            raise RowFailure("dead_link" if gone else failure.reason, failure.detail)
        return without_credentials(target)

    def _soft_hop(self, reply: Reply, is_short: bool, is_whole: bool) -> str:
        if not reply.is_whole_page:
            return ""
        target = (reply.location() if is_short else "") or hops.refresh_target(
            reply.header("Refresh")
        )
        if (
            not target
            and (is_whole or is_short)
            and "html" in (reply.content_type or "html").lower()
        ):
            host, _ = self.spider.classifier.split(reply.url)
            target = hops.page_target(answer_of(reply), host, is_short)
        return hops.absolute(reply.url, target)

    def _refusal(self, reply: Reply) -> RowFailure:
        """Why a short link led nowhere."""
        answer = answer_of(reply)
        if reply.status not in (404, 410, 429) and is_challenge(answer):
            return RowFailure("blocked", "the shortener answered with a bot check")
        return (
            answer.failure
            or wall_at(self.spider.classifier, reply.url)
            or RowFailure("no_redirect", "the short link shows a page and leads nowhere")
        )

    def _check_target(self, link: Link, following: Link, target: str) -> None:
        if following.status == "not_url":
            raise RowFailure(
                "bad_redirect", f"the link leads to {target[:200]}, which is no web address"
            )
        if link.kind == SHORT:
            split = self.spider.classifier.split
            is_dead = hops.is_dead_end(split(link.final_url)[0], *split(target))
        else:
            is_dead = following.result == link.result and hops.is_lost_code(link.final_url, target)
        if is_dead:
            raise RowFailure("dead_link", f"the code is unknown: it leads to {target[:200]}")

    def _is_final_word(self, link: Link, failure: RowFailure) -> bool:
        """A site's refusal leaves it the destination, so there is nothing to ask again for."""
        if link.kind == SHORT:
            return failure.reason == "no_redirect" and self._has_pages(link)
        return failure.reason in ("blocked", "login_wall", "http_error")

    def _has_pages(self, link: Link) -> bool:
        """A host that the user named may be a site that also has short links."""
        classifier = self.spider.classifier
        return classifier.split(link.final_url)[0].name in classifier.own_shorteners

    def _end(self, item: LinkItem, leg: Entry, *, moved: bool) -> None:
        link, reason, detail = item.link, leg["end"], leg["detail"]
        if link.kind == SHORT:
            if not (reason == "no_redirect" and moved and self._has_pages(link)):
                raise RowFailure(reason, detail)
            host, _ = self.spider.classifier.split(link.final_url)
            item.link = link._replace(status="domain", result=host.name, kind="")
        elif reason in ALWAYS_FAIL or (reason in UNREACHED and not moved):
            raise RowFailure(reason, detail)
        elif turned_away := self._before_wall(link):
            item.link = turned_away
        elif reason:
            item.link = link._replace(detail=f"not followed further: {detail}")

    def _before_wall(self, link: Link) -> Link | None:
        """A page that sends its visitors off to sign in or consent is still the destination."""
        for count in range(len(link.hops) - 1, 0, -1):
            address = link.hops[count - 1]
            if wall := wall_before(address, link.final_url):
                page = self.spider.classifier.read(address)
                if page.status == "domain":
                    return link._replace(
                        result=page.result,
                        domain=page.domain,
                        final_url=address,
                        hops=link.hops[:count] if count > 1 else (),
                        detail=f"not followed further: {wall.detail}",
                    )
        return None
