"""A small site's page around a policy, for the tests of what is read from it."""

from trapper.extract.passage import read_passage
from trapper.extract.tree import parse
from trapper.scope import Scope

URL = "https://harbour.example/policy/water"
OPENING = (
    "<p>The water board adopted its revised disclosure policy after a consultation that drew"
    " replies from residents, farmers and two neighbouring councils.</p>"
    "<p>Operators must report any discharge above 25 milligrams per litre to the board, and must"
    " keep the samples available for inspection by an independent laboratory.</p>"
)
CLOSING = (
    "<p>Residents who disagree with a decision may appeal in writing. The appeal panel meets in"
    " public, and gives its reasons in a notice that stays on this site for ten years.</p>"
    "<p>The board will review these rules after the next dry season, and will publish every"
    " proposed amendment before it is put to a vote.</p>"
)
PLACES = ("head", "top", "above", "under_headline", "middle", "end", "below", "bottom")


def page(middle="", *, headline="Water disclosure policy", semantic=True, **places):
    """`places` adds markup at the spots in PLACES. Not `semantic`, the page is all <div>."""
    at = dict.fromkeys(PLACES, "") | places | {"middle": middle}
    main, article = ("main", "article") if semantic else ("div", "div")
    return (
        f"<!DOCTYPE html><html><head><title>Water disclosure policy | Harbour</title>{at['head']}"
        f'</head><body>{at["top"]}<div class="menu"><a href="/">Home</a> <a href="/news">News</a>'
        f"</div><{main}>{at['above']}<{article}><h1>{headline}</h1>{at['under_headline']}"
        f"{OPENING}{at['middle']}{CLOSING}{at['end']}</{article}>{at['below']}</{main}>"
        f'<div class="footer"><p>© Harbour District</p></div>{at["bottom"]}</body></html>'
    )


def read(html, url=URL, **scope):
    return read_passage(parse(html), url, Scope(**scope))
