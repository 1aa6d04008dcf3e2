"""The options that all four jobs share."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from trapper.errors import UsageError
from trapper.options import declare
from trapper.options.declare import Options, flag, option, repeated
from trapper.options.headers import HeadersByHost, headers_by_host
from trapper.store.identity import Shard
from trapper.tables.writer import STANDARD_OUTPUT, is_same_file, partial_name


def shard(value: Any) -> Shard:
    spelling = value if isinstance(value, str) else "/".join(map(str, value))
    match = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", spelling)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError(f"expected I/N with I from 1 to N, such as 2/3, not {value!r}")
    return int(match[1]), int(match[2])


def proxies(value: Any) -> Mapping[str, str]:
    """One proxy for everything, or one for each scheme."""
    by_scheme = value if isinstance(value, Mapping) else {"http": value, "https": value}
    checked = {}
    for scheme, given in by_scheme.items():
        url = declare.text(given).strip()
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            port = parts.port
        except ValueError:  # its message would quote a part of the password
            raise ValueError("not a valid address; percent-encode a password's / ? and #") from None
        if parts.scheme not in ("http", "https") or not parts.hostname or port == 0:
            raise ValueError("a proxy must be an http:// or https:// address")
        checked[str(scheme).lower().rstrip(":/")] = parts.geturl()
    return checked


def assignments(value: Any) -> Mapping[str, object]:
    if isinstance(value, Mapping):
        return value
    pairs = [each.partition("=") for each in declare.texts(value)]
    if not all(name and equals for name, equals, _ in pairs):
        raise ValueError("expected NAME=VALUE")
    return {name: setting for name, _, setting in pairs}


@dataclass(frozen=True, kw_only=True)
class JobOptions(Options):
    """Where an option is None, the Scrapy setting of the same meaning decides."""

    output: str = option(
        "",
        declare.path,
        "Write the rows here; the suffix picks CSV, JSON Lines or xlsx. Default: standard output.",
        metavar="FILE",
        short="-o",
    )
    quiet: bool = flag("No progress or summary: print only what needs attention.", short="-q")
    shard: Shard | None = option(None, shard, "Do only part I of N, split by host.", metavar="I/N")
    delay: float | None = option(
        None, declare.seconds, "Seconds between requests to one host. Default: 0.25.", metavar="S"
    )
    concurrency: int | None = option(
        None, declare.count, "Requests at once, at most 4 to one host. Default: 128.", metavar="N"
    )
    timeout: float | None = option(
        None, declare.positive_seconds, "Seconds for one whole request. Default: 60.", metavar="S"
    )
    proxy: Mapping[str, str] | None = option(
        None, proxies, "Use this proxy. Default: https_proxy and http_proxy.", metavar="URL"
    )
    headers: HeadersByHost | None = option(
        None, headers_by_host, "A JSON file of headers and cookies by host.", metavar="FILE"
    )
    obey_robots: bool = flag("Skip what robots.txt disallows.")
    allow_private: bool = flag("Allow addresses that are not public, such as localhost.")
    set: Mapping[str, object] | None = option(
        None, assignments, "A Scrapy setting.", metavar="NAME=VALUE", short="-s", repeatable=True
    )

    def protect_files(self, given: Mapping[str, object]) -> None:
        files = {}
        for name, declaration in self.declarations().items():
            # A JSON file's option holds its content by now, and a default was never given.
            value = getattr(self, name) if given.get(name) is None else given[name]
            if declaration.metavar == "FILE" and isinstance(value, str | os.PathLike):
                files[f"--{name.replace('_', '-')}"] = declare.path(value)
        files = {k: v for k, v in files.items() if v not in ("", os.devnull, *STANDARD_OUTPUT)}
        for (one, file), (other, its_file) in combinations(files.items(), 2):
            if is_same_file(Path(os.path.realpath(file)), its_file):
                both = f"{one} and {other}"
                raise UsageError(f"{both} need different files: one would overwrite {file}")
        if Path(self.output).suffix:
            partial = partial_name(self.output)
            for name in (*getattr(self, "input", ()), *files.values()):
                if is_same_file(Path(os.path.realpath(partial)), declare.path(name)):
                    raise UsageError(
                        f"{self.output}: if the run were stopped, its rows would go to {partial} "
                        "and overwrite an input; choose another name"
                    )


@dataclass(frozen=True, kw_only=True)
class InputOptions(Options):
    input: tuple[str, ...] = repeated("A URL, a file of them, or -.", metavar="INPUT")
    column: str = option("", declare.text, "The column that holds the URLs.", metavar="NAME")
