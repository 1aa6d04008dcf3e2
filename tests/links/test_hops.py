# ruff: noqa: E501
import pytest

import trapper
from tests.support.web import Page, article, redirect

SHORT, STORY = "https://bit.ly/a", "https://news.example/story"


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def bounce(handler):
    if "seen=1" in handler.headers.get("Cookie", ""):
        return redirect(STORY)
    return redirect("https://is.gd/gate", **{"Set-Cookie": "seen=1"})


# What the hosts answer, and the final URL or the reason.
CHAINS = {
    "two shorteners": ({SHORT: redirect("https://t.co/b"), "https://t.co/b": redirect(STORY)}, STORY),
    "wrapper": ({SHORT: redirect(f"https://vk.com/away.php?to={STORY}")}, STORY),
    "cookie bounce over two hosts": ({SHORT: bounce, "/gate": redirect(SHORT)}, STORY),
    "Refresh header": ({SHORT: Page(headers={"Refresh": f"0; url={STORY}"})}, STORY),
    "Location on a 200": ({SHORT: Page(headers={"Location": STORY})}, STORY),
    "meta": ({SHORT: refresh(f"0;URL='{STORY}'")}, STORY),
    "meta in noscript": ({SHORT: f"<noscript>{refresh(f'0;{STORY}')}</noscript>"}, STORY),
    "script": ({SHORT: r'<script>location.replace("https:\/\/news.example\/story")</script>'}, STORY),
    "script that builds its target": ({SHORT: "<script>location='https://a.example/'+x</script>"}, "no_redirect"),
    "script with a variable": ({SHORT: f"<script>var to = `{STORY}`; top.location.href = to</script>"}, STORY),
    "variable that changes": ({SHORT: "<script>to='https://a.example/';to+=x;location=to</script>"}, "no_redirect"),
    "script with a comment": ({SHORT: f"<script>// location='/old'\nlocation='{STORY}'</script>"}, STORY),
    "another object's location": ({SHORT: "<script>user.location='Kiel';let location='Kiel'</script>"}, "no_redirect"),
    "template": ({SHORT: "<script type=text/template>location='/old'</script>"}, "no_redirect"),
    "base": ({SHORT: f"<base href=https://news.example/>{refresh('0;url=story')}"}, STORY),
    "raw UTF-8 and brackets": ({SHORT: redirect(f"{STORY}/вода_(1)?a[]=1.")}, f"{STORY}/вода_(1)?a[]=1."),
    "interstitial": (
        {SHORT: redirect("https://lnkd.in/b"),
         "/b": f'<a class=artdeco-button href=/help></a><main><a class=artdeco-button href="{STORY}">'},
        STORY,
    ),
    "app link": ({SHORT: redirect("tg://resolve?domain=ada")}, "tg://resolve?domain=ada"),
    "password": ({SHORT: redirect("https://ada:secret@news.example/story")}, STORY),
    "loop": ({SHORT: redirect("https://t.co/b"), "/b": redirect(SHORT)}, "redirect_loop"),
    "loop on itself": ({SHORT: redirect(SHORT)}, "redirect_loop"),
    "endless": ({"*": lambda handler: redirect(handler.path + "a")}, "too_many_hops"),
    "unknown code": ({}, "dead_link"),
    "second code unknown": ({SHORT: redirect("https://t.co/b")}, "dead_link"),
    "own home page": ({SHORT: redirect("https://www.bit.ly/?x=1")}, "dead_link"),
    "page for lost codes": (
        {SHORT: redirect("https://ow.ly/b"), "/b": redirect("https://hootsuite.com/error/lost-owly")},
        "dead_link",
    ),
    "another site's home page": ({SHORT: redirect("https://news.example/")}, "https://news.example/"),
    "file": ({SHORT: redirect("file:///etc/passwd")}, "bad_redirect"),
    "a host with no dot": ({SHORT: redirect("http://intranet/a")}, "bad_redirect"),
    "a platform's link is tidied": ({SHORT: redirect("https://t.me/harbour.")}, "https://t.me/harbour"),
    "bot check on another host": ({SHORT: redirect(f"https://www.google.com/sorry/index?continue={SHORT}")}, "blocked"),
    "another site's sign-in page": ({SHORT: redirect("https://shop.example/login")}, "https://shop.example/login"),
    "a page of its own": ({SHORT: article()}, "no_redirect"),
    "captcha": ({SHORT: redirect("/showcaptcha"), "/showcaptcha": "<p>Prove it.</p>"}, "blocked"),
}  # fmt: skip
FOLLOWED = {
    "refusal at once": ({STORY: Page("", 403)}, STORY),
    "404 at once": ({}, "dead_link"),
    "404 later": ({STORY: redirect("/moved")}, "https://news.example/moved"),
    "meta on a page with content": ({STORY: article(extra="<p>More.</p>" * 30, head=refresh("0;url=/"))}, STORY),
    "idle timer": ({STORY: Page(headers={"Refresh": "1800;url=/"})}, STORY),
    "reload": ({STORY: refresh("5")}, STORY),
    "noscript": ({STORY: f"<noscript>{refresh('0;url=/nojs')}</noscript>"}, STORY),
    "conditional script": ({STORY: "<script>if (old) location.href='/upgrade'</script>"}, STORY),
    "large body": ({STORY: " " * 5_000_000 + refresh("0;url=/late")}, STORY),
    "file": ({STORY: redirect("file:///notes.txt")}, "bad_redirect"),
    "reload with a cookie": (
        {STORY: [Page(refresh("0;url=/story"), headers={"Set-Cookie": "seen=1"}), redirect("/moved")]},
        "https://news.example/moved",
    ),
    "reload with ever new cookies": (
        {STORY: lambda handler: Page(headers={"Refresh": "9;url=/story", "Set-Cookie": f"at={handler.seen.at}"})},
        STORY,
    ),
    "an old page leads home": ({STORY: redirect("/"), "/": article()}, "https://news.example/"),
    "consent page": ({STORY: redirect(f"https://consent.group.example/?done={STORY}"), "*": article()}, STORY),
    "consent page that lets through": (
        {STORY: redirect("/consent?next=/story"), "/consent": redirect("/moved")},
        "https://news.example/moved",
    ),
    "stops at a platform": ({STORY: redirect("https://x.com/ada"), "/ada": redirect("/login")}, "https://x.com/ada"),
}  # fmt: skip


