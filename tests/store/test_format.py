"""format1/ was written by trapper from our own pages. Every later trapper must open it as it is."""

import shutil
from pathlib import Path

from tests.support.stores import save
from trapper.store.housekeeping import housekeeping
from trapper.store.store import Store
from trapper.store.verify import verify

SITE = "http://harbour.example"


def test_a_format_1_store_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "archive")
    with Store.open(folder) as store:
        assert list(verify(store)) == []
        assert housekeeping(store, dry_run=True).moved == {}
        assert [(s.source.url, s.version, s.last_check.outcome) for s in store.states()] == [
            (f"{SITE}/minutes.pdf", 1, "unchanged"),
            (f"{SITE}/noise", 1, "gone"),
            (f"{SITE}/water", 2, "changed"),
        ]
        assert [hit.version for hit in store.search('"35 milligrams"', collection="rules")] == [2]
        assert store.read(store.record(f"{SITE}/water", 2).images[0].filename).startswith(b"<svg")
        assert store.latest_capture(f"{SITE}/noise").body == b"<h1>Not found</h1>"
        assert [run.job for run in store.runs()] == ["update", "archive"]
        save(store, f"{SITE}/water", "A third version.")
        assert [record.version for record in store.versions(f"{SITE}/water")] == [1, 2, 3]
