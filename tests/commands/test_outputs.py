"""No output lands on an input, and a stopped command leaves no draft."""

import gzip
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support.command import wait_until
from trapper.errors import UsageError
from trapper.options.links import LinksOptions
from trapper.options.pages import ArchiveOptions, MetaOptions, UpdateOptions
from trapper.reports.site.build import write_site
from trapper.store.store import Store

STALLED_WRITER = [
    "import time, pathlib, trapper.cli, trapper.tables.writer",
    "def stall(*_): pathlib.Path('stalled').touch(); time.sleep(600)",
    "trapper.tables.writer.RowWriter.__init__ = stall",
    "trapper.cli.main()",
]


@pytest.mark.parametrize(
    ("command", "number"),
    [
        ("links in.txt.gz --offline --shard 1/1 -o out/rows.xlsx", signal.SIGINT),
        ("links in.txt.gz --offline --shard 1/1 -o out/rows.csv", signal.SIGTERM),
        ("export -o out/rows.xlsx", signal.SIGTERM),
    ],
)
def test_signals_while_the_output_is_written_leave_nothing(trapper, archive, command, number):
    Path("in.txt.gz").write_bytes(gzip.compress(b"https://example.org/"))
    os.mkdir("temporary")
    trapper.write("stalling.py", STALLED_WRITER)
    environment = {"TMPDIR": os.path.abspath("temporary")}
    process = trapper.start(*command.split(), program="stalling", env=environment)
    wait_until(Path("stalled").exists)
    assert os.listdir("out")
    process.send_signal(number)
    if "--shard" in command:  # a crawl takes the first signal as a request to write its rows
        wait_until(lambda: process.send_signal(number) or process.poll() is not None)
    process.communicate(timeout=60)
    assert process.returncode == 1
    assert os.listdir("out") == os.listdir("temporary") == []


@pytest.mark.parametrize(
    ("options", "given", "message"),
    [
        (ArchiveOptions, {"output": "archive/format.json"}, "inside the store"),
        (UpdateOptions, {"output": "kept/a/source.json", "store": "kept"}, "inside the store"),
        (UpdateOptions, {"output": "a.json", "notify": "./a.json"}, "different files"),
        (MetaOptions, {"output": "a.json", "meta-keys": "a.json"}, "different files"),
        (LinksOptions, {"counts": "a.json", "headers": "a.json"}, "different files"),
        (LinksOptions, {"cache": "twin.json", "headers": "a.json"}, "different files"),
        (LinksOptions, {"report": "links-cache.sqlite"}, "--report and --cache"),
        (ArchiveOptions, {"output": "b.csv", "input": "b.partial.csv"}, "overwrite an input"),
        (UpdateOptions, {"output": "b.json", "notify": "b.partial.json"}, "overwrite an input"),
    ],
)
def test_a_job_keeps_its_outputs_off_its_other_files(store, options, given, message):
    Path("a.json").write_text("{}")
    os.link("a.json", "twin.json")
    with pytest.raises(UsageError, match=message):
        options.parse(given)


def test_outputs_that_are_no_files_may_repeat():
    assert LinksOptions.parse({"output": os.devnull, "counts": os.devnull}).counts == os.devnull
    assert UpdateOptions.parse({"output": "-", "store": "."}).output == "-"


def test_a_folder_of_the_report_cannot_be_the_store(tmp_path):
    with Store.open(tmp_path / "sources", create=True) as store:
        with pytest.raises(UsageError, match="inside the store"):
            write_site(store, tmp_path)
        assert os.listdir(tmp_path) == ["sources"]


def test_collect_does_not_deliver_over_its_input(archive, monkeypatch):
    url = "https://example.org/rules"
    text = Path(archive.collect(url)[0]["file"])
    text.write_text(url)
    with pytest.raises(UsageError, match="overwrite an input"):
        archive.collect(text, overwrite=True)
    assert text.read_text() == url
    with open(text.with_name("manifest.csv")) as manifest:
        monkeypatch.setattr(sys, "stdin", manifest)
        with pytest.raises(UsageError, match="overwrite an input"):
            archive.collect("-")
