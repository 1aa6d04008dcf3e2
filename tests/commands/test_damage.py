"""No command passes over damage in silence, with the index or without."""

import shutil
from pathlib import Path

import pytest

from trapper import TrapperError

RULES = "https://example.org/rules"


def one(pattern):
    return min(Path("archive").glob(pattern))


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("harm", ["lost", "backdated"])
def test_an_older_version_does_not_pass_for_a_damaged_current_one(archive, harm, rebuild):
    record = one("pages/*/rules-*/2/record.json")
    if harm == "lost":
        shutil.rmtree(record.parent)
    else:
        record.write_bytes(record.read_bytes().replace(b"2026-01-02", b"2025-01-02"))
    archive.housekeeping(rebuild_index=rebuild)
    assert [row.url for row in archive.diffs().failed] == [RULES]
    assert [(row["outcome"], row["reason"]) for row in archive.collect(RULES)] == [
        ("failed", "damaged")
    ]
    assert ["/2/record.json" in line for line in archive.report().damage] == [True]
    for call in (
        lambda: archive.text(RULES),
        lambda: archive.export("all.warc.gz"),
        lambda: archive.export("current.csv", current=True),
    ):
        with pytest.raises(TrapperError, match=r"/2/record\.json"):
            call()


def test_verify_names_the_last_log_of_a_run_when_it_is_lost(archive):
    log = one("runs/*/checks-*")
    log.unlink()
    assert archive.verify() == [
        {"path": log.relative_to("archive").as_posix(), "problem": "missing"}
    ]


def test_the_report_names_a_damaged_image(archive):
    image = one("media/*/*")
    image.write_bytes(b"half")
    (line,) = archive.report().damage
    assert f"{image.name} is not as it was saved" in line


def test_a_time_mistyped_in_source_json_is_damage(archive):
    source = one("pages/*/rules-*/source.json")
    source.write_bytes(source.read_bytes().replace(b"2026-01-01", b"1 Jan 2026"))
    archive.housekeeping(rebuild_index=True)
    assert [Path("archive", row["path"]) for row in archive.verify()] == [source]
    assert archive.report().sources == 3
