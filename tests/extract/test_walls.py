import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trapper.extract.passage import read_passage
from trapper.extract.tree import parse
from trapper.extract.walls import judge_page, judge_redirect, judge_text, wording
from trapper.scope import Scope

SITE = "https://harbour.example"
URL = SITE + "/policy/water"
PROSE = (
    "<p>Operators must report any discharge above 25 milligrams per litre to the board, and must "
    "keep the underlying samples available for inspection by an independent laboratory.</p>"
)
SIGN_IN = "<form><input name=user><input type=password><button>Sign in</button></form>"
SCRIPT = "<script src=/app.js></script>"
COOKIES = "<p>We and our partners use cookies to measure visits.</p><button>Accept all</button>"


def bare(body, title=""):
    return f"<!DOCTYPE html><title>{title}</title><body>{body}"


def in_template(main, title="Harbour District", after=""):
    return bare(
        "<header><img src=/crest.png><nav><a href=/>Home</a> <a href=/news>News</a></nav></header>"
        f"<main>{main}</main>{after}<footer>Harbour District</footer>",
        title,
    )


def headed(headline, rest=""):
    return in_template(f"<h1>{headline}</h1>{rest}", f"{headline} | Harbour District")


def reason(html, url=URL, final_url=None):
    tree = parse(html)
    failure = judge_page(tree, read_passage(tree, url, Scope()).text, url, final_url or url)
    return failure and failure.reason


WALLS = {
    "blocked": {
        "cloudflare": bare("<script>window._cf_chl_opt={}</script><p>잠시만요</p>"),
        "akamai": bare("<h1>Access Denied</h1>Reference #18.2d351ab8"),
        "datadome": bare("<iframe src='https://geo.captcha-delivery.com/captcha/'></iframe>"),
        "imperva": bare("<iframe src='/_Incapsula_Resource?x=1'></iframe>"),
        "imperva's words": headed("Pardon Our Interruption", PROSE),
        "perimeterx": in_template("<div id=px-captcha></div>"),
        "anubis": bare(f"<script id=anubis_challenge type=application/json></script>{PROSE * 8}"),
        "aws": bare("<script>window.gokuProps={}</script><div id=captcha-container></div>"),
        "firewall": bare("The requested URL was rejected. Your support ID is 1234."),
        "own words": in_template("<h1>Hold on</h1><p>Please confirm that you're not a robot.</p>"),
        "rate limit in words": headed("Slow down", "<p>You have exceeded the rate limit.</p>"),
        "queue": headed("You are now in line", "<p>Your wait is 5 minutes.</p>"),
        "region": headed("451 Unavailable For Legal Reasons"),
        "old browser": headed("Your browser is not supported"),
        "ad blocker": in_template("<p>Please disable your ad blocker to continue.</p>"),
        "puzzle": headed("Hold on", "<p>Complete the puzzle to show that you are a person.</p>"),
        "rate limit": headed("Too Many Requests"),
        "german": in_template("<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>"),
        "russian": headed("Доступ запрещён"),
    },
    "soft_404": {
        "plain": headed("Oops! That page can’t be found."),
        "site's title": in_template("<h2>Page not found</h2><p>Try the search box.</p>"),
        "sentence": in_template("<h1>Lost?</h1><p>The page you are looking for has moved.</p>"),
        "teasers": headed("Not found", "<p>We couldn't find that page.</p>" + PROSE * 20),
        "unlisted language": headed("404: Lehte ei leitud"),
        "french": in_template("<h1>Oups</h1><p>La page que vous cherchez n'existe plus.</p>"),
        "german": headed("Fehler 404 – Seite nicht gefunden"),
        "spanish": headed("Página no encontrada"),
        "polish": headed("Strona nie została znaleziona"),
        "turkish": headed("Sayfa bulunamadı"),
        "russian": headed("Страница не найдена"),
        "japanese": headed("お探しのページは見つかりませんでした"),
        "korean": headed("페이지를 찾을 수 없습니다"),
        "hindi": headed("पृष्ठ नहीं मिला"),
        "gone missing": headed("Oops!", "<p>Looks like this page has gone missing.</p>"),
        "parked": bare("<h1>harbour.example</h1><p>This domain is for sale!</p>"),
    },
    "login_wall": {
        "form": headed("Sign in", SIGN_IN + PROSE * 3),
        "labels alone": headed(
            "Welcome back", "<label>Email<input></label><label>Password<input type=password>"
        ),
        "under the old title": headed("Water policy", "<p>You must be logged in to view it.</p>"),
        "paywall": headed(
            "Water policy", f"{PROSE}<div class=paywall>Subscribe to continue reading</div>"
        ),
        "german": headed("Anmelden", SIGN_IN),
    },
    "consent_wall": {
        "age question": headed("Are you over 18?", "<button>Yes</button><button>No</button>"),
        "headed": bare(f"<h1>Before you continue</h1>{COOKIES}{PROSE * 6}"),
        "notice alone": bare(f"<div class=cookie-banner>{COOKIES}</div>"),
    },
    "error_page": {
        "scheduled": headed("Scheduled maintenance", "<p>This service returns at 06:00.</p>"),
        "difficulties": headed("We are experiencing technical difficulties"),
        "service": headed("Sorry, there is a problem with the service"),
        "database warning": bare("Warning: mysqli_connect(): (HY000/1040): Too many connections"),
        "maintenance": headed("We’ll be back soon!", PROSE),
        "database": bare("<h1>Error establishing a database connection</h1>"),
        "gateway": bare("<h1>502 Bad Gateway</h1><hr>nginx"),
        "sentence": in_template("<p>The site is down for scheduled maintenance.</p>"),
    },
    "script_shell": {
        "mount": bare(f"<div id=root></div>{SCRIPT}"),
        "noscript": bare(f"<noscript>You need to enable JavaScript.</noscript>{SCRIPT}"),
        "spinner": bare(f"<img src=/spinner.gif>{SCRIPT}"),
        "loading": in_template("<h1>Water policy</h1><p>Loading…</p>", after=SCRIPT),
        "empty main": in_template("", after=SCRIPT),
        "data and a footer": bare(f"<p>About Press Terms</p><script>{'a;' * 60_000}</script>"),
    },
    "empty_page": {"nothing": "", "pixel": bare("<img src=/p width=1>"), "main": in_template("")},
}

