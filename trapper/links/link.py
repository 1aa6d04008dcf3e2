"""What is known about one line of input."""

from typing import NamedTuple

SHORT = "short"


class Link(NamedTuple):
    status: str
    platform: str = ""
    result: str = ""
    domain: str = ""
    final_url: str = ""
    # Every address from the link as shared to `final_url`. Empty when the two are the same.
    hops: tuple[str, ...] = ()
    reason: str = ""
    detail: str = ""
    account_id: str = ""
    post_id: str = ""
    # The fields from here on are for the accounting, and are not columns.
    # What still hides the account: SHORT, or the platform's word for this kind of post.
    kind: str = ""
    was_short: bool = False
    # The last stage that asked the network or the cache: "unshorten" or "account".
    stage: str = ""

    def failed(self, stage: str, reason: str, detail: str) -> "Link":
        return self._replace(status="failed", result="", stage=stage, reason=reason, detail=detail)


COLUMNS = ("input", *Link._fields[: Link._fields.index("kind")])
