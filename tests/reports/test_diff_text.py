import random
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trapper.reports.diff import align
from trapper.reports.diff.text import TextDiff
from trapper.reports.diff.words import TOKEN


def prose(seed, count):
    chance = random.Random(seed)
    return [f"w{int(5000 ** chance.random())}" for _ in range(count)]


def side(diff, which):
    """One column of the page, top to bottom."""
    lines = []
    for stretch in diff.stretches():
        lines += stretch.after_previous + stretch.folded + stretch.before_rows
        lines += ["".join(piece.text for piece in getattr(row, which)) for row in stretch.rows]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("Kept for 30 days.", "Kept for 90 days.", ["30"], ["90"]),
        ("It costs $1,000.50 now", "It costs $1,000.60 now", ["1,000.50"], ["1,000.60"]),
        ("We do share it", "We don't share it", ["do"], ["don't"]),
        ("Eat, children", "Eat children", [","], []),
        ("the rapist", "therapist", ["the rapist"], ["therapist"]),
        ("May", "may", ["May"], ["may"]),
        ("from 5 to 6", "from 7 to 8", ["5", "6"], ["7", "8"]),
        ("", "All new", [], ["All new"]),
        ("All gone", "", ["All gone"], []),
        ("我们不会出售您的数据。", "我们可能会出售您的数据。", ["不"], ["可能"]),
        ("データを30日間保存します", "データを90日間保存します", ["30"], ["90"]),
        ("เราไม่ขายข้อมูล", "เราขายข้อมูล", ["ไม่"], []),
        ("यह किताब नई है", "यह कुताब नई है", ["किताब"], ["कुताब"]),
        ("نحن لا نبيع بياناتك", "نحن قد نبيع بياناتك", ["لا"], ["قد"]),
        ("Мы храним данные год", "Мы храним данные месяц", ["год"], ["месяц"]),
        ("우리는 정보를 판매합니다", "우리는 정보를 보호합니다", ["판매합니다"], ["보호합니다"]),
        ("ok 👍🏻", "ok 👍🏿", ["👍🏻"], ["👍🏿"]),
    ],
)
def test_marks_the_words_that_changed(old, new, removed, added):
    diff = TextDiff(old, new)
    assert (diff.removed, diff.added) == (removed, added)


def test_an_added_paragraph_is_marked_whole_though_it_starts_like_the_next():
    diff = TextDiff(
        "Rules\nWe may keep logs.\nThe end.",
        "Rules\nWe may sell logs to others.\nWe may keep logs.\nThe end.",
    )
    assert (diff.removed, diff.added) == ([], ["We may sell logs to others."])
    [row] = [row for stretch in diff.stretches() for row in stretch.rows]
    assert row.old == []


def test_a_paragraph_keeps_its_full_stop_when_another_is_added_after_it():
    diff = TextDiff("Seen by courts.\n\nRights", "Seen by all.\n\nPartners pay.\n\nRights")
    assert (diff.removed, diff.added) == (["courts"], ["all", "Partners pay."])
    assert ["".join(text for text, _ in excerpt) for excerpt in diff.excerpts()] == [
        "Seen by courtsall.",
        "Partners pay.",
    ]


@pytest.mark.parametrize("text", [" ".join(prose(1, 9000)), "天地玄黄宇宙洪荒日月盈昃。" * 400])
def test_wrapping_lines_anew_is_no_edit(text):
    assert not TextDiff(textwrap.fill(text, 60), textwrap.fill(text, 73))


def test_the_old_column_keeps_the_space_that_punctuation_replaced():
    assert side(TextDiff("cat dog", "cat,dog"), "old").strip() == "cat dog"


def test_an_edit_at_a_moved_line_end_stays_in_one_row():
    diff = TextDiff("kept for\n30 days or more", "kept for 90\ndays or more")
    [row] = [row for stretch in diff.stretches() for row in stretch.rows]
    assert row.removes and row.adds


def test_scattered_edits_in_a_long_rewrapped_text_are_each_found_alone():
    old = prose(2, 40_000)
    new = list(old)
    places = range(100, 40_000, 997)
    for place in places:
        new[place] = f"edit{place}"
    inserted = [f"x{word}" for word in prose(3, 7000)]
    new[20_500:20_500] = inserted
    diff = TextDiff(textwrap.fill(" ".join(old), 80), textwrap.fill(" ".join(new), 66))
    assert diff.removed == [old[place] for place in places]
    assert diff.words_added == len(places) + len(inserted)


def test_edits_in_a_repetitive_text_stay_small():
    old = ["No change to report today."] * 8000
    new = list(old)
    old[50] = new[7000] = "No change to declare today."
    diff = TextDiff("\n".join(old), "\n".join(new))
    assert diff.words_removed == diff.words_added <= 10
    assert "declare" in " ".join(diff.added)


@pytest.mark.parametrize(
    "pair",
    [
        lambda count: (prose(4, count), prose(5, count)),
        lambda count: (["a", "b"] * (count // 2), ["b", "b", "a", "c"] * (count // 4)),
        lambda count: (prose(4, count), prose(4, count)[::-1]),
    ],
    ids=["unrelated", "repetitive", "reversed"],
)
def test_the_work_grows_in_step_with_the_text(pair, monkeypatch):
    exact, cells = align._exact, []
    monkeypatch.setattr(
        align, "_exact", lambda old, new, span: cells.append(span.size**2) or exact(old, new, span)
    )
    count = 60_000
    assert align.differences(*pair(count))
    assert sum(cells) <= 4 * align.WINDOW * count


def test_long_unchanged_stretches_fold_even_within_one_line():
    words = prose(6, 5000)
    diff = TextDiff(" ".join(words), " ".join([*words[:2500], "not", *words[2500:]]))
    first, last = diff.stretches()
    assert first.folded and last.folded
    assert len("".join(piece.text for piece in first.rows[0].new)) < 2000


TEXTS = st.lists(st.sampled_from([*"ab1中.,'", "the ", " ", " ", "\n", "\n\n", "\t", "\u0301"]))


@given(TEXTS.map("".join), TEXTS.map("".join))
def test_each_column_says_what_its_version_said(old, new):
    diff = TextDiff(old, new)
    assert bool(diff) == (TOKEN.findall(old) != TOKEN.findall(new))
    # Unchanged words are spaced as in the new text.
    assert "".join(side(diff, "old").split()) == "".join(old.split())
    assert TOKEN.findall(side(diff, "new")) == TOKEN.findall(new)
    shown = [piece for excerpt in diff.excerpts() for piece in excerpt]
    assert [text for text, mark in shown if mark == "ins"] == diff.added
    assert [text for text, mark in shown if mark == "del"] == diff.removed


@given(*[st.lists(st.sampled_from("abcd"), max_size=120)] * 2)
def test_cutting_and_windows_never_call_unlike_tokens_alike(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(align, "WINDOW", 8)
        patch.setattr(align, "PHRASE", 2)
        patch.setattr(align, "STRIDE", 2)
        spans = align.differences(old, new)
    rebuilt = list(old)
    for span in reversed(spans):
        rebuilt[span.old_start : span.old_end] = new[span.new_start : span.new_end]
    assert rebuilt == new
