"""The links in Telegram Desktop's exports: a row for each link that a message shows or hides."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trapper.errors import UsageError
from trapper.tables.folders import export_parts
from trapper.tables.objects import parse_json
from trapper.tables.prose import LINK, split_links
from trapper.tables.rows import Record, Source
from trapper.tables.text import InputFile

COLUMNS = ("chat", "message_id", "date")
ACCOUNT_START = re.compile(r'\{\s*(?:"about"\s*:\s*"[^"]*Telegram|"personal_information"\s*:)')
CHAT_LIST = re.compile(r'"(?:left_)?chats"\s*:\s*\{[^[]{0,2000}"list"\s*:\s*\[')
SIMPLE_FIELD = r'\s*"\w+"\s*:\s*(?:"(?>(?:[^"\\]|\\.)*)"|[\w.+-]+)\s*,'
CHAT_START = re.compile(rf'\{{(?>(?:{SIMPLE_FIELD})*)\s*"messages"\s*:\s*\[')
PAGE_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)")
# Not the export's own links to replies, photos and files.
PAGE_LINKS = ".text a[href], .bot_button a[href], a.webpage_preview[href]"


class Message(list[list[str]]):
    """What is kept of a message: its link, ID and date, once for each link."""


def export_files(folder: Path) -> list[Path]:
    """A folder's exports. Where one was made in both formats, the JSON stands for it."""
    parts = export_parts(folder)
    covered = {path.parent for path in parts if path.suffix == ".json"}
    read = [path for path in parts if path.suffix == ".json" or covered.isdisjoint(path.parents)]
    return sorted(read, key=lambda path: (path.parent, len(path.name), path.name))


def is_json_export(start: str) -> bool:
    if chat := CHAT_START.match(start):  # other programs export "messages" too
        first = start[chat.end() :].lstrip()
        return first.startswith("]") or all(f'"{key}"' in first for key in ("id", "date", "text"))
    return bool(CHAT_LIST.search(start) or ACCOUNT_START.match(start))


def json_export(file: InputFile) -> Source:
    records: list[Record] = []

    def reduced(item: dict[str, Any]) -> object:
        """Called as each object is parsed, so that the messages are never all in memory."""
        if "id" in item and ("text" in item or "text_entities" in item):
            details = [str(item["id"]), str(item.get("date", ""))]
            return Message([link, *details] for link in message_links(item))
        if isinstance(item.get("messages"), list):
            saved = item.get("type") == "saved_messages"
            chat = str(item.get("name") or ("Saved Messages" if saved else item.get("id", "")))
            for message in item["messages"]:
                if isinstance(message, Message):
                    records.extend((0, [link, chat, *details]) for link, *details in message)
                elif not isinstance(message, dict) or "id" not in message:
                    raise UsageError(f"{file.name}: these messages are not a Telegram export")
            return None
        return item

    with file.open() as text:
        parse_json(text.read(), file.name, object_hook=reduced)
    return Source(file.name, COLUMNS, lambda: records)


def message_links(message: dict[str, Any]) -> Iterator[str]:
    parts = message.get("text_entities") or message.get("text")
    if isinstance(parts, str) and LINK.search(parts):
        yield from split_links(parts)
    for part in objects_in(parts):
        kind, text = part.get("type"), str(part.get("text", ""))
        if kind in ("link", "email"):
            yield text
        elif kind == "text_link":
            yield str(part.get("href", ""))
        elif kind == "mention":  # as the HTML export has it
            yield f"https://t.me/{text.removeprefix('@')}"
    rows = message.get("inline_bot_buttons")
    for row in rows if isinstance(rows, list) else ():
        for button in objects_in(row):
            if button.get("type") in ("url", "auth") and button.get("data"):
                yield str(button["data"])


def objects_in(value: object) -> list[dict[str, Any]]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def html_export(file: InputFile) -> Source:
    from selectolax.lexbor import LexborHTMLParser

    with file.open() as text:
        page = LexborHTMLParser(text.read())
    if page.css_first(".history, .message[id^=message]") is None:
        raise UsageError(
            f"{file.name}: this is a web page, not a list of links or a Telegram export's messages"
        )
    title = page.css_first(".page_header .text")
    chat = title.text().strip() if title else ""
    records: list[Record] = []
    for message in page.css(".message[id^=message]"):
        number = (message.id or "").removeprefix("message")
        stamp = message.css_first(".date[title]")  # a forwarded message's own date comes second
        date = (stamp.attributes["title"] or "") if stamp else ""
        if match := PAGE_DATE.match(date):
            date = match.expand(r"\3-\2-\1T\4")
        for anchor in message.css(PAGE_LINKS):
            link = anchor.attributes["href"] or ""
            if link and not link.startswith(("#", "tel:")):
                records.append((0, [link.removeprefix("mailto:"), chat, number, date]))
    return Source(file.name, COLUMNS, lambda: records)
