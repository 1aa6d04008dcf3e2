"""The options of `links`."""

from dataclasses import dataclass

from trapper.options import declare
from trapper.options.common import InputOptions, JobOptions
from trapper.options.declare import flag, option, repeated


@dataclass(frozen=True, kw_only=True)
class LinksOptions(JobOptions, InputOptions):
    unshorten: bool = flag("Expand short links. Alone, the result is the long URL.", short="-u")
    clean: bool = flag("Reduce links to accounts and hosts. Alone, expand nothing.", short="-c")
    offline: bool = flag("Use no network: what only it could tell is needs_fetch.")
    shortener: tuple[str, ...] = repeated("One more host of short links.", metavar="HOST")
    follow_all: bool = flag("Treat every link as possibly short.")
    junk: tuple[str, ...] = repeated(
        "Lines that match this regular expression are not_url.", metavar="PATTERN"
    )
    counts: str = option(
        "", declare.path, "Write shares and distinct posts by account or host.", metavar="FILE"
    )
    by: str = option(
        "", declare.text, "Make --counts an edge list from this column.", metavar="COLUMN"
    )
    report: str = option("", declare.path, "Draw the result in one HTML page.", metavar="FILE")
    cache: str = option(
        "links-cache.sqlite",
        declare.path,
        'Keep answers here, or "" for nowhere. Default: ./links-cache.sqlite.',
        metavar="FILE",
    )

    @property
    def expands(self) -> bool:
        return self.unshorten or not self.clean

    @property
    def cleans(self) -> bool:
        return self.clean or not self.unshorten
