from selectolax.lexbor import LexborHTMLParser

from trapper.reports.links_report import write_links_report


def written(path, **values):
    empty = {name: [] for name in ("summary", "accounts", "hosts", "platforms", "bins")}
    write_links_report(path, **empty | values)
    return LexborHTMLParser(path.read_text(encoding="utf-8"))


def test_draws_each_count_to_scale_with_its_share(tmp_path):
    page = written(
        tmp_path / "links.html",
        summary=[("Lines", "4,000")],
        accounts=[("t.me/first", 3000), ("t.me/second", 1000)],
    )
    assert page.css_first(".figures dd").text() == "4,000"
    assert [[cell.text() for cell in row.iter()] for row in page.css("tbody tr")] == [
        ["t.me/first", "3,000", "75.0%"],
        ["t.me/second", "1,000", "25.0%"],
    ]
    assert [bar.attributes["width"] for bar in page.css("rect")] == ["100.0%", "33.33%"]


def test_a_long_tail_is_summed_and_not_drawn(tmp_path):
    page = written(tmp_path / "links.html", hosts=[(f"{n}.example", 2) for n in range(20_500)])
    assert len(page.css("tbody tr")) == 500
    assert "Another 20,000 hosts had 40,000 links" in page.text()


def test_names_stay_text(tmp_path):
    name = '"><script>alert(1)</script>'
    page = written(tmp_path / "links.html", summary=[(name, name)], bins=[(name + "\udc80", 1)])
    assert not page.css("script")
    assert page.css_first("tbody th").text() == name + "\ufffd"
