"""Rows stay out of the log: Scrapy would build a record for each, whether or not it is shown."""

from typing import Any

from scrapy.logformatter import LogFormatter


class RowlessLogFormatter(LogFormatter):
    def scraped(self, *arguments: Any, **keywords: Any) -> Any:
        return None
