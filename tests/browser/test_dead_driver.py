"""Playwright tells its driver of a cancelled call, even when the pipe to it has just closed."""

import asyncio
import signal
from contextlib import suppress

import pytest
from playwright.async_api import async_playwright

import trapper.fetch.browser.chromium  # noqa: F401

uvloop = pytest.importorskip("uvloop")


def test_an_abort_that_meets_a_closed_pipe_is_not_logged_but_other_errors_are(caplog, monkeypatch):
    drivers = []
    start = asyncio.create_subprocess_exec

    async def remember(*arguments, **options):
        drivers.append(await start(*arguments, **options))
        return drivers[-1]

    async def run():
        playwright = await async_playwright().start()
        drivers[0].send_signal(signal.SIGSTOP)  # so that the call stays unanswered
        call = asyncio.create_task(playwright.request.new_context())
        await asyncio.sleep(0.05)
        drivers[0].stdin.transport.abort()
        await asyncio.sleep(0.05)
        call.cancel()
        asyncio.get_running_loop().call_soon(int, "another error")
        await asyncio.sleep(0.05)
        drivers[0].kill()
        with suppress(Exception):
            await asyncio.wait_for(playwright.stop(), 5)

    monkeypatch.setattr(asyncio, "create_subprocess_exec", remember)
    uvloop.run(run())
    assert "another error" in caplog.text
    assert "the handler is closed" not in caplog.text
