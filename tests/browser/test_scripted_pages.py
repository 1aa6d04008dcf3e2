"""Many kinds of page, archived in one run: each is saved whole, or fails and says why."""

import pytest

from tests.browser.pages import archive, data, needs_chromium, script, shell
from tests.support.command import LOOPBACK, Runner
from tests.support.web import Page, Site, article, redirect

pytestmark = [needs_chromium, pytest.mark.xdist_group("scripted pages")]

FALLS_BACK = "show('nothing yet'); get('data').then(show)"
COOKIES = "get('cookies').then(show)"


def cookies(handler):
    return data(" ".join(sorted(handler.headers.get("Cookie", "").split("; "))))


def drops(handler):
    return None


# name: the page, the files beside it, and what it must come to say. OTHER is another site.
WHOLE = {
    "fetch": (shell(), {"data": data("fetched")}, "fetched"),
    "slow fetch": (shell(FALLS_BACK), {"data": data("late", delay=3.5)}, "late"),
    "timer": (shell("show('early'); setTimeout(show, 1400, 'late')"), {}, "late"),
    "timer then fetch": (
        shell("show('early'); sleep(900).then(() => get('data')).then(show)"),
        {"data": data("late", delay=1)},
        "late",
    ),
    "one address asked for several things": (
        shell(
            "show('early'); const ask = (body) => get('data', {method: 'POST', body});"
            "ask('a').then(() => ask('slow')).then(show)"
        ),
        {"data": lambda h: data(h.seen.body.decode(), delay=3.5 * (h.seen.body == b"slow"))},
        "slow",
    ),
    "synchronous request": (
        shell("x = new XMLHttpRequest; x.open('GET', 'data', false); x.send(); show(x.response)"),
        {"data": Page("waited", delay=1)},
        "waited",
    ),
    "polls for ever": (
        shell("setInterval(() => get('data?_=' + Date.now()).then(show), 200)"),
        {"data": data("polled")},
        "polled",
    ),
    "heartbeats": (
        shell("show('alive'); let n = 0; setInterval(() => fetch('beat?n=' + n++), 200)"),
        {"beat": data(1)},
        "alive",
    ),
    "long poll": (
        shell("const next = () => get('data').then(show).then(next); next()"),
        {"data": [data("first"), data("never", delay=600)]},
        "first",
    ),
    "event stream": (
        shell("new EventSource('stream'); show('streaming')"),
        {"stream": Page(delay=600)},
        "streaming",
    ),
    "clock": (
        shell("show('on time'); setInterval(() => document.title = Date.now(), 20)"),
        {},
        "on time",
    ),
    "module": (
        shell("import('./part.js').then((part) => show(part.words))"),
        {"part.js": script("export const words = 'imported'")},
        "imported",
    ),
    "worker": (
        shell("show('early'); new Worker('work.js').onmessage = (event) => show(event.data)"),
        {
            "work.js": script("fetch('data').then((r) => r.json()).then((d) => postMessage(d))"),
            "data": data("worked"),
        },
        "worked",
    ),
    "own frame": (
        shell("onmessage = (event) => show(event.data)", "<iframe src=frame></iframe>"),
        {"frame": "<script>setTimeout(() => parent.postMessage('framed'), 200)</script>"},
        "framed",
    ),
    "shadow dom": (
        shell(
            "root.innerHTML = '<b>slotted</b><i slot=none>unseen</i>';"
            "root.attachShadow({mode: 'open'}).innerHTML = built('<slot></slot>')"
        ),
        {},
        "slotted",
    ),
    "redirected data": (shell(), {"data": redirect("moved"), "moved": data("moved")}, "moved"),
    "data of another site": (
        shell("get('OTHER/open').then(show)"),
        {},
        "shared",
    ),
    "cookies": (
        redirect("page", **{"Set-Cookie": "hop=1"}),
        {
            "page": Page(
                shell(f"document.cookie = 'script=3'; get('data').then(() => {COOKIES})"),
                headers={"Set-Cookie": "page=2"},
            ),
            "data": data(1, headers={"Set-Cookie": "data=4"}),
            "cookies": cookies,
        },
        "data=4 hop=1 page=2 script=3",
    ),
    "no cookies of other rows": (shell(COOKIES), {"cookies": cookies}, ""),
    "moves on": (
        shell("location.replace('a/next')"),
        {"a/next": redirect("last"), "a/last": shell(), "a/data": data('<a href="more">moved</a>')},
        "moved",
    ),
    "refresh": (
        shell("show('early')", "<meta http-equiv=refresh content='1; url=next'>"),
        {"next": shell("show('refreshed')")},
        "refreshed",
    ),
    "legacy charset": (
        Page(
            shell("show('вода')", "<meta charset=windows-1251>").encode("cp1251"),
            content_type="text/html",
        ),
        {},
        "вода",
    ),
    "undeclared utf-8": (Page(shell("show('café 水')"), content_type="text/html"), {}, "café 水"),
    "strict policy": (
        Page(
            shell("show('allowed')"),
            headers={
                "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'",
            },
        ),
        {},
        "allowed",
    ),
    "dialogs": (shell("alert(1); confirm(2); open('popup'); show('unasked')"), {}, "unasked"),
    "images": (
        shell(
            "show('<img src=photo.png onerror=\"this.remove()\">seen<video src=film.mp4></video>')",
            "<style>@font-face {font-family: f; src: url(font.woff)} p {font-family: f}</style>",
        ),
        {},
        "seen",
    ),
    "below the fold": (
        shell(
            "root.style.marginTop = '3000px';"
            "const eye = new IntersectionObserver(([it]) => it.isIntersecting && show('in view'));"
            "eye.observe(root)"
        ),
        {},
        "in view",
    ),
    "not signed in": (
        shell("fetch('me').then(() => show('guest'))"),
        {"me": data("who?", status=401)},
        "guest",
    ),
    "dead counter": (shell("show('fine')", "<script src=OTHER/down></script>"), {}, "fine"),
    "skipped": (shell("show('fine'); get('chat')"), {"chat": Page(delay=600)}, "fine"),
    "retried by the page": (
        shell("get('data').catch(() => get('data')).then(show)"),
        {"data": [Page("No", 500), data("second try")]},
        "second try",
    ),
}
BOT_CHECK = """<html><head><title>Just a moment...</title></head><body><h1>Just a moment...</h1>
<p>Checking your browser before you go on.</p><script>fetch('solved')</script></body></html>"""
FAILING = {
    "data is down": (shell(FALLS_BACK), {"data": Page("No", 503)}, "incomplete_page"),
    "data is cut": (shell(FALLS_BACK), {"data": drops}, "incomplete_page"),
    "data is firewalled": (shell(FALLS_BACK), {"data": Page("No", 403)}, "incomplete_page"),
    "other site is down": (shell("show('none'); get('OTHER/down')"), {}, "incomplete_page"),
    "script is down": (
        shell("show('none')", "<script src=app.js></script>"),
        {"app.js": Page("No", 500)},
        "incomplete_page",
    ),
    "library is missing": (
        shell("show('none'); library.run()", "<script src=OTHER/missing></script>"),
        {},
        "incomplete_page",
    ),
    "page gives up": (
        shell("show('none'); get('data', {signal: AbortSignal.timeout(1200)}).then(show)"),
        {"data": data("late", delay=3)},
        "incomplete_page",
    ),
    "stays empty": (shell(""), {}, "script_shell"),
    "greedy": (shell("for (let n = 0; n < 99; n++) fetch('x' + n)"), {}, "too_many_requests"),
    "huge": (shell("root.dataset.x = 'x'.repeat(2 ** 25)"), {}, "too_large"),
    "reloads for ever": (shell("location.reload()"), {}, "too_many_hops"),
    "moves to nothing": (shell("location = 'nothing'"), {}, "soft_404"),
    "moves to a file": (shell("location = 'a.pdf'"), {"a.pdf": "%PDF-1.4"}, "script_redirect"),
    "moves to blank": (shell("location = 'about:blank'"), {}, "script_redirect"),
    "guarded": (BOT_CHECK, {}, "blocked"),
    "moves to a bot check": (shell("location = 'next'"), {"next": BOT_CHECK}, "blocked"),
}


