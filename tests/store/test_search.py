import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.stores import commit, day, save, version_entry
from trapper.store.search import passage_of, phrases_of
from trapper.store.words import fold

TEXTS = {
    "en": "The U.S. budget rose 12% — O’Brien’s “co-operation” with C++ cost €5. AND NOT near.",
    "c": "Plan C has 12 parts, and the rose budget is in category 5.",
    "fr": "Le cafe\u0301 de l'ÉTÉ, die Straße, İstanbul, ﬁnance, hy\u00adphen.",
    "ru": "Правительство МОСКВЫ решило.",
    "zh": "北京市政府今天发布iPhone新规定。",
    "ja": "東京都のニュースです",
    "ko": "대한민국의 수도는 서울이다",
    "th": "รัฐบาลไทยประกาศนโยบายใหม่",
    "ar": "قَالَ الرئيس اليوم",
    "hi": "भारत सरकार ने कहा 🎉",
    "long": "x" * 5000 + " " + "filler " * 20_000 + "far end",
}
FOUND = {
    "u.s.": {"en": ["U.S"]},
    "o'brien's": {"en": ["O’Brien’s"]},
    "rose budget": {"en": ["budget", "rose"], "c": ["rose", "budget"]},
    '"budget rose"': {"en": ["budget rose"]},
    "“rose budget”": {"c": ["rose budget"]},
    "c++": {"en": ["C++"]},
    "12%": {"en": ["12%"]},
    "€5": {"en": ["€5"]},
    'NOT (near* "AND': {"en": ["AND", "NOT", "near"]},
    "cat": {},
    "café été": {"fr": ["cafe\u0301", "ÉTÉ"]},
    "STRASSE istanbul finance hyphen": {"fr": ["Straße", "İstanbul", "ﬁnance", "hy\u00adphen"]},
    "москвы": {"ru": ["МОСКВЫ"]},
    "政府": {"zh": ["政府"]},
    "府政": {},
    "京": {"zh": ["京"], "ja": ["京"]},
    "发布iphone": {"zh": ["发布iPhone"]},
    "ニュース": {"ja": ["ニュース"]},
    "서울": {"ko": ["서울"]},
    "นโยบาย": {"th": ["นโยบาย"]},
    "قال": {"ar": ["قَالَ"]},
    "सरकार 🎉": {"hi": ["सरकार", "🎉"]},
    '"far end"': {"long": ["far end"]},
    "x" * 100: {},
    "'\"\\;--?\0": {},
    "": {},
}


def test_any_script_and_any_punctuation(store):
    commit(store, *(version_entry(f"https://example.org/{n}", t) for n, t in TEXTS.items()))
    found = {
        query: {
            hit.url.rpartition("/")[2]: [hit.passage[start:end] for start, end in hit.matches]
            for hit in store.search(query)
        }
        for query in FOUND
    }
    assert found == FOUND


def test_versions_collections_titles_and_order(store):
    save(store, "https://a.example/", "old word", "new word", collections=["x"])
    save(store, "https://b.example/", "word", at=day(9), title="Heading", links=["https://link/"])

    def found(words, **options):
        return [(hit.url[8], hit.version, hit.current) for hit in store.search(words, **options)]

    assert found("word") == [("b", 1, True), ("a", 2, True)]
    assert found("word", limit=1) == found("heading") == [("b", 1, True)]
    assert found("old") == found("link") == []
    assert found("word", all_versions=True, collection="x") == [("a", 2, True), ("a", 1, False)]


@given(st.text(), st.text())
def test_folding_does_not_depend_on_neighbours(left, right):
    assert fold(left + right) == fold(left) + fold(right)


@given(st.text(max_size=30), st.integers(0, 700), st.data())
def test_a_word_of_the_text_is_marked_in_the_passage(text, padding, data):
    text = "é " * padding + text + " end"
    word = data.draw(st.sampled_from(fold(text).decode().split()[padding:]))
    passage, matches = passage_of(text, [[word]])
    assert matches
    assert all(word in fold(passage[start:end]).decode().split() for start, end in matches)


@pytest.mark.parametrize("query", ['"', "* -", "()"])
def test_punctuation_alone_asks_for_nothing(query):
    assert phrases_of(query) == []
