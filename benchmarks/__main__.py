"""Time trapper as whole processes against a loopback server, and print Markdown tables."""

import argparse
import math
import os
import platform
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from benchmarks import features, growth, startup, store, web
from benchmarks.bench import QUICK, Bench, Unfinished

SCENARIOS = {
    "features": features.run,
    "startup": startup.run,
    "growth": growth.run,
    "web": web.run,
    "store": store.run,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)}; default: all"
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="FOLDER",
        help="give `features` the real files in pages/*.html.gz and pdfs/*.pdf; "
        "a PDF with a `password` in pdfs.jsonl is left out",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--scale", type=float, default=1, help="a share of the full sizes: 0.1")
    size.add_argument(
        "--quick",
        action="store_const",
        dest="scale",
        const=QUICK,
        help="tiny sizes, only to see that everything runs",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.scenarios if name not in SCENARIOS]:
        parser.error(f"no scenario {unknown[0]!r}; choose from {', '.join(SCENARIOS)}")
    if not 0 < arguments.scale <= 1:
        parser.error("--scale must be above 0 and at most 1")
    for pattern in ("pages/*.html.gz", "pdfs/*.pdf") if arguments.corpus else ():
        if not any(arguments.corpus.glob(pattern)):
            parser.error(f"{arguments.corpus} has no {pattern}")
    if sys.platform != "linux":
        parser.error("the benchmarks need Linux, for /proc and for its many loopback addresses")
    return arguments


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GB of memory, Linux {platform.release()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, "
        f"trapper {version('trapper')}, Scrapy {version('scrapy')}."
    )


def main() -> int:
    arguments = parse_arguments()
    print(f"# Benchmarks\n\n{hardware()}")
    print("\nTimes are of whole processes, start-up included. Memory is the peak over all of them.")
    if not math.isclose(arguments.scale, 1):
        print(f"Sizes are scaled by {arguments.scale:g}; the targets are for the full sizes.")
    status = 0
    for name in dict.fromkeys(arguments.scenarios or SCENARIOS):
        print(f"\n## {name}", flush=True)
        start = time.perf_counter()
        with tempfile.TemporaryDirectory(prefix="trapper-benchmark-") as folder:
            try:
                SCENARIOS[name](Bench(Path(folder), arguments.scale, arguments.corpus))
            except Unfinished as error:
                print(f"\nThis scenario did not finish its work: {error}", flush=True)
                status = 1
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
