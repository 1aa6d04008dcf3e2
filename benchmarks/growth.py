"""The usual size and ten times it: time per unit, and memory."""

from collections.abc import Callable
from random import Random

from benchmarks import links, pages
from benchmarks.bench import (
    LOOPBACK,
    PAGES_ONLY,
    Bench,
    Job,
    against,
    duration,
    median,
    print_header,
    print_row,
    require,
)
from benchmarks.process import Measured
from benchmarks.prose import slug
from benchmarks.server import Server, address, serving

TARGET = 1.5
LINKS_MB, ARCHIVE_MB = 500, 1000
USUAL_HOSTS, USUAL_PAGES = 1_000, 10_000
HOSTS = 100  # where their number is not what grows; host 0 is the shortener
SHORT_ONE_IN = 20


class Growth:
    """Each method does one job at a given size."""

    def __init__(self, bench: Bench, server: Server) -> None:
        self.bench, self.server = bench, server

    def offline_links(self, count: int) -> Measured:
        lines = self.bench.write("lines.txt", links.shared(count))
        job = Job("links", [lines], {"offline": True, "counts": "counts.csv"})
        return self.bench.job(job, count, links.STATUSES)

    def spider_links(self, count: int) -> Measured:
        """No platform's links: the spider would look them up at the real host."""
        chance = Random(0)
        slugs = [slug(chance) for _ in range(1000)]
        urls = (
            f"https://site{int(50_000 ** chance.random())}.example/{chance.choice(slugs)}-{n}"
            if n % SHORT_ONE_IN
            else self.server.url(0, f"/s/{n % HOSTS + 1}/{n}")
            for n in range(count)
        )
        options = {"shortener": address(0), "cache": f"{count}.sqlite", "counts": "counts.csv"}
        job = Job("links", [self.bench.write("lines.txt", urls)], LOOPBACK | options)
        done = self.bench.job(job, count, ["domain"], "scrapy crawl")
        require(self.server.take_count() >= count / SHORT_ONE_IN, "short links were not fetched")
        return done

    def archive_pages(self, count: int) -> Measured:
        urls = [self.server.url(n % HOSTS + 1, f"/note/{n}") for n in range(count)]
        return self.archive(f"pages-{count}", urls)

    def update_pages(self, count: int) -> Measured:
        self.server.take_count()
        job = Job("update", [], PAGES_ONLY | {"store": f"pages-{count}"})
        done = self.bench.job(job, count, ["unchanged"])
        require(self.server.take_count() >= count, "update did not fetch every page")
        return done

    def add_one_url(self, stored: int) -> Measured:
        numbers = range(stored, stored + (1 if self.bench.quick else 5))
        urls = (self.server.url(1, f"/note/{number}") for number in numbers)
        return median(self.archive(f"pages-{stored}", [url]) for url in urls)

    def archive_hosts(self, count: int) -> Measured:
        urls = [self.server.url(n, f"/note/{n}") for n in range(count)]
        return self.archive(f"hosts-{count}", urls)

    def archive_long_page(self, kilobytes: int) -> Measured:
        path = self.bench.serve_file("long.html", pages.article(0, 1000 * kilobytes))
        return self.archive_one(f"long-{kilobytes}", path, 600 * kilobytes)

    def archive_long_pdf(self, count: int) -> Measured:
        path = self.bench.serve_file("long.pdf", pages.pdf(0, count))
        return self.archive_one(f"pdf-{count}", path, 2000 * count)

    def archive_one(self, store: str, path: str, least_text: int) -> Measured:
        done = self.archive(store, [self.server.url(1, path)])
        saved = next((self.bench.folder / store).rglob("text.txt")).stat().st_size
        require(saved >= least_text, f"only {saved:,} bytes of the text of {path} were saved")
        return done

    def archive(self, store: str, urls: list[str]) -> Measured:
        job = Job("archive", [self.bench.write("urls.txt", urls)], PAGES_ONLY | {"store": store})
        return self.bench.job(job, len(urls), ["new"])


def compare(name: str, job: Callable[[int], Measured], size: int, unit: str, memory: int) -> None:
    one, usual, large = job(1), job(size), job(10 * size)
    ratio = large.seconds / usual.seconds / 10
    # Start-up weighs more on the smaller run, which flatters the plain ratio.
    work = usual.seconds - one.seconds
    net = (large.seconds - one.seconds) / work / 10 if work > one.seconds / 2 else None
    peak = against(large.megabytes, memory, f"{large.megabytes:,.0f}")
    print_row(
        name,
        f"{size:,} → {10 * size:,} {unit}",
        f"{duration(usual.seconds)} → {duration(large.seconds)}",
        f"{duration(usual.seconds / size)} → {duration(large.seconds / size / 10)}",
        against(ratio, TARGET, f"{ratio:.2f}"),
        "–" if net is None else against(net, TARGET, f"{net:.2f}"),
        f"{usual.megabytes:,.0f} → {peak} MB",
    )


def run(bench: Bench) -> None:
    with serving(bench.folder, max(HOSTS + 1, 10 * bench.size(USUAL_HOSTS))) as server:
        growth = Growth(bench, server)
        print_header(
            f"Targets: a ratio of time per unit of at most {TARGET}; `links` under "
            f"{LINKS_MB} MB and `archive` under {ARCHIVE_MB:,} MB; bold is over. "
            "The second ratio takes off the time of the same job on one unit, and is left out "
            "where too little remains to measure.",
            *("Job", "Size", "Time", "Per unit", "Ratio", "Without start-up", "Memory"),
        )
        spider = f"links, `scrapy crawl`, 1 in {SHORT_ONE_IN} short"
        for name, job, usual, unit, memory in (
            ("links, offline", growth.offline_links, 100_000, "links", LINKS_MB),
            (spider, growth.spider_links, 100_000, "links", LINKS_MB),
            ("archive, 1 KB pages", growth.archive_pages, USUAL_PAGES, "pages", ARCHIVE_MB),
            ("update, 1 KB pages", growth.update_pages, USUAL_PAGES, "pages", ARCHIVE_MB),
            ("archive, a page a host", growth.archive_hosts, USUAL_HOSTS, "hosts", ARCHIVE_MB),
            ("archive, one page", growth.archive_long_page, 2_000, "KB", ARCHIVE_MB),
            ("archive, one PDF", growth.archive_long_pdf, 200, "pages", ARCHIVE_MB),
        ):
            compare(name, job, bench.size(usual), unit, memory)

        stored = 10 * bench.size(USUAL_PAGES)
        empty, large = growth.add_one_url(0), growth.add_one_url(stored)
        print_header("Adding one URL.", "To an empty store", f"To {stored:,} pages", "Ratio")
        ratio = large.seconds / empty.seconds
        shown = against(ratio, TARGET, f"{ratio:.2f}")
        print_row(duration(empty.seconds), duration(large.seconds), shown)
