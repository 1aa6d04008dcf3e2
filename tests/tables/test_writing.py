import csv
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from trapper.errors import UsageError
from trapper.tables.cells import csv_bytes
from trapper.tables.writer import SUFFIXES, carried_names, check_output, check_place, open_writer

COLUMNS = ["text", "n", "flag", "none", "list"]
ROW = ['é, "q"\n\u2028', -5, True, None, [{"a": 1}]]


def written(path, rows, columns=COLUMNS, **options):
    with open_writer(path, columns, **options) as out:
        out.write_all(rows)
    return path


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("new/out.TSV", "\t")])
def test_csv_opens_in_excel_and_pandas(tmp_path, name, separator):
    path = written(tmp_path / name, [ROW])
    assert path.read_bytes().startswith(b"\xef\xbb\xbftext")
    frame = pd.read_csv(path, sep=separator, keep_default_na=False)
    assert list(frame.columns) == COLUMNS
    assert frame.values.tolist() == [[ROW[0], -5, True, "", '[{"a": 1}]']]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_json_keeps_types(tmp_path, count):
    expected = [dict(zip(COLUMNS, ROW, strict=True))] * count
    lines = written(tmp_path / "out.jsonl", [ROW] * count).read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == expected
    assert json.loads(written(tmp_path / "out.json", [ROW] * count).read_bytes()) == expected


def test_values_that_json_and_utf8_lack(tmp_path):
    path = written(tmp_path / "out.jsonl", [[float("nan"), float("inf"), "\ud800"]], list("abc"))
    assert path.read_text() == '{"a": null, "b": null, "c": "\\ud800"}\n'


@pytest.mark.parametrize("text", ["=1+1", "+123", "-2+3", "@name", " =x", "\t=x", "\r=x", "'=x"])
def test_no_cell_is_a_formula(tmp_path, text):
    path = written(tmp_path / "out.csv", [[text, "", text]], [text, "b", "c"])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [[f"'{text}", "b", "c"], [f"'{text}", "", f"'{text}"]]
    assert csv_bytes([[text, "b", "c"], [text, "", text]]) == path.read_bytes()


def test_no_cell_is_a_formula_after_an_empty_one_in_tsv(tmp_path):
    path = written(tmp_path / "out.tsv", [["", "", "=x"], ["", "", "-1.5"]], list("abc"))
    assert path.read_bytes().endswith(b"\t\t'=x\r\n\t\t-1.5\r\n")


def test_text_file_has_a_line_a_row(tmp_path):
    rows = [["a", "x.com/a"], ["b", None], ["c", "two\nlines"]]
    path = written(tmp_path / "out.txt", rows, ["input", "result"], text_column="result")
    assert path.read_text() == "x.com/a\n\ntwo lines\n"
    with pytest.raises(UsageError, match="must end in"):
        written(path, [])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_failed_run_leaves_the_earlier_output(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), open_writer(path, COLUMNS) as out:
        out.write(ROW)
        raise KeyboardInterrupt
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def script(path):
    code = (
        "from trapper.tables.writer import open_writer\n"
        f"with open_writer({path!r}, ['a']) as out:\n"
        "    out.write_all([f'é{n}'] for n in range(50000))"
    )
    return [sys.executable, "-c", code]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_full_disk_leaves_the_earlier_output(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    done = subprocess.run(
        script(str(path)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert done.stderr.splitlines()[-1].startswith("OSError: [Errno 27]")
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_link_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "latest.csv"
    real.touch(mode=0o600)
    link.symlink_to(real)
    written(link, [ROW])
    assert link.is_symlink()
    assert real.stat().st_size and real.stat().st_mode & 0o777 == 0o600


def test_closed_pipe_is_no_error_and_pipes_get_utf8():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(script("-"), env=environment, **pipes) as process:
        assert process.stdout.read(6) == "a\né0\n".encode()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_terminal_gets_no_escapes(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    written(None, [["\x1b[2J"]], ["a"])
    assert capsys.readouterr().out == "a\n\\x1b[2J\n"


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("out.docx", "must end in"),
        ("out.txt", "must end in"),
        ("./in.csv", "overwrite an input"),
        ("link.csv", "overwrite an input"),
        ("export/result.json", "overwrite an input"),
        ("in.csv/out.csv", "not a folder"),
        ("folder.csv", "is a folder"),
        ("x" * 300 + ".csv", "cannot be written"),
    ],
)
def test_refused_outputs(save, output, message):
    os.symlink(save("in.csv", "url"), "link.csv")
    save("export/result.json", "{}")
    os.mkdir("folder.csv")
    with pytest.raises(UsageError, match=message):
        check_output(output, ["https://example.org", "in.csv", "export"])


@pytest.mark.parametrize("part", ["result.json", "messages.html", "chats/1/messages2.html"])
def test_no_part_of_an_export_is_overwritten(save, part):
    save("export/result.json", "{}")
    with pytest.raises(UsageError, match="overwrite an input"):
        check_place(save(f"export/{part}", "{}"), ["export"])
    check_place(save("export/report.html", "an earlier report"), ["export"])


def test_inputs_under_other_names_are_not_overwritten(save, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.symlink(save("pages/saved.html", "<p>"), "link.csv")
    for output, name in ((save("in.csv", "url"), "~/in.csv"), ("link.csv", "pages")):
        with pytest.raises(UsageError, match="overwrite an input"):
            check_output(output, [name])


def test_accepted_output_is_not_created(save, tmp_path):
    check_output("new/out.txt", ["-", "example.org"], text_ok=True)
    assert not list(tmp_path.iterdir())


def test_carried_names():
    assert carried_names(["note", "Status", "status", "input_status"], ["status"]) == [
        "note",
        "input_input_Status",
        "input_input_input_status",
        "input_status",
    ]
    assert carried_names(["status"], ["input", "status"]) == ["input_status"]


def test_dev_stdout_is_standard_output(capsys):
    written("/dev/stdout", [["x"]], ["a"])
    assert capsys.readouterr().out == "a\nx\n"