PAGES = {
    "article about blocks": headed(
        "Access denied: why nobody could read the reports",
        "<p>Readers saw 'Page not found', or were told 'verify you are human'.</p>" + PROSE * 3,
    ),
    "article with a wall's name": headed("Access Denied", PROSE * 5),
    "long article named 404": headed("Page not found", PROSE * 20),
    "help note": headed("Help", "<p>If the page you requested could not be found, call us.</p>"),
    "short notice": headed("Office hours", "<p>Closed on Monday.</p>"),
    "service notice": headed("Ferry", "<p>The ferry service is currently unavailable.</p>"),
    "route 404": headed("Route 404 is closed", "<p>Use the coast road.</p>"),
    "department": headed("Maintenance", PROSE * 2),
    "sign-in box": headed("Office hours", f"<p>Closed on Monday.</p><h2>Sign in</h2>{SIGN_IN}"),
    "comments need a login": headed("Hours", "<p>Shut. You must be logged in to comment.</p>"),
    "comments need scripts": headed(
        "Rules", f"{PROSE}<p>Please enable JavaScript to view the comments.</p>{SCRIPT}"
    ),
    "contact form": headed(
        "Contact", "<form><textarea></textarea><p>Prove you are human.</p></form>"
    ),
    "widget": in_template("<p>Closed on Monday.</p>", after=f"<div id=app></div>{SCRIPT}"),
    "sensor script": in_template(
        PROSE, after="<script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>"
    ),
    "cookie banner": in_template("<p>Closed.</p>", after=f"<div id=cookie-bar>{COOKIES}</div>"),
    "cookie policy": headed("Cookie policy", COOKIES),
    "image only": bare(f"<img src=/poster.jpg>{SCRIPT}"),
    "video only": in_template("<iframe src=https://video.example/1></iframe>", after=SCRIPT),
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in WALLS for name in WALLS[kind]])
def test_walls(kind, name):
    assert reason(WALLS[kind][name]) == kind


