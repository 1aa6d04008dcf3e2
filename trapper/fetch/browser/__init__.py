"""Run a page's scripts in Chromium, which reaches the network only through the row's `Visit`."""

from trapper.fetch.browser.browser import Browser

__all__ = ["Browser"]
