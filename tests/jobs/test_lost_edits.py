"""Ways in which an edit could pass unseen."""

import gzip

import pytest

from tests.support.web import article


@pytest.mark.parametrize(
    "damage",
    [lambda raw: raw.replace(b"under 25", b"under 30"), lambda raw: raw[:600]],
    ids=["altered to match the edit", "cut short"],
)
def test_a_damaged_raw_copy_is_not_read_again(tracker, site, damage):
    url = site.add("/a", article())
    tracker.archive(url)
    raw = tracker.path(url, 1, "raw.html")
    raw.write_bytes(damage(raw.read_bytes()))
    site.add("/a", article(limit="30"))
    assert tracker.outcomes() == ["changed"]
    assert [version.cause for version in tracker.versions(url)] == ["site", "site"]


def test_an_edit_in_a_box_that_looks_like_a_consent_banner_is_kept(tracker, site):
    def page(days):
        box = f"<div class=cookie-policy><p>Kept for {days} days.</p><button>Print</button></div>"
        return article().replace("<footer>", f"{box}<footer>")

    tracker.archive(site.add("/a", page(30)))
    site.add("/a", page(900))
    assert tracker.outcomes() == ["unchanged"]
    (capture,) = tracker.folder.glob("pages/*/*/captures/*.gz")
    assert b"900 days" in gzip.decompress(capture.read_bytes())
