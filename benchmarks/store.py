"""The commands that read a large store, and the diff of a long PDF."""

from collections.abc import Callable

from warcio.archiveiterator import ArchiveIterator

from benchmarks import pages
from benchmarks.bench import (
    PAGES_ONLY,
    Bench,
    Job,
    against,
    duration,
    print_header,
    print_row,
    require,
)
from benchmarks.server import serving
from tests.support import stores
from trapper.store.store import Store

SOURCES, VERSIONS_EACH = 10_000, 5
PDF_PAGES, EDIT_EVERY = 300, 5
AT_ONCE = 1  # second


def run(bench: Bench) -> None:
    sources = bench.size(SOURCES)
    versions, middle = sources * VERSIONS_EACH, sources // 2
    with Store.open(bench.folder / "archive", create=True) as store:
        stores.fill(store, sources, VERSIONS_EACH)
    print_header(
        f"{sources:,} sources and {versions:,} versions of 600 words. "
        f"Target for searches and for one URL's diff: under {AT_ONCE} s; bold is over it.",
        *("Command", "Time", "CPU time", "Memory"),
    )

    def row(name: str, command: str, did: Callable[[str], bool], limit: int | None = None) -> None:
        done = bench.trapper(*command.split())
        require(did(done.output), f"`trapper {command}` printed:\n{done.output[-2000:]}")
        seconds = against(done.seconds, limit, duration(done.seconds))
        print_row(name, seconds, duration(done.cpu_seconds), f"{done.megabytes:,.0f} MB")

    def prints(text: str, times: int = 1) -> Callable[[str], bool]:
        return lambda output: output.count(text) >= times

    def writes(pattern: str, count: int) -> Callable[[str], bool]:
        return lambda _: sum(1 for _ in bench.folder.glob(pattern)) >= count

    def exported(_: str) -> bool:
        return sum(1 for _ in bench.rows("all.csv")) == versions

    def in_warc(_: str) -> bool:
        with open(bench.folder / "all.warc.gz", "rb") as file:
            records = ArchiveIterator(file, no_record_parse=True)
            return sum(record.rec_type == "response" for record in records) == versions

    url = stores.generated_url(middle)
    common = bench.folder.glob("archive/pages/*/*/*/text.txt")
    word = commonest_word(next(common).read_text(encoding="utf-8"))
    row("diff, one URL", f"diff {url} -o one", prints(f"{{+{VERSIONS_EACH}"), AT_ONCE)
    row("search, a rare word", f"search story{middle}", prints(url), AT_ONCE)
    row("search, a word in most texts", f"search {word}", prints("https://", 2), AT_ONCE)
    row("search, the same in all versions", f"search {word} --all", prints("https://", 2), AT_ONCE)
    row("diff, every source", "diff", writes("diffs/*.html", sources + 1))
    row("collect", "collect", writes("delivery/*/*.txt", sources))
    row("export, CSV", "export --all -o all.csv", exported)
    row("export, WARC", "export --all -o all.warc.gz", in_warc)
    row("report", "report", writes("report/sources/*.html", sources))
    row("verify", "verify", prints(f"{versions:,} versions"))

    length = bench.size(PDF_PAGES)
    edited = range(0, length, EDIT_EVERY)
    url = archive_edited_pdf(bench, length, edited)
    name = f"diff, a {length}-page PDF with edits on {len(edited)}"
    row(name, f"diff {url} --store pdf -o pdf-diff", prints("{+ninety+}", len(edited)), AT_ONCE)


def commonest_word(text: str) -> str:
    words = text.split()
    return max(sorted(set(words)), key=words.count)


def archive_edited_pdf(bench: Bench, length: int, edited: range) -> str:
    with serving(bench.folder, 1) as server:
        for edits, outcome in (((), "new"), (edited, "changed")):
            url = server.url(0, bench.serve_file("long.pdf", pages.pdf(0, length, edits)))
            bench.job(Job("archive", [url], PAGES_ONLY | {"store": "pdf"}), 1, [outcome])
    return url
