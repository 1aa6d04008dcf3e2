import json
import subprocess
import sys
from pathlib import Path

import pytest

from trapper.errors import UsageError
from trapper.tables.merge import merge_outputs
from trapper.tables.writer import SUFFIXES, open_writer


def shard(name, *numbers):
    with open_writer(name, ["row", "input", "result"]) as out:
        out.write_all([n, f"https://example.org/{n}", f"@name{n}"] for n in numbers)
    return name


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_input_order_and_no_duplicates(save, suffix):
    a, b = shard(f"a{suffix}", 10, 1, 3), shard(f"b{suffix}", 2, *range(4, 10))
    assert merge_outputs([shard(f"empty{suffix}"), a, b, a], "all.json") == 10
    assert json.loads(Path("all.json").read_text()) == [
        {"input": f"https://example.org/{n}", "result": f"@name{n}"} for n in range(1, 11)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "row;input;result\n2;a.org/x,y;é\n",
        "row\tinput\tresult\n2\ta.org/x,y\té\n",
        ' Row , input , result\n2.0,"a.org/x,y",é\n',
        'Part 2\n\nrow,input,result\n2,"a.org/x,y",é\n',
    ],
)
def test_a_shard_that_has_been_through_a_spreadsheet(save, content):
    assert merge_outputs([shard("a.csv", 1), save("b.csv", content, "utf-16")], "all.json") == 2
    assert json.loads(Path("all.json").read_bytes())[1] == {"input": "a.org/x,y", "result": "é"}


def test_json_types_survive(save):
    merge_outputs([save("a.jsonl", '{"row": 1, "hops": ["x"], "n": null}\n')], "all.jsonl")
    assert Path("all.jsonl").read_text() == '{"hops": ["x"], "n": null}\n'


def test_links_of_one_cell_in_several_shards(save):
    a = save("a.csv", "row,input,result\n1,x,1\n1,x,1\n")
    b = save("b.csv", "row,input,result\n1,y,2\n")
    merge_outputs([a, b, a], "all.txt")
    assert Path("all.txt").read_text() == "1\n1\n2\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("row,input,result\n4,a,b\n", "row 2 is in none of the files, nor are 1 more"),
        ("input,result\na,b\n", "b.csv: no `row` column"),
        ("row,input,title\n2,a,b\n", "b.csv: its columns differ.*result, title"),
        ("row,input,result\nx,a,b\n", "b.csv, line 2: 'x' is not a row number"),
        ("row,input,result\n2,a", "b.csv, line 2: 2 cells"),
    ],
)
def test_refusals_write_nothing(save, content, message):
    with pytest.raises(UsageError, match=message):
        merge_outputs([shard("a.csv", 1), save("b.csv", content)], "all.csv")
    assert not Path("all.csv").exists()


def test_command(save):
    command = [sys.executable, "-m", "trapper", "merge", shard("a.csv", 2), shard("b.csv", 1)]
    assert subprocess.run([*command, "-o", "all.txt"]).returncode == 0
    assert Path("all.txt").read_text() == "@name1\n@name2\n"
    assert subprocess.run([*command, "-o", "a.csv"]).returncode == 2
    assert subprocess.run([*command, "missing.csv"]).returncode == 2
