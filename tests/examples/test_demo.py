import csv
import subprocess
import sys
from pathlib import Path

import pytest

DEMO = Path(__file__).parents[2] / "examples" / "demo.py"
POLICY = "http://harbour-board.example/discharge-policy"
REPORT = "http://harbour-board.example/reports/water-quality.pdf"
NEWS = "http://harbour-gazette.example/news/"

pytestmark = pytest.mark.xdist_group("demo")


def run_demo(*arguments, cwd=None):
    command = [sys.executable, DEMO, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A run in the default folder, over what an earlier run left there."""
    folder = tmp_path_factory.mktemp("round") / "demo"
    folder.mkdir()
    (folder / ".made-by-trapper-demo").touch()
    (folder / "stale.txt").touch()
    done = run_demo(cwd=folder.parent)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout


@pytest.fixture
def demo(finished):
    return finished[0]


@pytest.fixture
def printed(finished):
    return finished[1]


def table(path, key, value):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [(row[key], row[value]) for row in csv.DictReader(file)]


def test_shows_every_command_and_what_to_open(demo, printed):
    commands = [line.split()[2] for line in printed.splitlines() if line.startswith("$ trapper ")]
    assert " ".join(dict.fromkeys(commands)) == (
        "links meta archive update diff collect search export verify report"
    )
    named = [line.split()[0] for line in printed.partition("Open these")[2].splitlines()[2:]]
    assert "demo/report/index.html" in named
    assert all((demo.parent / name).exists() for name in named)
    assert not (demo / "stale.txt").exists()


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("sources.csv", "source_urls,opening,middle,closing,collection"),
        ("cutoffs.csv", "source_urls,yyyy,mm,dd"),
        ("reading-list.csv", "source_urls,collection"),
    ],
)
def test_tables_have_the_plain_columns(demo, name, header):
    assert (demo / name).read_text().splitlines()[0] == header


def test_asks_only_its_own_hosts(demo):
    asked = {line.split()[2] for line in (demo / "requests.log").read_text().splitlines()}
    hosts = {url.removeprefix("http://").partition("/")[0] for url in asked}
    assert hosts == {"short.example", "harbour-board.example", "harbour-gazette.example"}


def test_counts_links(demo):
    assert dict(table(demo / "counts.csv", "result", "shares")) == {
        "harbour-gazette.example": "3",
        "t.me/harbour_board_example": "3",
        "x.com/gazette_example": "2",
        "harbour-board.example": "1",
        "tiktok.com/@ferry.example": "1",
    }
    rows = table(demo / "links.csv", "input", "status")
    assert [line for line, _ in rows] == (demo / "shared.txt").read_text().splitlines()
    assert [line for line, status in rows if status == "failed"] == ["http://short.example/expired"]
    assert "t.me/harbour_board_example" in (demo / "links.html").read_text(encoding="utf-8")


def test_reads_metadata(demo):
    assert table(demo / "meta.csv", "title", "author") == [
        ("Ferry fares to rise in May", "Transport Desk"),
        ("Council approves a higher sea wall", "Council Desk"),
        ("Oyster beds reopen after clean samples", "Environment Desk"),
    ]


def test_only_the_real_edit_makes_a_version(demo):
    saved = [POLICY, REPORT, *(NEWS + name for name in ("oyster-beds", "ferry-fares", "sea-wall"))]
    dead = {NEWS + "withdrawn": "failed"}
    archived = dict(table(demo / "archived.csv", "url", "outcome"))
    assert archived == dict.fromkeys(saved, "new") | dead
    updated = dict(table(demo / "updated.csv", "url", "outcome"))
    assert updated == dict.fromkeys(saved, "unchanged") | {POLICY: "changed"} | dead
    versions = table(demo / "versions.csv", "url", "version")
    assert sorted(versions) == sorted([(POLICY, "2"), *((url, "1") for url in saved)])
    assert len(list(demo.glob("archive/media/*/*.svg"))) == 3
    # The noise was really downloaded, not skipped as "not modified".
    assert (demo / "requests.log").read_text().count(f"200 GET {NEWS}ferry-fares") == 3


def test_shows_the_edit(demo, printed):
    assert "under [-25-]{+45+} milligrams" in printed
    [page] = (path for path in demo.glob("diffs/*.html") if path.name != "index.html")
    html = page.read_text(encoding="utf-8")
    assert "25</del>" in html and "45</ins>" in html
    assert "Discharge policy" in (demo / "report/index.html").read_text(encoding="utf-8")


def test_collects_current_clean_texts(demo):
    policy, report = (
        path.read_text(encoding="utf-8") for path in sorted(demo.glob("delivery/week-1/*.txt"))
    )
    assert policy.startswith("This policy applies") and "under 45 milligrams" in policy
    assert "Was this page useful" not in policy
    assert "took 144 samples" in report
    [article] = (path.read_text(encoding="utf-8") for path in demo.glob("delivery/week-2/*.txt"))
    assert "reopened on Saturday" in article and "Advertisement" not in article


def test_searches_and_verifies(printed):
    found = printed.partition("$ trapper search")[2].partition("$ trapper")[0]
    urls = {line for line in found.splitlines() if line.startswith("http")}
    assert urls == {POLICY, REPORT, NEWS + "oyster-beds"}
    assert "6 versions and 3 images" in printed.partition("$ trapper verify")[2]


@pytest.mark.parametrize("target", ["", "thesis.txt"])
def test_leaves_alone_what_it_did_not_make(tmp_path, target):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    done = run_demo(tmp_path / target)
    assert done.returncode == 1 and "left alone" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Years of work."]
