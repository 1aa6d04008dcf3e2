import gzip
import io
import json
import os
import sys

import pandas as pd
import pytest

from trapper.errors import UsageError
from trapper.tables.reader import read_inputs, table_from
from trapper.tables.text import MAX_LINE, TOO_LONG

A, B, C = "https://example.org/a", "https://example.org/b?x=1,2;3", "https://example.com/c"
CLEAN = f'url,opening\n{A},"Café, déjà vu"\n"{B}",two\n'
ROWS = [(A, {"opening": "Café, déjà vu"}), (B, {"opening": "two"})]


def rows(*inputs, **options):
    return [(row.value, row.cells) for row in read_inputs(inputs, **options)]


def values(*inputs, **options):
    return [row.value for row in read_inputs(inputs, **options)]


SAME_TABLE = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": f'url;opening\n{A};Café, déjà vu\n"{B}";two\n',
    "tabs": f"url\topening\n{A}\tCafé, déjà vu\n{B}\ttwo\n",
    "bars": f"url|opening\n{A}|Café, déjà vu\n{B}|two\n",
    "separator line": f'sep=;\nurl;opening\n{A};Café, déjà vu\n"{B}";two\n',
    "spaces": f'url , opening \n  {A}\xa0, "Café, déjà vu"\n"{B}", two\n',
    "header as words": CLEAN.replace("url", "Source URLs"),
    "link column last": f'opening,LINK\n"Café, déjà vu",{A}\ntwo,"{B}"\n',
    "title": "My sources, 2024\n\n" + CLEAN,
    "title that is a column's name": "Links,\n" + CLEAN,
    "export details": "Exported from https://tool.example.org\nRows: 2\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,\n   \n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace('vu"\n', 'vu"\nurl,opening\n'),
    "code fence": f"```csv\n{CLEAN}```\n",
    "any name for the only links": CLEAN.replace("url", "Address"),
    "title and any name": "Reading list\n\n" + CLEAN.replace("url", "Address"),
}


@pytest.mark.parametrize("case", SAME_TABLE)
def test_table_as_people_save_it(save, case):
    assert rows(save("in.csv", SAME_TABLE[case])) == ROWS


@pytest.mark.parametrize("name", ["in.txt", "in", "in.CSV", "in.tsv"])
@pytest.mark.parametrize("case", ["clean", "tabs", "title", "any name for the only links"])
def test_table_under_any_name(save, name, case):
    assert rows(save(name, SAME_TABLE[case])) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "👩‍🔧✅"),
        ("utf-8", "<meta charset=koi8-r> é"),
        ("utf-8-sig", "Zoë"),
        ("utf-16", "Новости 中国"),
        ("cp1252", "it’s Müller’s café"),
        ("cp1251", "Новости дня"),
        ("cp1250", "Zażółć gęślą jaźń"),
        ("cp932", "日本のニュース"),
        ("gbk", "中国新闻网站"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 2000])
def test_encodings(save, encoding, text, plain_rows):
    content = "url,note\n" + f"{A},x\n" * plain_rows + f"{C},{text}\n"
    assert rows(save("in.csv", content, encoding))[-1] == (C, {"note": text})


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_one_damaged_byte_is_named_with_its_line(save, caplog, line_end):
    whole = f"url,note\n{A},Café \ufffd\n{C},Zoë\n".replace("\n", line_end).encode()
    read_inputs([save("in.csv", whole)])
    assert caplog.messages == []
    read_inputs([save("in.csv", whole.replace(b"Zo", b"\xffo"))])
    [message] = caplog.messages
    assert message.startswith("in.csv, line 3: this is not UTF-8, so the whole file is read as cp")


