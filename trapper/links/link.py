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

    @property
    def trail(self) -> tuple[str, ...]:
        return self.hops or ((self.final_url,) if self.final_url else ())

    def led_to(self, target: Link) -> Link:
        """The link after one more hop."""
        was_short = self.was_short or target.was_short
        return target._replace(
            hops=self.trail + target.trail, was_short=was_short, stage=self.stage
        )

    def failed(self, reason: str, detail: str) -> Link:
        return self._replace(status="failed", result="", reason=reason, detail=detail)


COLUMNS = ("input", *Link._fields[: Link._fields.index("kind")])
