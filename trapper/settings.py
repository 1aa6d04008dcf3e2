"""Scrapy settings. Any of them can be changed with `-s NAME=VALUE`."""

import sys

from scrapy.settings import default_settings as _defaults

from trapper.version import VERSION as _VERSION

BOT_NAME = "trapper"
SPIDER_MODULES = ["trapper.spiders"]
USER_AGENT = f"Mozilla/5.0 (compatible; trapper/{_VERSION})"
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, br",
    "Accept-Language": "en,*;q=0.5",
}
LOG_LEVEL = "WARNING"
LOG_FORMATTER = "trapper.run.log.RowlessLogFormatter"

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"

DOWNLOAD_VERIFY_CERTIFICATES = True
REMOTE_CONTROL_ENABLED = False
TELNETCONSOLE_ENABLED = False
DOWNLOAD_HANDLERS = {
    "http": "trapper.fetch.handler.GuardedHandler",
    "https": "trapper.fetch.handler.GuardedHandler",
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
DOWNLOAD_HANDLERS_BY_NAME = {"unguarded": "trapper.fetch.handler.Handler"}

# trapper.fetch follows hops, retries, paces and keeps cookies by row, so the stock middlewares are
# off. It reads the settings below as they would. Middlewares that a user adds still run.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
EXTENSIONS_BASE = {
    name: order
    for name, order in _defaults.EXTENSIONS_BASE.items()
    if name.endswith(("CloseSpider", "FeedExporter"))
}
CONCURRENT_REQUESTS = 128
CONCURRENT_REQUESTS_PER_DOMAIN = 4
CONNECTION_KEEPALIVE_TIMEOUT = 15
DOWNLOAD_DELAY = 0.25
DOWNLOAD_MAXSIZE = 100 * 2**20
DOWNLOAD_TIMEOUT = 60
REDIRECT_MAX_TIMES = 20
RETRY_TIMES = 2
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 522, 524]

TRAPPER_MAX_RETRY_AFTER = 120  # seconds; a host that asks for more is left alone for this run
TRAPPER_MAX_IMAGES = 500  # saved for one page
TRAPPER_MAX_IMAGE_SIZE = 25 * 2**20
TRAPPER_WORKERS = 0  # extraction processes; 0 is one a core, up to 8
TRAPPER_WORKER_TIMEOUT = 120  # seconds for a web page, or for one page of a PDF

TRAPPER_CHROMIUM = ""  # the program; by default one on PATH, or else Playwright's own
TRAPPER_BROWSER_PAGES = 4  # open at once
TRAPPER_BROWSER_TIMEOUT = 30  # seconds for a page to come to rest, besides waiting for servers
TRAPPER_BROWSER_PATIENCE = 5  # seconds that a page with timers running gets to add something
TRAPPER_BROWSER_MAX_REQUESTS = 500  # of one page
TRAPPER_BROWSER_SKIP: list[str] = []  # "host" or "host/path" that pages must do without
