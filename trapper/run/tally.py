"""Count the rows as they are written, for the closing summary."""

from collections import Counter, defaultdict

from trapper.run.spool import Cells
from trapper.terminal import counted

EXAMPLES = 3  # shown for each reason


class Tally:
    def __init__(self, name_column: str, status_column: str) -> None:
        self._name_column = name_column
        self._status_column = status_column
        self.statuses: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def count(self, row: Cells) -> None:
        status = row[self._status_column]
        self.statuses[status] += 1
        if status == "failed":
            reason = row["reason"]
            self.reasons[reason] += 1
            if self.reasons[reason] <= EXAMPLES:
                self._examples[reason].append(f"{row[self._name_column][:200]}: {row['detail']}")

    @property
    def failed(self) -> bool:
        """Whether the run's exit status is 3."""
        return bool(self.reasons)

    def lines(self) -> list[str]:
        total = self.statuses.total()
        counts = ", ".join(f"{count:,} {status}" for status, count in self.statuses.most_common())
        return [f"{counted(total, 'row')}{': ' * bool(total)}{counts}", *self.failures()]

    def failures(self) -> list[str]:
        lines = []
        for reason, count in self.reasons.most_common():
            lines.append(f"  {count:,} {reason}")
            lines += [f"    {example}" for example in self._examples[reason]]
            if count > EXAMPLES:
                lines.append(f"    and {count - EXAMPLES:,} more")
        return lines
