import pytest

from tests.support.stores import save
from trapper import Archive
from trapper.store.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    """At ./archive, where the commands look for it."""
    monkeypatch.chdir(tmp_path)
    with Store.open(tmp_path / "archive", create=True) as opened:
        yield opened


@pytest.fixture
def archive(store):
    """Two sources in a collection, one of them edited, and one in none."""
    save(
        store,
        "https://example.org/rules",
        "The limit is 25 milligrams.",
        "The limit is 40 milligrams.",
        title="Rules",
        author="Harbour Board",
        collections=["water"],
        images={"https://example.org/map.png": b"\x89PNG\r\n\x1a\nmap"},
    )
    save(store, "https://example.org/fees", "Плата за воду, C++ и 水質基準.", collections=["water"])
    save(store, "https://example.net/", "A home page with no limit.", title="Home")
    return Archive()
