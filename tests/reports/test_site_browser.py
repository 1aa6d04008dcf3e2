"""The pages as a reader meets them: opened from disk in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.stores import commit, generated_entries, version_entry
from trapper.extract.snippet import as_document
from trapper.reports.diff.pages import write_diffs
from trapper.reports.links_report import write_links_report
from trapper.reports.site.build import write_site
from trapper.store.layout import media_path
from trapper.store.records import SavedImage
from trapper.store.store import Store

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = (
    """"'></title></option></a><script>window.ran=1</script><img src=x onerror="window.ran=1">"""
)
DRAWING_URL = "https://example.org/drawing.svg"
DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40" onload="window.ran=1">'
    b'<script>window.ran=1</script><rect width="120" height="40"/></svg>'
)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


def awkward_version(number):
    entry = version_entry(
        f"https://awkward.example/?{MARKUP}",
        f"{MARKUP} {'long' * 100}{number}",
        number,
        title=f"Zoë {MARKUP}",
        author=MARKUP,
        collections=[MARKUP],
        links=[f"javascript:window.ran={number}", f" JavaScript://%0Awindow.ran={number}"],
    )
    entry.files["snippet.html"] = as_document(
        f'{MARKUP}<a href="javascript:window.ran=1">link</a><iframe src="frame.html"></iframe>'
        f'<meta http-equiv="refresh" content="0;url=away.html"><img data-url="{DRAWING_URL}">'
    ).encode()
    if number == 2:
        entry.media = {media_path(DRAWING, "svg"): DRAWING}
        entry.record.images = [SavedImage(DRAWING_URL, *entry.media)]
    return entry


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with Store.open(folder / "archive", create=True) as store:
        commit(store, *generated_entries(120, 2), awkward_version(1), awkward_version(2))
        write_site(store, folder / "report")
        write_diffs(store, None, folder / "diffs")
    counts = {name: [(MARKUP, 3)] for name in ("accounts", "hosts", "platforms", "bins")}
    write_links_report(folder / "links.html", summary=[(MARKUP, MARKUP)], **counts)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-quic"])


@pytest.fixture
def visit(browser, folder):
    def opened(pattern, **options):
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.goto(next(folder.glob(pattern)).as_uri())
        return page

    pages = []
    yield opened
    for page in pages:
        page.close()


@pytest.mark.parametrize(
    "pattern",
    [
        "links.html",
        "diffs/index.html",
        "diffs/awkward*",
        "report/index.html",
        "report/attention.html",
        "report/sources/awkward*",
        "report/versions/awkward*v2.html",
    ],
)
def test_a_page_runs_and_loads_nothing_foreign_and_fits_a_dark_phone(visit, folder, pattern):
    page = visit(pattern, viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.evaluate("window.ran") is None
    assert not page.console_messages() and not page.page_errors()
    assert all(request.url.startswith((folder.as_uri(), "data:")) for request in page.requests())
    schemes = page.evaluate("[...document.links].map(link => link.protocol)")
    assert set(schemes) <= {"file:", "https:"}
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 27)")
    # Should escaping ever fail, the policy still holds.
    add = "html => document.body.append(document.createRange().createContextualFragment(html))"
    page.evaluate(add, MARKUP)
    assert page.evaluate("window.ran") is None


def test_a_saved_svg_is_drawn_but_does_not_run_even_in_its_own_tab(visit):
    image = visit("report/versions/awkward*v2.html").locator(".saved img[src]")
    expect(image).to_have_js_property("naturalWidth", 120)
    assert visit("report/images/*.svg").evaluate("window.ran") is None


def test_the_filter_reaches_every_row_by_keyboard(visit):
    page = visit("report/index.html")
    rows = page.locator("#rows > li:visible")
    expect(rows).to_have_count(50)
    page.get_by_role("button", name="Show more").press("Enter")
    expect(rows).to_have_count(100)
    page.get_by_label("Collection", exact=True).select_option("group-3")
    expect(page.locator("output")).to_have_text("12 of 121")
    page.get_by_label("Collection", exact=True).select_option("")
    page.keyboard.press("/")
    page.keyboard.type("awkward.example/ ZOE")
    expect(rows).to_have_count(1)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"Zoë {MARKUP}")


def test_without_scripts_every_source_is_listed(visit):
    page = visit("report/index.html", java_script_enabled=False)
    assert page.locator("#rows > li:visible").count() == 121


def test_a_fold_opens_from_the_keyboard(visit):
    fold = visit("diffs/site7.example*").locator(".fold").first
    expect(fold.locator("p").first).to_be_hidden()
    fold.locator("summary").press("Enter")
    expect(fold.locator("p").first).to_be_visible()
