import json

import pytest

from tests.support.command import LOOPBACK
from trapper.store.store import Store


class Tracker:
    """The archive commands on one store, with no browser."""

    def __init__(self, trapper):
        self.trapper = trapper
        self.folder = trapper.folder / "archive"

    def archive(self, *rows, options=()):
        rows = [{"url": row} if isinstance(row, str) else row for row in rows]
        self.trapper.write("in.jsonl", map(json.dumps, rows))
        return self.trapper.rows("archive", "in.jsonl", *LOOPBACK, "--render", "never", *options)

    def update(self, *options):
        return self.trapper.rows("update", *LOOPBACK, "--render", "never", *options)

    def outcomes(self, *options):
        return [row["outcome"] for row in self.update(*options)]

    def versions(self, url):
        with Store.open(self.folder) as store:
            return store.versions(url)

    def source(self, url):
        with Store.open(self.folder) as store:
            return store.state(url).source

    def path(self, url, version, name):
        with Store.open(self.folder) as store:
            return self.folder / store.path(url, version, name)

    def text(self, url, version):
        return self.path(url, version, "text.txt").read_text(encoding="utf-8")


@pytest.fixture
def tracker(trapper):
    return Tracker(trapper)
