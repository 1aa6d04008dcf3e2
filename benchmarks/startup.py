"""How soon the quick things answer, beside `scrapy list`."""

import sys

from benchmarks import links
from benchmarks.bench import (
    Bench,
    against,
    duration,
    median,
    print_header,
    print_row,
    program,
    require,
)
from benchmarks.process import Measured
from tests.support import stores
from trapper.store.store import Store

TARGET = 0.25
ROUNDS = 9
BASELINE = "scrapy list"
CLASSIFY = "import trapper; print(trapper.classify('t.me/some_channel/1').result)"


def run(bench: Bench) -> None:
    bench.write("lines.txt", links.shared(20))
    with Store.open(bench.folder / "archive", create=True) as store:
        stores.fill(store, sources=5, versions=2)
    trapper = program("trapper")
    # Each command, and what it must print.
    commands = {
        BASELINE: ([program("scrapy"), "list"], "update"),
        "import trapper": (
            [sys.executable, "-c", "import trapper; print(dir(trapper))"],
            "Archive",
        ),
        "trapper.classify(…)": ([sys.executable, "-c", CLASSIFY], "t.me/some_channel"),
    } | {
        f"trapper {arguments}": ([trapper, *arguments.split()], expected)
        for arguments, expected in {
            "--help": "Commands:",
            "links lines.txt --offline": ",account,",
            "search story3": stores.generated_url(3),
            "status": "5 new, 5 changed",
            "export --current": stores.generated_url(4),
            "diff --terminal": "5 changed",
            "diff": "5 changed",
            "collect": "delivery",
            "verify": "10 versions",
            "report": "10 versions",
        }.items()
    }
    rounds = bench.size(ROUNDS, least=1 if bench.quick else 3)
    runs: dict[str, list[Measured]] = {name: [] for name in commands}
    for _ in range(rounds):  # in turns, so that a busy moment falls on all alike
        for name, (command, expected) in commands.items():
            runs[name].append(done := bench.run(command, log=False))
            require(expected in done.output, f"`{name}` printed:\n{done.output[-2000:]}")
    print_header(
        f"On 20 lines, or a store of 5 sources; the median of {rounds}. "
        f"Target: under {TARGET} of `{BASELINE}`; bold is over it.",
        *("Command", "Time", f"Share of `{BASELINE}`", "CPU time"),
    )
    baseline = median(runs[BASELINE]).seconds
    for name, measured in runs.items():
        middle = median(measured)
        share = middle.seconds / baseline
        shown = against(share, None if name == BASELINE else TARGET, f"{share:.2f}")
        print_row(f"`{name}`", duration(middle.seconds), shown, duration(middle.cpu_seconds))
