"""Answer every request of a tab through the row's visit.

This uses the DevTools protocol and not Playwright's routes, which skip redirected requests and
switch CORS off for what they fulfil. Here Chromium itself applies CORS, cookies and redirects.
"""

import asyncio
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from trapper.errors import RowFailure
from trapper.fetch.browser.cache import StaticCache
from trapper.fetch.browser.documents import check_destination, page_type
from trapper.fetch.browser.gaps import Gaps
from trapper.fetch.browser.limits import MAX_BYTES, MAX_FILE_SIZE, Limits
from trapper.fetch.browser.requests import COUNTERS_AND_ADVERTS, PageRequest
from trapper.fetch.browser.visit import PageVisit
from trapper.fetch.reply import Reply
from trapper.urls import host_of

AT_ONCE = 16  # requests of one page
POLLS = 5  # answers from one address that add nothing to the page; then it is not waited for
IMPATIENT = 1.0  # seconds; a page that drops a request sooner has changed its mind, not given up
# An image that failed would set off the page's fallbacks, so each gets one transparent pixel.
PIXEL = {
    "responseCode": 200,
    "responseHeaders": [
        {"name": "Content-Type", "value": "image/gif"},
        {"name": "Access-Control-Allow-Origin", "value": "*"},
    ],
    "body": "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7",
}
SPENT_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "content-disposition"}


