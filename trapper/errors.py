"""The errors that users see: a message, never a traceback."""


class TrapperError(Exception):
    """The run could not finish."""

    exit_status = 1


class UsageError(TrapperError):
    """Bad usage or unreadable input."""

    exit_status = 2


class RowFailure(Exception):
    """One row cannot be done. `reason` is a short fixed code and `detail` says it in words."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail

    def cells(self) -> dict[str, str]:
        return {"reason": self.reason, "detail": self.detail}
