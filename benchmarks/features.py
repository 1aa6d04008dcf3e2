"""Every job through the command, `scrapy crawl` and the library, on a small and a large input."""

import gzip
import json
from collections.abc import Iterator, Sequence
from itertools import islice

from benchmarks import links, pages
from benchmarks.bench import (
    INTERFACES,
    LOOPBACK,
    PAGES_ONLY,
    Bench,
    Job,
    duration,
    print_header,
    print_row,
    require,
)
from benchmarks.server import Server, address, serving

HOSTS = 100  # host 0 is the shortener
PDF_PAGES = 20
SMALL = {"lines": 100, "short links": 10, "pages": 5, "PDFs": 1}
LARGE = {"lines": 100_000, "short links": 5_000, "pages": 500, "PDFs": 20}
CORPUS_FAILURES = 0.1  # real files include walls, empty shells and scans


class Features:
    """Prints one row of the table for each feature."""

    def __init__(self, bench: Bench, server: Server, sizes: dict[str, int], label: str) -> None:
        self.bench, self.server, self.sizes, self.label = bench, server, sizes, label

    def links(self) -> None:
        bench, lines, short = self.bench, self.sizes["lines"], self.sizes["short links"]
        offline = Job("links", [bench.write("lines.txt", links.shared(lines))], {"offline": True})
        self.row("links, offline", offline, lines, "lines", links.STATUSES, requests=0)
        urls = (self.server.url(0, f"/s/{n % HOSTS + 1}/{n}") for n in range(short))
        inputs, options = [bench.write("short.txt", urls)], LOOPBACK | {"cache": "{store}.sqlite"}
        unshorten = Job("links", inputs, options | {"shortener": address(0)})
        self.row("links, unshorten", unshorten, short, "short links", ["domain"])
        options = LOOPBACK | {"cache": "{store}-follow.sqlite", "follow_all": True}
        self.row(
            "links, follow", Job("links", inputs, options), short, "short links", ["domain"], 2
        )

    def pages(self) -> None:
        paths = self.serve(self.page_bodies(), "html")
        inputs, count = [self.list_of(paths)], len(paths)
        meta = Job("meta", inputs, LOOPBACK | {"render": "never"})
        # meta_from_url takes one URL, and runs a crawl for it.
        interfaces = INTERFACES if self.sizes is SMALL else INTERFACES[:2]
        self.row("meta", meta, count, "pages", ["ok"], interfaces=interfaces)
        saved = Job("meta", [path.lstrip("/") for path in paths], {"render": "never"})
        self.row("meta, saved files", saved, count, "pages", ["ok"], requests=0)
        options = PAGES_ONLY | {"store": "{store}"}
        self.row("archive", Job("archive", inputs, options), count, "pages", ["new"])
        update = Job("update", [], options)
        self.row("update, same bytes", update, count, "pages", ["unchanged"])
        self.server.change_bytes()
        self.row("recheck, new bytes", update, count, "pages", ["unchanged"])

    def pdfs(self) -> None:
        paths = self.serve(self.pdf_bodies(), "pdf")
        options = PAGES_ONLY | {"store": "{store}-pdf", "ocr": "never"}
        self.row("pdf", Job("archive", [self.list_of(paths)], options), len(paths), "PDFs", ["new"])

    def row(
        self,
        feature: str,
        job: Job,
        count: int,
        unit: str,
        good: Sequence[str],
        requests: int = 1,
        interfaces: Sequence[str] = INTERFACES,
    ) -> None:
        real = self.bench.corpus and unit in ("pages", "PDFs")
        failed = 1 + int(CORPUS_FAILURES * count) if real and count > 1 else 0
        runs = []
        for number, interface in enumerate(interfaces):
            store = f"{self.label}-{number}"  # no interface gains from another's work
            options = {
                name: value.format(store=store) if isinstance(value, str) else value
                for name, value in job.options.items()
            }
            own = Job(job.name, job.inputs, options)
            runs.append(self.bench.job(own, count, good, interface, failed))
            sent = self.server.take_count()
            require(sent >= requests * count, f"{feature} ({interface}) sent {sent:,} requests")
        times = [duration(run.seconds) for run in runs] + ["–"] * (len(INTERFACES) - len(runs))
        rate, memory = f"{count / runs[0].seconds:,.0f}", f"{runs[0].megabytes:,.0f} MB"
        size = f"{count:,} {unit.removesuffix('s') if count == 1 else unit}"
        print_row(feature, size, *times, rate, memory)

    def serve(self, bodies: Iterator[bytes], suffix: str) -> list[str]:
        return [self.bench.serve_file(f"{n}.{suffix}", body) for n, body in enumerate(bodies)]

    def list_of(self, paths: list[str]) -> str:
        urls = (self.server.url(n % HOSTS + 1, path) for n, path in enumerate(paths))
        return self.bench.write("urls.txt", urls)

    def page_bodies(self) -> Iterator[bytes]:
        if not self.bench.corpus:
            return map(pages.article, range(self.sizes["pages"]))
        files = sorted(self.bench.corpus.glob("pages/*.html.gz"))
        return self.share_of([gzip.decompress(file.read_bytes()) for file in files], "pages")

    def pdf_bodies(self) -> Iterator[bytes]:
        if not (corpus := self.bench.corpus):
            return (pages.pdf(number, PDF_PAGES) for number in range(self.sizes["PDFs"]))
        notes = corpus / "pdfs.jsonl"
        lines = notes.read_bytes().splitlines() if notes.exists() else []
        locked = {note["id"] for note in map(json.loads, lines) if "password" in note}
        files = (file for file in sorted(corpus.glob("pdfs/*.pdf")) if file.stem not in locked)
        return self.share_of([file.read_bytes() for file in files], "PDFs")

    def share_of(self, bodies: list[bytes], unit: str) -> Iterator[bytes]:
        return islice(bodies, SMALL[unit] if self.sizes is SMALL else self.bench.size(len(bodies)))


def run(bench: Bench) -> None:
    large = {unit: bench.size(size) for unit, size in LARGE.items()}
    sizes = {"Small": SMALL} if bench.quick else {"Small": SMALL, "Large": large}
    files = "real" if bench.corpus else "generated"
    with serving(bench.folder, HOSTS + 1) as server:
        for label, size in sizes.items():
            print_header(
                f"{label} input: {files} pages and PDFs, with no pacing, images or browser. "
                "The last two columns are the command's.",
                *("Feature", "Input", "Command", "`scrapy crawl`", "Library"),
                *("Rows a second", "Memory"),
            )
            features = Features(bench, server, size, label)
            features.links()
            features.pages()
            features.pdfs()
