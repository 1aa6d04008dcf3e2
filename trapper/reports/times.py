"""The store's times as readers see them."""

from datetime import date

# Not strftime's, which follow the locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day(time: str | date) -> str:
    year, month, number = str(time)[:10].split("-")
    return f"{int(number)} {MONTHS[int(month) - 1]} {year}"


def moment(time: str) -> str:
    return f"{day(time)}, {time[11:16]} UTC"