@pytest.mark.parametrize(
    "lines",
    [
        [A, B, C],
        [B, B],
        ["https://maps.example.org/@1.5,2.5,3z"],
        ['"https://example.org/a', 'https://example.org/b"c', "'=x"],
        ["hello", A, "url", "well, link", "# note"],
        ["one thing, link", "other thing", A],
        ["[a]", "{b}"],
    ],
)
def test_a_list_is_a_link_a_line(save, lines):
    assert values(save("in.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"url\n{A}\n{B}\n", [A, B]),
        (f"url\n{B}\n{B}\n", [B, B]),
        (f'url\n"{B}"\n{A}\n', [B, A]),
        (f"Website\n{A}\n{C}\n", [A, C]),
        (f"{A}\n{B}\n{C}\n", [A, B, C]),
        ("example.xyz\nexample.org\n", ["example.xyz", "example.org"]),
        (f"url\nhello, link\n{A}\n", ["hello, link", A]),
        (f"photos/1.jpg\n{A}\n", ["photos/1.jpg", A]),
        ("url\n", []),
        ("", []),
    ],
)
def test_one_column(save, content, expected):
    assert rows(save("in.csv", content)) == [(value, {}) for value in expected]


def test_no_header(save):
    assert rows(save("in.csv", f"x,,2020\nlink,{A},2021\nb,{C},2022\n")) == [
        ("", {"column_1": "x", "column_3": "2020"}),
        (A, {"column_1": "link", "column_3": "2021"}),
        (C, {"column_1": "b", "column_3": "2022"}),
    ]


@pytest.mark.parametrize("name", ["url", "address"])
def test_dotted_column_names_and_user_names_are_not_links(save, name):
    assert rows(save("in.csv", f"user.name,{name}\njo.doe,{A}\n")) == [(A, {"user.name": "jo.doe"})]


def test_blank_link_is_kept_with_its_place(save):
    table = read_inputs([save("in.csv", f'url,note\n{A},"two\nlines"\n\n,lost link\n{C}\n')])
    assert [(row.value, row.cells["note"], row.place) for row in table] == [
        (A, "two\nlines", "in.csv, line 2"),
        ("", "lost link", "in.csv, line 5"),
        (C, "", "in.csv, line 6"),
    ]


def test_columns_over_several_inputs(save):
    first = save("a.csv", f"url,Note,note,Note,,Note_2\n{A},1,2,3,4,5\n")
    second = save("b.csv", f"link,NOTE,Date saved\n{C}, Zoe\u0308 ,7\n")
    table = read_inputs([first, second, A])
    assert table.columns == ["Note", "note", "Note_3", "column_5", "Note_2", "Date saved"]
    assert table.column("missing", "date_saved") == "Date saved"
    assert table.column("missing") is None
    assert [row.cell("Note") for row in table] == ["1", "Zoë", ""]
    assert all(list(row.cells) == table.columns for row in table)


@pytest.mark.parametrize("column", ["to", "TO ", "2"])
def test_chosen_column(save, column):
    assert rows(save("in.csv", f"url,to\n{A},{C}\n"), column=column) == [(C, {"url": A})]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", f"from,to\n{A},{C}\n", r"in.csv, line 1: several .*\(from, to\).*--column"),
        ("in.csv", f'"url,note"\n"{A},x"\n', "line 1: the whole header is inside one pair"),
        ("in.csv", "name,site\n" + "Ada,\n" * 300 + f"Bo,{A}", "no column of links"),
        ("in.csv", "name,age\nAda,36\n", "in.csv, line 1: no column of links among: name, age"),
        ("in.csv", f"url,note\n{A},x\n{B},y\n", "in.csv, line 3: 3 cells, where the header has 2"),
        ("in.csv", f'url,note\n{A},"open\n{C},x\n', "in.csv, line 2: a cell opens with a quote"),
        ("in.csv", f'url,note\n{A},"a\n{C},"b\n', "in.csv, line 2: a cell opens with a quote"),
        ("in.csv", "url,x\n" + f"{A},x\n" * 5000 + "a,b,c", "in.csv, line 5002: 3 cells"),
        ("in.csv", "url" + ",x" * 20_000, "at most 16,384 columns"),
        ("in.csv", b"\xef\xbb\xbfurl\n" + b"a.org\n" * 9000 + b"\xe9\n", "line 9002: .*UTF-8"),
        ("in.csv", CLEAN.encode("utf-16-le") * 9, "not text"),
        ("in.jsonl", '{"url": "a.org"}\n{"url": \n', "in.jsonl, line 2: this is not valid JSON"),
        ("in.jsonl", '{"url": "a.org"}\n[1]\n', "in.jsonl, line 2: a row must be"),
        ("in.json", "[" * 100_000, "nested too deeply"),
        ("in.xls", b"\xd0\xcf\x11\xe0\xa1", "save it as xlsx or CSV"),
        ("in.xlsx", b"PK\x03\x04 cut off", "cannot be read as an xlsx workbook"),
        ("in.pdf", b"%PDF-1.7", "a PDF, not a list"),
        ("in.html", "<p>Hello</p>", "a web page, not a list"),
        ("in.txt.gz", gzip.compress(A.encode())[:-9], "damaged or cut off"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_are_named_before_the_first_row(save, name, content, message):
    with pytest.raises(UsageError, match=message):
        read_inputs([save(name, content)])


def test_unknown_column_lists_the_others(save):
    with pytest.raises(UsageError, match="no column is named 'href'; there are: url, opening"):
        read_inputs([save("in.csv", CLEAN)], column="href")


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [("in.txt", "", "{}\n"), ("in.csv", "n,url\n", "1,{}\n"), ("in.jsonl", "", '{{"url":"{}"}}\n')],
)
def test_a_line_past_the_limit_costs_only_its_row(save, name, start, line):
    content = start + "".join(map(line.format, [A, A + "x" * MAX_LINE, C]))
    assert values(save(name, content), free_text=True) == [A, TOO_LONG, C]


