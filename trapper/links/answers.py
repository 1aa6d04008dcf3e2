"""From the answer to a look-up, to an account or the reason why there is none."""

from collections.abc import Sequence

from trapper.errors import RowFailure
from trapper.extract.walls.markup import challenge_vendor, has_captcha
from trapper.extract.walls.redirects import gate_named, judge_redirect
from trapper.links.classify import Classifier
from trapper.links.hops import absolute
from trapper.links.link import Link
from trapper.links.lookup import Answer, Lookup

BLOCKS = frozenset({"blocked", "consent_wall", "login_wall", "rate_limited"})
# Asking again would bring the same answer, so these are kept in the cache.
LASTING = frozenset(
    {"anonymous", "bad_redirect", "dead_link", "gone", "private", "redirect_loop", "too_many_hops"}
)
CHALLENGE_TITLES = ("just a moment", "please wait", "attention required", "access denied")
GATES = {"soft_404": "gone", "error_page": "server_error"}
MAX_CHALLENGE_SIZE = 100_000
MAX_VERDICT_SIZE = 1000  # an endpoint refuses in a word; a whole page comes from a firewall


class Verdict(RowFailure):
    """The platform's own word on a post: the other look-ups would only repeat it."""


def read_answer(classifier: Classifier, platform: str, lookup: Lookup, answer: Answer) -> Link:
    """The account that the answer names in the look-up's own field, or else RowFailure."""
    try:
        author = lookup.read(answer)
    except RowFailure as failure:
        if failure.reason in BLOCKS:
            raise
        raise Verdict(failure.reason, failure.detail) from None
    if author.url.startswith(("/", "http")) and not answer.failure:
        found = classifier.read(absolute(answer.url, author.url))
        is_account = found.status == "account" and found.platform == platform
        if is_account or (lookup.own_domains and found.status == "domain"):
            return found._replace(account_id=author.id or found.account_id)
    raise _why_not(classifier, lookup, answer)


def _why_not(classifier: Classifier, lookup: Lookup, answer: Answer) -> RowFailure:
    host = classifier.split(answer.url)[0].name
    if answer.status == 429 and answer.failure:
        return answer.failure
    if is_challenge(answer):
        return RowFailure("blocked", f"{host} answered with a bot check")
    if len(answer.body) <= MAX_VERDICT_SIZE and (reason := lookup.verdicts.get(answer.status)):
        return Verdict(reason, f"{host} answered {answer.status}: the post is {reason}")
    if answer.failure:
        reason = "gone" if answer.failure.reason == "not_found" else answer.failure.reason
        return RowFailure(reason, f"{host} answered {answer.status}")
    if answer.json is None and (wall := wall_at(classifier, answer.canonical)):
        return wall
    return RowFailure("no_author", f"the answer of {host} names no account")


def is_challenge(answer: Answer) -> bool:
    if len(answer.body) > MAX_CHALLENGE_SIZE or answer.json is not None:
        return False
    return bool(
        answer.text_of("title").lower().startswith(CHALLENGE_TITLES)
        or answer.tree.text(strip=True).lower().startswith(CHALLENGE_TITLES)
        or challenge_vendor(answer.tree)
        or has_captcha(answer.tree)
    )


def wall_at(classifier: Classifier, address: str) -> RowFailure | None:
    """The failure, if this is where a site sends visitors whom it will not serve."""
    host, url = classifier.split(address)
    reason = host.reader.wall(url) if host.reader else ""
    if not reason and host.name and not classifier.read(address).post_id:
        reason = gate_named(address)
    if not reason:
        return None
    # The query of such an address often holds a session's tokens.
    return RowFailure(GATES.get(reason, reason), f"the link leads to {host.name}{url.path[:200]}")


def wall_before(address: str, target: str) -> RowFailure | None:
    """The failure, if `target` is a wall that notes `address` as the place to come back to."""
    wall = judge_redirect(address, target) if "?" in target else None
    if not wall or wall.reason not in BLOCKS:
        return None
    return RowFailure(wall.reason, f"the link leads to {target.partition('?')[0][:200]}")


def likeliest(failures: Sequence[RowFailure]) -> RowFailure:
    """Why a post has no account, given why each of its look-ups failed.

    An endpoint may answer 404 for reasons of its own, so a post is gone only if the last look-up
    says so and none was blocked or broke. Otherwise it is asked for again in the next run.
    """
    if failures[-1].reason == "gone":
        ranks = {"gone": 2, "no_author": 3, "http_error": 3, "login_wall": 3}  # 401: no embedding
    else:
        ranks = {"no_author": 2, "http_error": 3, "gone": 4}
    return min(failures, key=lambda f: ranks.get(f.reason, int(f.reason not in BLOCKS)))
