"""What a page asked for and did not get, and whether it can be trusted without."""

from dataclasses import dataclass

from trapper.errors import RowFailure
from trapper.fetch.browser.requests import PageRequest
from trapper.fetch.failures import status_failure
from trapper.fetch.reply import Reply
from trapper.links.hosts import registrable_domain


@dataclass(frozen=True)
class Gap:
    place: str
    failure: RowFailure
    vital: bool  # the page is not whole without it
    is_code: bool  # then it was vital if a script goes on to fail


class Gaps:
    def __init__(self, host: str) -> None:
        self.script_failed = False
        self._site = registrable_domain(host)
        self._gaps: dict[int, Gap] = {}
        self._answered: set[int] = set()

    def was_answered(self, request: PageRequest) -> bool:
        return request.question in self._answered

    def note_reply(self, request: PageRequest, reply: Reply) -> None:
        if reply.status < 400:
            self._answered.add(request.question)
            self._gaps.pop(request.question, None)
            return
        # A 401 or a 404 is the site's answer, and everyday fare. A firewall refuses in HTML.
        firewall = reply.status == 403 and "html" in reply.content_type
        lasting = reply.status < 500 and reply.status not in (408, 429) and not firewall
        self._note(request, status_failure(reply.status), lasting=lasting)

    def note_failure(self, request: PageRequest, failure: RowFailure) -> None:
        barred_abroad = failure.reason == "robots" and not self._is_own(request)
        self._note(request, failure, lasting=barred_abroad or failure.reason == "private_address")

    def check(self) -> None:
        """Raise if the page may be thinner than it should be."""
        for gap in self._gaps.values():
            if gap.vital or (gap.is_code and self.script_failed):
                raise RowFailure(
                    "incomplete_page",
                    f"the page did not get {gap.place}: {gap.failure.detail} "
                    "(if it is whole without, add that address to TRAPPER_BROWSER_SKIP)",
                )

    def notes(self) -> list[str]:
        return sorted({f"{gap.place} ({gap.failure.reason})" for gap in self._gaps.values()})

    def _note(self, request: PageRequest, failure: RowFailure, *, lasting: bool) -> None:
        if self.was_answered(request):
            return
        is_code = request.kind in ("script", "style")
        # Other sites' scripts are mostly extras, and old pages are full of dead ones.
        needed = request.kind == "data" or (request.kind == "script" and self._is_own(request))
        self._gaps[request.question] = Gap(request.place, failure, needed and not lasting, is_code)

    def _is_own(self, request: PageRequest) -> bool:
        return registrable_domain(request.host) == self._site
