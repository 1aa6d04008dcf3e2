"""A web like the real one: TLS, latency, images, hosts that hang, and input sorted by host."""

import math
from itertools import pairwise

from benchmarks import pages
from benchmarks.bench import Bench, Job, against, duration, print_header, print_row, require
from benchmarks.server import AUTHORITY, TICK, serving
from trapper.settings import CONCURRENT_REQUESTS_PER_DOMAIN, DOWNLOAD_DELAY

TARGET = 1.3
LATENCY = 0.1
HANGING_HOSTS = 3


def run(bench: Bench) -> None:
    # The worst order: hosts that hang come first, and those with most pages last.
    hanging = [bench.size(8, least=1)] * HANGING_HOSTS
    answering = [2] * bench.size(150) + [bench.size(20)] * bench.size(10)
    timeout = bench.size(8, least=4)
    with serving(bench.folder, len(hanging + answering), tls=True, latency=LATENCY) as server:
        urls = [
            server.url(h, f"/hang/{n}") for h, count in enumerate(hanging) for n in range(count)
        ]
        for host, count in enumerate(answering, len(hanging)):
            for _ in range(count):
                path = bench.serve_file(f"{len(urls)}.html", pages.article(len(urls)))
                urls.append(server.url(host, path))
        bench.variables["SSL_CERT_FILE"] = str(bench.folder / AUTHORITY)
        options = {"allow_private": True, "timeout": timeout, "render": "never"}
        job = Job("archive", [bench.write("urls.txt", urls)], options)
        done = bench.job(job, len(urls), ["new"], failed=sum(hanging))
        arrivals = server.take_arrivals()

    timed_out = sum(row["reason"] == "timeout" for row in bench.rows())
    require(timed_out == sum(hanging), f"{timed_out} rows timed out, not {sum(hanging)}")
    images = sum(1 for _ in bench.folder.glob("archive/media/*/*.png"))
    wanted = pages.IMAGES * sum(answering)
    require(images >= wanted, f"{images:,} images were saved, not {wanted:,}")

    # Worked out from the input, so that needless requests count against the run.
    by_pacing = (max(answering) * (1 + pages.IMAGES) - 1) * DOWNLOAD_DELAY + LATENCY
    by_timeouts = math.ceil(max(hanging) / CONCURRENT_REQUESTS_PER_DOMAIN) * timeout
    ratio = done.seconds / max(by_pacing, by_timeouts)
    series = [times for times in arrivals.values() if len(times) > 1]
    gaps = [later - earlier for times in series for earlier, later in pairwise(times)]
    rate = max((len(times) - 1) / (times[-1] - times[0]) for times in series)

    print_header(
        f"`trapper archive` at its default pace: {sum(answering):,} pages with {images:,} images "
        f"on {len(answering)} hosts, over TLS, each answer after {duration(LATENCY)}. "
        f"{HANGING_HOSTS} more hosts never answer, with `--timeout {timeout}`. "
        f"Gaps and rates are as the server's kernel stamped them, to within {duration(TICK)}; "
        "bold misses its target.",
        *("Measure", "Figure", "Target"),
    )
    print_row("The run", duration(done.seconds), "")
    print_row("What pacing forces", duration(by_pacing), "")
    print_row("What time-outs force", duration(by_timeouts), "")
    print_row("The run over what is forced", against(ratio, TARGET, f"{ratio:.2f}"), f"{TARGET}")
    smallest = against(DOWNLOAD_DELAY - TICK, min(gaps), duration(min(gaps)))
    print_row("The smallest gap at any host", smallest, duration(DOWNLOAD_DELAY))
    early = sum(gap < 0.9 * DOWNLOAD_DELAY for gap in gaps)
    print_row("Gaps more than a tenth short", against(early, 0, f"{early:,} of {len(gaps):,}"), "0")
    fastest = against(round(rate, 2), 1 / DOWNLOAD_DELAY, f"{rate:.2f}")
    print_row("Requests a second at the most hurried host", fastest, f"{1 / DOWNLOAD_DELAY:g}")
    print_row("CPU time", duration(done.cpu_seconds), "")
    print_row("Memory", f"{done.megabytes:,.0f} MB", "")
