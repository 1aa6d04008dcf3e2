"""The benchmarks run and check their work. No time is asserted."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import features, pages
from benchmarks.bench import Bench, Job, Unfinished
from benchmarks.process import measure
from tests.support import pdfs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")


def benchmarks(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "benchmarks", *arguments],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


@pytest.mark.parametrize(
    ("scenario", "last_row"),
    [
        ("features", "| pdf | 1 PDF |"),
        ("startup", "| `trapper report` |"),
        ("growth", "| To an empty store | To 100 pages |"),
        ("web", "| Memory |"),
        ("store", "| diff, a 2-page PDF"),
    ],
)
def test_scenario_runs_alone(scenario, last_row):
    done = benchmarks(scenario, "--quick")
    assert done.returncode == 0, done.stdout + done.stderr
    assert last_row in done.stdout
    assert [line for line in done.stdout.splitlines() if line[:2] == "##"] == [f"## {scenario}"]


@pytest.mark.parametrize("arguments", [["speed"], ["--scale", "0"], ["--corpus", "nowhere"]])
def test_refuses_bad_usage(arguments):
    done = benchmarks(*arguments)
    assert done.returncode == 2 and "Traceback" not in done.stderr


@pytest.mark.parametrize(("rows", "good"), [(2, "domain"), (1, "account")])
def test_a_run_that_did_other_work_does_not_count(tmp_path, rows, good):
    bench = Bench(tmp_path, scale=0.001)
    job = Job("links", [bench.write("lines.txt", ["https://site.example/a"])], {"offline": True})
    with pytest.raises(Unfinished, match="'domain': 1"):
        bench.job(job, rows, [good])


def test_memory_counts_child_processes(tmp_path):
    child = "import time; held = b'x' * 200 * 2**20; time.sleep(1)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert 200 < measure([sys.executable, "-c", parent], tmp_path, {}).megabytes < 300


def test_reads_a_corpus_without_its_locked_pdfs(tmp_path):
    page, report = pages.note(1), pages.pdf(1, 1)
    for name, body in {
        "pages/a.html.gz": gzip.compress(page),
        "pdfs/locked.pdf": pdfs.prose_pdf(["Secret."], locked=True),
        "pdfs/open.pdf": report,
        "pdfs.jsonl": b'{"id": "locked", "password": "x"}\n{"id": "open"}\n',
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(body)
    large = features.Features(Bench(tmp_path, corpus=tmp_path), None, features.LARGE, "Large")
    assert (list(large.page_bodies()), list(large.pdf_bodies())) == ([page], [report])
