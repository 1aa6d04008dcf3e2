"""Changes counted by day, week, month or year, whichever gives a readable chart."""

from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from trapper.reports.times import day

MAX_BARS = 70
# Unit -> the first day of the period that holds a day, and the most days that a period has.
PERIODS: dict[str, tuple[Callable[[date], date], int]] = {
    "day": (lambda at: at, 1),
    "week": (lambda at: at - timedelta(at.weekday()), 7),
    "month": (lambda at: at.replace(day=1), 31),
    "year": (lambda at: at.replace(month=1, day=1), 366),
}
MIN_BARS = 14  # a young archive gets room to grow, not one bar as wide as the page


class Chart(NamedTuple):
    unit: str
    bars: list[tuple[str, int]]  # label, changes
    top: int  # of the scale: even, so that the middle line is a whole number too


def chart(changes: Counter[str], first: str, last: str) -> Chart:
    """`changes` counts by day; all days are written as 2024-01-31."""
    end = date.fromisoformat(last)
    start = min(date.fromisoformat(first), end - timedelta(MIN_BARS - 1))
    fitting = (unit for unit, (_, days) in PERIODS.items() if (end - start).days < MAX_BARS * days)
    unit = next(fitting, "year")
    period_of, days = PERIODS[unit]
    counts: Counter[date] = Counter()
    for at, count in changes.items():
        counts[period_of(date.fromisoformat(at))] += count
    bars = []
    period = period_of(start)
    while period <= end:
        label = " ".join(day(period).split()[{"month": 1, "year": 2}.get(unit, 0) :])
        bars.append((label, counts[period]))
        period = period_of(period + timedelta(days))
    highest = max(counts.values(), default=1)
    step = 2 * 10 ** max(len(str(highest)) - 2, 0)
    return Chart(unit, bars, -(-highest // step) * step)
