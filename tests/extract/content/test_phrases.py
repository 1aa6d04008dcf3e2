"""Passages that the user marks with phrases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.articles import page, read
from trapper.errors import RowFailure

REPEATS = "<p>Start one end.</p><p>Start two end.</p><p>Start three end.</p>"
CASES = [
    ("<p>So “Polluter\n <i>pa</i>ys” — it’s law. No</p>", '"polluter pays" - it\'s', "LAW.",
     "“Polluter pays” — it’s law."),
    ("<p>a b</p><ul><li>c<li>d e</ul>", "b c", "- c - d", "b\n\n- c\n- d"),
    ("<p>x Straße ﬁn… y</p>", "STRASSE", "fin...", "Straße ﬁn…"),
    ("<p>前文。水务委员会报告。后文</p>", "水务", "报告。", "水务委员会报告。"),
    ("<p>Art 1 and Art 20, Art 2 and more</p>", "Art 1", "Art 2", "Art 1 and Art 20, Art 2"),
    ("<table><tr><td>a<td>b<td>c<tr><td>d<td>e<td>f</table>", "b | c", "e", "b | c\nd | e"),
    (REPEATS, "start", "end.", "Start one end."),
]  # fmt: skip


@pytest.mark.parametrize(("html", "opening", "closing", "text"), CASES)
def test_the_passage_runs_from_the_opening_to_the_closing(html, opening, closing, text):
    assert read(html, opening=opening, closing=closing).text == text


def test_the_middle_settles_repeats():
    assert read(REPEATS, opening="start", middle="two", closing="end.").text == "Start two end."


def test_a_repeat_in_the_menu_is_passed_over():
    html = page(top='<nav><a href="/">Water disclosure policy</a><a href="/a">About</a></nav>')
    text = read(html, opening="Water disclosure policy", closing="board adopted").text
    assert text == "Water disclosure policy\n\nThe water board adopted"


def test_a_missing_end_is_the_end_of_the_main_content():
    text = read(page()).text
    assert read(page(), opening="Residents who").text == text[text.index("Residents who") :]
    assert read(page(), closing="councils.").text == text[: text.index("\n\nOperators")]
    assert read(page(), middle="appeal panel").text == text


def test_a_phrase_outside_the_main_content_takes_its_own_section():
    html = page(bottom="<aside><h2>Hours</h2><p>Monday</p><p>Friday</p></aside><nav>Top</nav>")
    assert read(html, opening="Hours").text == "Hours\n\nMonday\n\nFriday"


def test_only_links_and_images_between_the_phrases_belong():
    html = "<p><a href=/a>a</a><img src=/a> b <a href=/c>c</a><img src=/c> d <img src=/e>e"
    passage = read(html, "http://h", opening="b", closing="d")
    assert passage.links == passage.images == ["http://h/c"]


def test_phrases_are_sought_within_a_selector():
    assert read(REPEATS, selector="p + p", opening="start", closing="end").text == "Start two end"


@pytest.mark.parametrize(
    ("scope", "detail"),
    [
        ({"opening": "one", "closing": "four"}, 'does not have the closing phrase "four"'),
        ({"opening": "x", "middle": "y"}, 'the opening phrase "x" and the middle phrase "y"'),
        ({"opening": "two", "closing": "one"}, 'another order: opening "two", closing "one"'),
    ],
)
def test_lost_phrases_are_named(scope, detail):
    with pytest.raises(RowFailure) as failure:
        read(REPEATS, **scope)
    assert failure.value.reason == "anchors_not_found"
    assert detail in failure.value.detail


@given(
    st.lists(st.text("abßİéﬁ語.", max_size=4), min_size=1, max_size=12),
    st.lists(st.sampled_from([" ", "\n", " <b>", "</b> ", "<p>", "<br>", "&nbsp;"]), min_size=12),
    st.data(),
)
def test_any_run_of_words_can_be_cut_out(stems, gaps, data):
    words = [f"w{number:02}{stem}" for number, stem in enumerate(stems)]
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    wanted = words[first : last + 1]
    html = "".join(word + gap for word, gap in zip(words, gaps, strict=False))
    passage = read(html, opening=" ".join(wanted[:2]).upper(), closing="  ".join(wanted[-2:]))
    assert passage.text.split() == wanted


@given(st.text(max_size=12), st.text(max_size=2), st.text(max_size=2), st.text(max_size=2))
def test_any_phrases_give_part_of_the_page_or_a_named_failure(text, opening, middle, closing):
    html = f"<p>{opening}{text}<p>{middle}{closing}"
    try:
        passage = read(html, opening=opening, middle=middle, closing=closing)
    except RowFailure as failure:
        assert failure.reason == "anchors_not_found"
    else:
        assert "".join(passage.text.split()) in "".join(read(html, selector="body").text.split())
