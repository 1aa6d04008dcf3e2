"""Find and start a Chromium that can reach nothing by itself.

Every private name of scrapy-playwright which trapper uses is in this file.
"""

import asyncio
import logging
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from functools import partial
from uuid import uuid4

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy_playwright.handler import Config, ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from trapper.errors import RowFailure
from trapper.fetch.browser.limits import MAX_HEAP_MB

logger = logging.getLogger(__name__)

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
ARGUMENTS = (
    # What escapes interception (WebSockets, Chromium's own errands) meets a proxy with no address.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-quic",
    # Chromium and its headless shell spell this one differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--block-new-web-contents",
    "--disable-gpu",
    f"--js-flags=--max-old-space-size={MAX_HEAP_MB}",
)
# The kernel forbids user namespaces, and no set-uid helper stands in for them.
NO_SANDBOX = re.compile(r"sandboxing failed|usable sandbox|SUID sandbox|move to new namespace")
STOP_TIMEOUT = 10  # seconds


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Playwright reports a cancelled call even to a dead driver, whose pipe uvloop has closed."""
    error = record.exc_info[1] if record.exc_info else None
    return not ("send_message_to_server" in str(record.msg) and "handler is closed" in str(error))


logging.getLogger("asyncio").addFilter(_is_worth_logging)


class Handler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Keeps the browser, its contexts and their pages. It downloads nothing: see `Traffic`."""

    def __init__(self, crawler: Crawler) -> None:
        # The parent's constructor needs a Twisted reactor. PLAYWRIGHT_* settings are not read,
        # since a remote browser or a stored profile would be outside the address guard.
        self.stats = crawler.stats
        self.config = Config.from_settings(Settings())
        self.browser_provider_cls = PlaywrightBrowserProvider
        self.browser_launch_lock = asyncio.Lock()
        self.context_launch_lock = asyncio.Lock()
        self.context_wrappers: dict[str, object] = {}

    async def _maybe_launch_browser(self) -> None:
        """Once only: after a crash the whole handler is replaced, with its driver."""
        if not hasattr(self, "browser"):
            self.browser = await self.browser_provider.launch_browser()
            self.stats.inc_value("playwright/browser_count")


class Chromium:
    def __init__(self, crawler: Crawler, user_agent: str) -> None:
        self._crawler = crawler
        self._handler = Handler(crawler)
        self._driver: asyncio.Task[None] | None = None
        self._context = {
            "user_agent": user_agent,
            "accept_downloads": False,
            "service_workers": "block",
            # The same on every machine, so that moving a store changes no page.
            "locale": "en-US",
            "timezone_id": "UTC",
            "reduced_motion": "reduce",
            # Tall, so that what waits to be scrolled into view is loaded.
            "viewport": {"width": 1280, "height": 4000},
        }

    async def start(self) -> None:
        """Raises RowFailure, whose detail says what to do."""
        program = find_program(self._crawler.settings["TRAPPER_CHROMIUM"])
        self._driver = asyncio.create_task(self._start_driver())
        try:
            await asyncio.shield(self._driver)  # half started, it could not be stopped
        except Exception as error:
            raise RowFailure(
                "no_browser", f"the Playwright driver did not start: {error}"
            ) from None
        own = self._handler.browser_provider.browser_type.executable_path
        # With no program named, Playwright looks for its headless shell.
        program = program or shutil.which(own)
        try:
            await self._launch(program, sandbox=not _is_root())
        except PlaywrightError as error:
            raise RowFailure("no_browser", _why_not(program, error.message)) from None

    async def _start_driver(self) -> None:
        """Out of reach of the terminal's Ctrl-C, which would kill it and so fail the page.

        Playwright has no option for that, but it starts the driver through our loop.
        """
        loop = asyncio.get_running_loop()
        vars(loop)["subprocess_exec"] = partial(loop.subprocess_exec, start_new_session=True)
        try:
            await self._handler._launch()
        finally:
            del vars(loop)["subprocess_exec"]

    async def _launch(self, program: str | None, *, sandbox: bool) -> None:
        self._handler.config.launch_options = {
            "executable_path": program,
            "args": list(ARGUMENTS),
            "ignore_default_args": ["--disable-popup-blocking"],
            "chromium_sandbox": sandbox,
        }
        try:
            await self._handler._maybe_launch_browser()
        except PlaywrightError as error:
            if not sandbox or not NO_SANDBOX.search(error.message):
                raise
            logger.warning(
                "This system does not allow Chromium's sandbox, so pages' scripts run without it. "
                "Allow user namespaces, or on Debian install chromium-sandbox."
            )
            await self._launch(program, sandbox=False)

    async def new_page(self) -> Page:
        """In a context of its own, which the caller closes."""
        meta = {"playwright_context": uuid4().hex, "playwright_context_kwargs": self._context}
        request = Request("about:blank", meta=meta)
        page: Page = await self._handler._create_page(request, self._crawler.spider)
        return page

    async def stop(self) -> None:
        """Whatever state it is in. The driver kills a Chromium that will not close."""
        if not self._driver:
            return
        with suppress(Exception):
            await asyncio.wait_for(asyncio.shield(self._driver), STOP_TIMEOUT)
            await asyncio.wait_for(self._handler.browser.close(), STOP_TIMEOUT)
        with suppress(Exception):
            await asyncio.wait_for(self._handler.browser_provider.close(), STOP_TIMEOUT)


def find_program(named: str | None) -> str | None:
    """None leaves it to Playwright's own install."""
    if not named:
        return next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program := shutil.which(os.path.expanduser(named)):
        return program
    problem = f"the setting TRAPPER_CHROMIUM names {named}, which is not a program"
    raise RowFailure("no_browser", f"{problem}; correct it, or remove it and run: {_installer()}")


def _why_not(program: str | None, message: str) -> str:
    if "Executable doesn't exist" in message:
        return f"no Chromium was found; install one with: {_installer()}"
    said = re.findall(r"\[err\] (.+)", message) or message.splitlines()
    return (
        f"the browser {program or 'of Playwright'} did not start ({said[-1].strip()[:200]}); "
        f"name another in TRAPPER_CHROMIUM, or install one with: {_installer()} --with-deps"
    )


def _installer() -> str:
    return f"{shlex.quote(sys.executable)} -m playwright install chromium"


def _is_root() -> bool:
    """Chromium refuses to use its sandbox as root."""
    return sys.platform != "win32" and os.geteuid() == 0