def outcome(proxy, line, **options):
    report = trapper.resolve_links([line], proxy=proxy.base, delay=0, cache="", **options)
    [row] = report.df.to_dict("records")
    return row["reason"] or row["final_url"]


@pytest.mark.parametrize("name", CHAINS)
def test_short_link(proxy, name):
    pages, expected = CHAINS[name]
    proxy.pages.update(pages)
    assert outcome(proxy, SHORT) == expected
    assert not [seen for seen in proxy.requests if "news.example" in seen.url.partition("?")[0]]


@pytest.mark.parametrize("name", FOLLOWED)
def test_follow_all(proxy, name):
    pages, expected = FOLLOWED[name]
    proxy.pages.update(pages)
    assert outcome(proxy, STORY, follow_all=True) == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/", "dead_link"),
        ("/not-found", "dead_link"),
        ("/?p=12", "https://sho.example/?p=12"),
        ("https://news.example/", "https://news.example/"),
    ],
)
def test_follow_all_knows_an_unlisted_shorteners_dead_code(proxy, target, expected):
    proxy.pages.update({"/x7Kq": redirect(target), "*": article()})
    assert outcome(proxy, "https://sho.example/x7Kq", follow_all=True) == expected


def test_a_sign_in_host_does_not_take_a_sites_share(proxy):
    proxy.pages.update({
        SHORT: redirect(STORY),
        STORY: redirect(f"https://accounts.group.example/login?next={STORY}"),
        "/login": redirect(f"/signin?next={STORY}"),
        "/signin": Page("", 403),
    })  # fmt: skip
    report = trapper.resolve_links([SHORT], proxy=proxy.base, delay=0, cache="", follow_all=True)
    [row] = report.df.to_dict("records")
    assert (row["result"], list(row["hops"])) == ("news.example", [SHORT, STORY])


def test_a_shortener_that_keeps_redirecting_to_its_captcha_is_left_alone(proxy):
    proxy.pages.update({"*": redirect("/showcaptcha"), "/showcaptcha": "<p>Prove it.</p>"})
    lines = [f"https://clck.ru/a{n}" for n in range(80)]
    report = trapper.resolve_links(lines, proxy=proxy.base, delay=0, cache="", concurrency=1)
    assert set(report.df["reason"]) == {"blocked"}
    assert len(proxy.requests) < 50


def test_a_hop_to_a_captcha_is_not_kept_as_the_answer(proxy, tmp_path):
    proxy.add(SHORT, [redirect("/showcaptcha"), redirect(STORY)])
    proxy.add("/showcaptcha", "<p>Prove it.</p>")
    options = {"proxy": proxy.base, "delay": 0, "cache": tmp_path / "cache.sqlite"}
    assert [trapper.unshorten([SHORT], **options) for _ in range(2)] == [[SHORT], [STORY]]


def test_a_password_in_a_dead_end_is_not_written(proxy):
    proxy.add(SHORT, redirect("https://ada:secret@bit.ly/"))
    report = trapper.resolve_links([SHORT], proxy=proxy.base, delay=0, cache="")
    assert report.df["detail"][0] == "the code is unknown: it leads to https://bit.ly/"


def test_moving_to_https_is_no_loop(proxy):
    proxy.pages.update({"http://bit.ly/a": redirect(SHORT), SHORT: redirect(STORY)})
    assert outcome(proxy, "http://bit.ly/a") == STORY


def test_a_named_shortener_may_have_pages_of_its_own(proxy):
    proxy.pages.update({"/s/1": redirect("/story"), STORY: article()})
    assert outcome(proxy, "https://news.example/s/1", shortener="news.example") == STORY


def test_a_hop_to_a_private_address_is_refused(proxy, site):
    proxy.add(STORY, redirect(site.base))
    assert outcome(proxy, STORY, follow_all=True) == "private_address"
    assert len(proxy.requests) == 1
    assert not site.requests