@pytest.mark.parametrize("name", PAGES)
def test_real_pages(name):
    assert reason(PAGES[name]) is None


def test_a_page_asked_for_by_name_is_not_a_wall():
    assert reason(headed("Sign in", SIGN_IN), SITE + "/login") is None
    assert reason(headed("404 Not Found", PROSE * 2), SITE + "/status/404") is None


def test_a_gate_in_any_language_is_known_by_its_address():
    assert reason(headed("Kirjaudu", SIGN_IN), final_url=SITE + "/login") == "login_wall"
    assert reason(headed("Eväste", PROSE * 20), final_url=SITE + "/consent") == "consent_wall"
    assert reason(headed("Single sign-on", PROSE * 5), final_url=SITE + "/docs/sso") is None


@pytest.mark.parametrize(
    ("url", "final_url", "expected"),
    [
        (URL, SITE + "/", "redirected_home"),
        (URL, SITE + "/en-gb/index.html?from=404", "redirected_home"),
        (URL, "https://council.example/", "redirected_home"),
        (SITE + "/?p=12", SITE + "/", "redirected_home"),
        (URL, SITE + "/errors/404.html", "soft_404"),
        (URL, SITE + "/login?next=%2Fpolicy%2Fwater", "login_wall"),
        (URL, SITE + "/policies/water", None),
        (URL, SITE + "/?page_id=7", None),
        (URL, SITE + "/#/policy/water", None),
        ("http://harbour.example", SITE + "/en/", None),
        (SITE + "/index.php?utm_source=x", SITE + "/", None),
        (SITE + "/blog", "https://blog.harbour.example/", None),
        ("https://bit.ly/harbr", SITE + "/", None),
        ("https://out.example/go.php?u=https%3A%2F%2Fharbour.example", SITE + "/", None),
        (SITE + "/item.php?id=404", SITE + "/item/404", None),
    ],
)
def test_redirects(url, final_url, expected):
    failure = judge_redirect(url, final_url)
    assert (failure and failure.reason) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("File not found.\n", "soft_404"),
        ('{"error": "Too many requests"}', "blocked"),
        (" ", "empty_page"),
        ("Closed on Monday", None),
        ("503", None),
    ],
)
def test_plain_text(text, expected):
    failure = judge_text(text, URL, URL)
    assert (failure and failure.reason) == expected


def test_the_wording_is_written_as_it_is_matched():
    for source in [*wording.HEADLINES.values(), *wording.SENTENCES.values(), wording.WAITING]:
        letters = [letter for letter in wording.pattern(source) if letter.isalpha()]
        assert [letter for letter in letters if wording.fold(letter) != letter] == []


@given(st.text(), st.text(), st.text())
@settings(deadline=None)
def test_any_input_gets_a_verdict_that_is_safe_to_print(words, text, url):
    failure = judge_page(parse(headed(f"404: {words}")), text, url, url)
    assert failure is None or failure.detail.isprintable()


@pytest.mark.parametrize("path", ["/bot-check/", "/news/bot-check-rules", "/challenge"])
def test_an_address_does_not_excuse_a_bot_check(path):
    asks = "<p>Please confirm that you are not a robot.</p>"
    for rest in ("", asks, asks + PROSE, asks + PROSE * 20, f"{PROSE}<div class=h-captcha></div>"):
        assert reason(headed("Bot check", rest), SITE + path) == "blocked"
    assert reason(headed("Hold on", asks), SITE + path) == "blocked"
    assert reason(headed("Bot check", PROSE), SITE + path) is None