class Traffic:
    session: CDPSession

    def __init__(self, served: Reply, visit: PageVisit, cache: StaticCache, limits: Limits) -> None:
        self.url = _with_fragment(served)
        self.gaps = Gaps(host_of(served.url))
        self.error: BaseException | None = None  # ends the rendering
        self.arrivals = 0  # of the answers that the page was waiting for
        self._served: Reply | None = served
        self._visit = visit
        self._cache = cache
        self._limits = limits
        self._host = host_of(served.url)
        self._tasks: set[asyncio.Task[None]] = set()
        self._awaited: set[str] = set()
        self._fruitless: Counter[str] = Counter()
        self._at_once = asyncio.Semaphore(AT_ONCE)
        self._requests = self._bytes = self._moves = 0
        self._main_frame = ""

    @property
    def is_idle(self) -> bool:
        return not self._tasks

    @property
    def is_awaited(self) -> bool:
        """Whether a request is open that is more than the page's polling."""
        return bool(self._awaited)

    def page_grew(self) -> None:
        self._fruitless.clear()

    async def attach(self, session: CDPSession) -> None:
        self.session = session
        self._main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Fetch.requestPaused", self._on_request)
        await session.send("Fetch.enable")

    async def close(self) -> None:
        self.error = self.error or asyncio.CancelledError()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _on_request(self, event: dict[str, Any]) -> None:
        if not self.error:
            task = asyncio.create_task(self._answer(event))
            self._tasks.add(task)
            task.add_done_callback(self._on_answered)

    def _on_answered(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            self.error = task.exception() or self.error

    async def _answer(self, event: dict[str, Any]) -> None:
        request = PageRequest.from_event(event, self._main_frame)
        if request.kind == "image":
            with suppress(PlaywrightError):
                await self.session.send("Fetch.fulfillRequest", {"requestId": request.id, **PIXEL})
            return
        if request.kind != "page" and not self._is_wanted(request):
            await self._refuse(request)
            return
        is_poll = request.kind in ("data", "script", "frame") and (
            self.gaps.was_answered(request) or self._fruitless[_endpoint(request)] >= POLLS
        )
        if not is_poll:
            self._awaited.add(request.id)
        try:
            await (self._open_page if request.kind == "page" else self._load)(request)
        finally:
            self._fruitless[_endpoint(request)] += 1
            self._awaited.discard(request.id)
            self.arrivals += not is_poll

    def _is_wanted(self, request: PageRequest) -> bool:
        if request.kind == "needless" or request.is_among(self._limits.skipped):
            return False
        # Frames are not part of what is saved, but a page may need one of its own to start.
        return request.host == self._host or not (
            request.kind == "frame" or request.is_among(COUNTERS_AND_ADVERTS)
        )

    async def _open_page(self, request: PageRequest) -> None:
        if self._served:
            reply, self._served = self._served, None
        else:
            reply = await self._move_on(request)
        await self._fulfil(request, reply, "" if reply.redirect() else page_type(reply))

    async def _move_on(self, request: PageRequest) -> Reply:
        self._moves += 1
        if self._moves > self._visit.max_hops:
            raise RowFailure("too_many_hops", "the page keeps reloading or moving on")
        self._visit.moves_to(request.host)
        self._count(requests=1)
        try:
            reply = await self._fetch(request)
            if not reply.redirect():
                check_destination(reply)
        except RowFailure as failure:
            detail = f"the page moves on to {request.place}: {failure.detail}"
            # The source itself did answer, so it is not gone.
            reason = "soft_404" if failure.reason == "not_found" else failure.reason
            raise RowFailure(reason, detail) from None
        self._count(size=len(reply.body))
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()
        self._host, self.gaps = request.host, Gaps(request.host)
        self._fruitless.clear()
        return reply

    async def _load(self, request: PageRequest) -> None:
        gaps, began = self.gaps, monotonic()
        self._count(requests=1)
        try:
            async with self._at_once:
                reply = await self._fetch(request)
        except RowFailure as failure:
            gaps.note_failure(request, failure)
            await self._refuse(request)
            return
        self._count(size=len(reply.body))
        if await self._fulfil(request, reply):
            gaps.note_reply(request, reply)
        elif monotonic() - began > IMPATIENT:
            gaps.note_failure(request, RowFailure("timeout", "the page gave up waiting for it"))

    async def _fetch(self, request: PageRequest) -> Reply:
        shared = request.kind in ("script", "style")
        key = (request.url, request.headers.get("Origin"), self._visit.trusts(request.host))
        if shared and (reply := self._cache.get(key)):
            return reply
        reply = await self._visit.request(
            request.url,
            headers=request.headers,
            method=request.method,
            body=request.body,
            download_maxsize=MAX_FILE_SIZE,
        )
        if shared:
            self._cache.offer(key, reply)
        return reply

    def _count(self, *, requests: int = 0, size: int = 0) -> None:
        self._requests += requests
        self._bytes += size
        if self._requests > self._limits.requests:
            raise RowFailure(
                "too_many_requests",
                f"the page asks for more than {self._limits.requests:,} files, "
                "which is TRAPPER_BROWSER_MAX_REQUESTS",
            )
        if self._bytes > MAX_BYTES:
            raise RowFailure("too_large", f"the page loads more than {MAX_BYTES:,} bytes")

    async def _fulfil(self, request: PageRequest, reply: Reply, content_type: str = "") -> bool:
        """False when the page no longer wants it."""
        names = {name.decode("latin-1").lower() for name in reply.response.headers} - SPENT_HEADERS
        headers = {name: reply.header_values(name) for name in names if name.isascii()}
        if content_type:
            headers["content-type"] = [content_type]
        answer = {
            "requestId": request.id,
            "responseCode": reply.status,
            "responsePhrase": "OK",  # needed for a status that Chromium does not know
            "responseHeaders": [{"name": n, "value": v} for n in headers for v in headers[n]],
            "body": b64encode(reply.body).decode(),
        }
        try:
            await self.session.send("Fetch.fulfillRequest", answer)
        except PlaywrightError as error:
            if "Invalid header" in error.message:
                detail = f"the answer of {request.place} is not valid HTTP"
                raise RowFailure("bad_response", detail) from None
            return False
        return True

    async def _refuse(self, request: PageRequest) -> None:
        with suppress(PlaywrightError):
            refusal = {"requestId": request.id, "errorReason": "BlockedByClient"}
            await self.session.send("Fetch.failRequest", refusal)


def _endpoint(request: PageRequest) -> str:
    return f"{request.method} {request.place}"


def _with_fragment(reply: Reply) -> str:
    """A browser carries the fragment, which can be a route, across redirects."""
    urls = [reply.url, *(hop.url for hop in reversed(reply.hops))]
    fragment = next((url[url.index("#") :] for url in urls if "#" in url), "")
    return reply.url.partition("#")[0] + fragment
