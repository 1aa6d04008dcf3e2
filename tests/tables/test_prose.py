import pytest

from trapper.tables.prose import split_links
from trapper.tables.reader import read_inputs

A, B = "https://example.org/a", "https://t.me/name/12"
WIKI = "https://en.wikipedia.org/wiki/Fox_(animal)"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (f"See {A}, then ({B}).", [A, B]),
        (f"{A}\n{B}", [A, B]),
        (f"{A},{B};{A}|{B}", [A, B, A, B]),
        (f'["{A}","{B}"]', [A, B]),
        (f"['{A}', '{B}']", [A, B]),
        (f"Read this (at {WIKI})!", [WIKI]),
        (f"Read [{A}]({A}) now", [A]),
        (f'<a href="{A}">{A}</a>', [A]),
        (f"看{A}，还有{B}。", [A, B]),
        (f"看{A}。", [A]),
        (f"{A}👉{B}🔥", [A, B]),
        (f"«{A}» и {B}", [A, B]),
        ("on t.me/name, www.a.xyz and example.org.", ["t.me/name", "www.a.xyz", "example.org"]),
        (f"write to jo@example.org about report.pdf, i.e. {A}", [A]),
        (f"cut short: {B}…", [f"{B}…"]),
        (f"saved https://web.archive.org/web/2020/{A}", [f"https://web.archive.org/web/2020/{A}"]),
    ],
)
def test_links_in_prose(text, links):
    assert split_links(text) == links


@pytest.mark.parametrize(
    "text",
    [
        "",
        "no link here.It is 3.14 and/or so",
        "photos/photo 1.jpg",
        f"{A}),",
        f'"{A}"',
        f"<{A}>;",
        "https://пример.рф/путь,",
        f"https://urldefense.com/v3/__{A}__;!!abc$",
        f"https://l.example.org/?u={A}&amp;v={B}",
        "mailto:jo@example.org,al@example.org",
    ],
)
def test_left_as_it_is(text):
    assert split_links(text) == [text]


@pytest.mark.parametrize("piece", ["a.", "a-", "a", ")", ",", "www.", "http://", "] ", "é.é "])
def test_long_repetition_finishes(piece):
    assert split_links(f"see {A} " + piece * 50_000)[0] == A


def test_column_of_prose(save):
    name = save("in.csv", f'who,text\nAda,good morning\nBo,"{A} and\n{B}"\n')
    assert [(r.value, r.cells["who"], r.line) for r in read_inputs([name], free_text=True)] == [
        ("good morning", "Ada", 2),
        (A, "Bo", 3),
        (B, "Bo", 3),
    ]
