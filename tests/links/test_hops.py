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
