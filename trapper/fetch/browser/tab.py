"""One page in the browser, from opening it to its settled DOM."""

import asyncio
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from trapper.errors import RowFailure
from trapper.fetch.browser.chromium import STOP_TIMEOUT, Chromium
from trapper.fetch.browser.limits import MAX_DOM_SIZE, Limits
from trapper.fetch.browser.scripts import WATCH
from trapper.fetch.browser.settling import LOOK_EVERY, Look, Settling
from trapper.fetch.browser.traffic import Traffic

logger = logging.getLogger(__name__)

WITH_WAITING = 10  # times the time limit, when waiting for servers is counted too
OPEN_TIMEOUT = 60  # seconds
SAFE_IN_COMMENT = " !#$%&'()*+,/:;=?@[]"


class Crash(Exception):
    """The page's process, Chromium or its driver died."""


class Tab:
    def __init__(self, traffic: Traffic, limits: Limits) -> None:
        self._traffic = traffic
        self._limits = limits
        self._page: Page | None = None
        self._work: asyncio.Task[bytes] | None = None
        self._dead = False

    async def render(self, chromium: Chromium, cookies: Iterable[dict[str, Any]]) -> bytes:
        try:
            page = await asyncio.wait_for(self._open(chromium, cookies), OPEN_TIMEOUT)
            self._work = asyncio.create_task(self._read(page))
            return await self._supervise(self._work)
        except RowFailure:
            raise
        except Exception as error:  # a dead driver raises no narrower kind
            logger.debug("The browser failed on %s", self._traffic.url, exc_info=True)
            raise Crash from error

    async def close(self) -> bool:
        """Whether the browser is still fit for use."""
        if self._work:
            self._work.cancel()
            await asyncio.gather(self._work, return_exceptions=True)
        await self._traffic.close()
        if not self._page:
            return False
        context = self._page.context
        try:
            await asyncio.wait_for(context.close(), STOP_TIMEOUT)
        except Exception:
            return False
        return bool(context.browser and context.browser.is_connected())

    async def _open(self, chromium: Chromium, cookies: Iterable[dict[str, Any]]) -> Page:
        page = self._page = await chromium.new_page()
        page.on("crash", self._on_death)
        page.on("close", self._on_death)
        page.on("pageerror", self._on_script_error)
        await page.add_init_script(f"({WATCH})({self._limits.patience * 1000})")
        session = await page.context.new_cdp_session(page)
        for cookie in cookies:
            with suppress(PlaywrightError):  # one that no browser would have taken
                await session.send("Network.setCookie", cookie)
        await self._traffic.attach(session)
        return page

    def _on_death(self, _: Page) -> None:
        self._dead = True

    def _on_script_error(self, _: PlaywrightError) -> None:
        self._traffic.gaps.script_failed = True

    async def _supervise(self, work: asyncio.Task[bytes]) -> bytes:
        """From outside, since a script that loops for ever leaves every call unanswered."""
        limit, spent = self._limits.timeout, 0.0
        while spent < limit:
            await asyncio.wait([work], timeout=LOOK_EVERY)
            if self._traffic.error:
                raise self._traffic.error
            if work.done():
                return work.result()
            if self._dead:
                raise Crash
            # Much of the wait for servers is trapper's own pacing, which is not the page's fault.
            spent += LOOK_EVERY / (WITH_WAITING if self._traffic.is_awaited else 1)
        raise RowFailure(
            "browser_timeout",
            f"the page did not come to rest within {limit:g} s, which is TRAPPER_BROWSER_TIMEOUT",
        )

    async def _read(self, page: Page) -> bytes:
        traffic, settling, largest = self._traffic, Settling(self._limits.patience), 0
        await traffic.session.send("Page.navigate", {"url": traffic.url})
        while True:
            await asyncio.sleep(LOOK_EVERY)
            if not (seen := await self._call("look")):
                continue
            if seen["size"] > largest:
                largest = seen["size"]
                traffic.page_grew()
            running = seen["busy"] or bool(page.workers) or not traffic.is_idle
            look = Look(
                seen["content"], seen["size"], running, traffic.is_awaited, traffic.arrivals
            )
            if settling.is_settled(look) and (
                dom := await self._call("serialise", traffic.url, look.size, MAX_DOM_SIZE)
            ):
                return self._finished(dom)

    async def _call(self, function: str, *arguments: object) -> Any:
        """None between two documents."""
        call = {
            "expression": f"__trapper.{function}(...{json.dumps(arguments)})",
            "returnByValue": True,
        }
        try:
            answer = await self._traffic.session.send("Runtime.evaluate", call)
        except PlaywrightError as error:
            if "has been closed" in error.message or "Connection closed" in error.message:
                raise
            return None
        return None if "exceptionDetails" in answer else answer["result"].get("value")

    def _finished(self, dom: dict[str, Any]) -> bytes:
        if dom.get("tooLarge"):
            raise RowFailure("too_large", f"the page grew past {MAX_DOM_SIZE:,} characters")
        if not dom["url"].startswith(("http://", "https://")):
            raise RowFailure(
                "script_redirect", "the page moves on to something that is no web page"
            )
        self._traffic.gaps.check()
        notes = [f"location: {dom['url']}"]
        notes += [f"not loaded: {note}" for note in self._traffic.gaps.notes()]
        comments = "".join(f"<!-- {quote(note, SAFE_IN_COMMENT)} -->\n" for note in notes)
        return f"<!DOCTYPE html>\n{comments}{dom['html']}".encode(errors="replace")