@pytest.mark.parametrize(
    "url", [A, "example.org", "t.me/name", "example.org/a.csv", "127.0.0.1:80/a", "localhost:8000"]
)
def test_url_argument(save, url):
    assert values(url) == [url]


@pytest.mark.parametrize(
    "name", ["links.csv", "links.cvs", "links", "data/a.csv", "./a.org", "a.md", ""]
)
def test_mistyped_file_name(save, name):
    with pytest.raises(UsageError, match="no such file"):
        read_inputs([name])


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    table = read_inputs(["-"])
    assert [(row.value, row.cells) for row in table] == ROWS
    assert next(iter(table)).place == "standard input, line 2"


def test_gzip(save):
    assert rows(save("in.csv.gz", gzip.compress(CLEAN.encode()))) == ROWS


OBJECTS = [{"URL": A, "n": 2**70, "tags": ["é"]}, {}, {"url": C, "n": None, "late": True}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.jsonl", "\n\n".join(map(json.dumps, OBJECTS))),
        ("in.json", "\n".join(map(json.dumps, OBJECTS))),
        ("in.txt", "\n".join(map(json.dumps, OBJECTS))),
        ("in.json", json.dumps(OBJECTS)),
        ("in.jsonl", json.dumps(OBJECTS, indent=2)),
        ("in.json", json.dumps({"count": 3, "data": OBJECTS}, indent=2)),
    ],
)
def test_json(save, name, content):
    assert rows(save(name, content)) == [
        (A, {"n": str(2**70), "tags": '["é"]', "late": ""}),
        (C, {"n": "", "tags": "", "late": "true"}),
    ]


def test_saved_pages(save):
    for name in ("b.HTML", "a.pdf", "sub/c.htm", "b_files/ad.html", "notes.txt", "._b.html"):
        save(f"pages/{name}", "x")
    expected = [
        os.path.join("pages", *name.split("/")) for name in ("a.pdf", "b.HTML", "sub/c.htm")
    ]
    assert values("pages", saved_pages=True) == expected
    assert values("pages/a.pdf", save("in.txt", A), saved_pages=True) == ["pages/a.pdf", A]
    with pytest.raises(UsageError, match="holds no Telegram export"):
        read_inputs(["pages"])


def test_library_rows():
    table = table_from(item for item in [f" {A} ", None, {"Link": C, "mm": 9}])
    assert [(row.value, row.cells, row.line) for row in table] == [
        (A, {"mm": ""}, 1),
        (C, {"mm": "9"}, 3),
    ]
    assert [row.value for row in table_from(A)] == [A]
    assert [row.value for row in table_from(pd.Series([A, None, C]))] == [A, C]


def test_data_frame_with_every_kind_of_blank():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], dtype="Int64"),
            "page": [A, C],
            0: [0.5, float("nan")],
            "when": pd.to_datetime(["2024-01-31", None]),
        }
    )
    assert [(row.value, row.cells) for row in table_from(frame)] == [
        (A, {"n": "1", "0": "0.5", "when": "2024-01-31 00:00:00"}),
        (C, {"n": "", "0": "", "when": ""}),
    ]