def folder(name):
    return f"/{name.replace(' ', '-')}/"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    site, other = Site(), Site()
    other.add("/open", data("shared", headers={"Access-Control-Allow-Origin": "*"}))
    other.add("/down", Page("No", 502))
    urls = {}
    for name, (page, files, _) in (WHOLE | FAILING).items():
        page = page.replace("OTHER", other.base) if isinstance(page, str) else page
        urls[name] = site.add(folder(name), page)
        site.pages |= {folder(name) + path: file for path, file in files.items()}
    site.add("/app", shell("show(location.hash)"))
    urls["route"] = site.base + "/app#/reports/7"
    urls["redirected route"] = site.add("/old", redirect("/app")) + "#!/8"
    urls["plain"] = site.add("/plain", article())
    settings = {
        "RETRY_TIMES": 0,
        "REDIRECT_MAX_TIMES": 4,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 32,
        "TRAPPER_BROWSER_PAGES": 6,
        "TRAPPER_BROWSER_MAX_REQUESTS": 80,
        "TRAPPER_BROWSER_SKIP": f"example.org,{site.host}/skipped/ch",
    }
    options = [f"-s{name}={value}" for name, value in settings.items()]
    trapper = Runner(tmp_path_factory.mktemp("run"))
    found = archive(trapper, urls.values(), *LOOPBACK, "--render", "always", *options)
    yield site, dict(zip(urls, found, strict=True))
    site.stop()
    other.stop()


@pytest.mark.parametrize("name", WHOLE)
def test_the_page_is_saved_whole(run, name):
    assert run[1][name].said.strip() == WHOLE[name][2]


@pytest.mark.parametrize("name", FAILING)
def test_a_page_that_may_not_be_whole_fails(run, name):
    assert run[1][name].failure == FAILING[name][2]


def test_routes_reach_the_page(run):
    assert [run[1][name].said for name in ("route", "redirected route")] == ["#/reports/7", "#!/8"]


def test_the_page_itself_is_asked_for_once(run):
    assert run[0].paths().count("/fetch/") == 1


def test_what_adds_no_text_is_not_asked_for(run):
    asked = {path.rpartition("/")[2] for path in run[0].paths()}
    needless = {"photo.png", "film.mp4", "font.woff", "favicon.ico", "stream", "popup", "chat"}
    assert not asked & needless
    assert "photo.png" in run[1]["images"].text


def test_a_bot_check_never_runs(run):
    assert not [path for path in run[0].paths() if path.endswith("solved")]


def test_links_are_read_against_the_page_that_was_moved_to(run):
    site, result = run[0], run[1]["moves on"]
    assert f"{site.base}/moves-on/a/more" in result.text
    assert f"<!-- location: {site.base}/moves-on/a/last -->" in result.rendered


def test_what_was_not_loaded_is_named(run):
    site, found = run
    assert "/down (server_error) -->" in found["dead counter"].rendered
    assert f"{site.host}/data-is-down/data" in found["data is down"].row["detail"]


def test_the_dom_is_what_a_reader_sees(run):
    assert "<noscript" not in run[1]["fetch"].rendered
    assert "unseen" not in run[1]["shadow dom"].text
    assert "windows-1251" not in run[1]["legacy charset"].rendered
