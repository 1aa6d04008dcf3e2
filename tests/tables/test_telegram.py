import json

import pytest

from trapper.tables.reader import read_inputs

DATE = "2022-03-01T12:00:05"
PARTS = [
    {"type": "link", "text": "example.org/a?b=1&c=2"},
    {"type": "text_link", "text": "here", "href": "https://t.me/hidden/1"},
    {"type": "mention", "text": "@name"},
    {"type": "hashtag", "text": "#tag"},
    {"type": "email", "text": "jo@example.org"},
]
BUTTONS = [[{"type": "url", "data": "https://example.com/go"}, {"type": "callback", "data": "x"}]]
CHAT = {
    "name": "Café news",
    "type": "public_channel",
    "id": 5,
    "messages": [
        {"id": 1, "type": "service", "date": DATE, "text": "", "text_entities": []},
        {"id": 2, "date": DATE, "text": ["see ", *PARTS], "text_entities": PARTS},
        {"id": 3, "date": DATE, "text": ["old format ", PARTS[1]], "inline_bot_buttons": BUTTONS},
    ],
}
STAMP = '<div class="pull_right date details" title="01.03.2022 12:00:05 UTC+01:00">12:00</div>'
PAGE = f"""<!DOCTYPE html><html><head><link href="css/style.css" rel="stylesheet"></head><body>
<div class="page_header"><div class="content"><div class="text bold">
Café news
</div></div></div><div class="history">
<div class="message service" id="message-1"><div class="body details">1 March 2022</div></div>
<div class="message default clearfix" id="message2"><div class="body">{STAMP}
<div class="reply_to details"><a href="#go_to_message1">this message</a></div>
<div class="media_wrap"><a class="photo_wrap" href="photos/photo_1.jpg"></a></div>
<div class="text">see <a href="example.org/a?b=1&amp;c=2">example.org/a</a>
<a href="https://t.me/hidden/1">here</a> <a href="https://t.me/name">@name</a>
<a href="" onclick="return ShowHashtag('tag')">#tag</a> <a href="mailto:jo@example.org">jo</a>
</div></div></div>
<div class="message default clearfix joined" id="message3"><div class="body">{STAMP}
<div class="forwarded body"><div class="from_name">Other
<span class="date details" title="05.01.2020 01:00:00">then</span></div>
<div class="text"><a href="https://t.me/hidden/1">here</a></div></div>
<table class="bot_buttons_table"><tr><td><div class="bot_button">
<a href="https://example.com/go">Go</a></div></td></tr></table></div></div>
<a class="pagination block_link" href="messages2.html">Next</a></div></body></html>"""
LINKS = [
    ("example.org/a?b=1&c=2", "2"),
    ("https://t.me/hidden/1", "2"),
    ("https://t.me/name", "2"),
    ("jo@example.org", "2"),
    ("https://t.me/hidden/1", "3"),
    ("https://example.com/go", "3"),
]
ROWS = [(link, {"chat": "Café news", "message_id": n, "date": DATE}) for link, n in LINKS]


def rows(name):
    return [(row.value, row.cells) for row in read_inputs([name], free_text=True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("result.json", json.dumps(CHAT, indent=1)),
        ("renamed.json", json.dumps(CHAT)),
        ("sorted.json", json.dumps(CHAT, sort_keys=True)),
        ("result.json", json.dumps({"about": "…", "chats": {"about": "…", "list": [CHAT]}})),
        ("messages.html", PAGE),
    ],
    ids=["chat", "compact", "sorted", "account", "html"],
)
def test_both_formats_give_the_same_rows(save, name, content):
    assert rows(save(name, content)) == ROWS


def test_account_whose_chats_come_after_many_contacts(save):
    account = {
        "personal_information": {"user_id": 1, "bio": "https://example.org/me"},
        "contacts": {"list": [{"first_name": "Jo"}] * 9000},
        "chats": {"list": [CHAT]},
        "left_chats": {"list": [{**CHAT, "name": None, "type": "saved_messages"}]},
    }
    chats = [cells["chat"] for _, cells in rows(save("result.json", json.dumps(account)))]
    assert chats == ["Café news"] * 6 + ["Saved Messages"] * 6


def test_folder_is_read_in_page_order(save):
    for number in ("10", "", "2"):
        save(f"export/messages{number}.html", PAGE.replace("Café news", f"page{number}"))
    assert [cells["chat"] for _, cells in rows("export")[::6]] == ["page", "page2", "page10"]


def test_folder_in_both_formats_counts_once(save):
    save("export/chats/chat_01/messages.html", PAGE)
    save("export/result.json", json.dumps(CHAT))
    assert rows("export") == ROWS


def test_link_in_unmarked_text(save):
    chat = {**CHAT, "messages": [{"id": 2, "date": DATE, "text": f"see {LINKS[0][0]}"}]}
    assert rows(save("result.json", json.dumps(chat))) == ROWS[:1]


def test_another_programs_messages_are_an_ordinary_table(save):
    export = {"messages": [{"id": 1, "content": "see https://example.org/a"}]}
    assert rows(save("chat.json", json.dumps(export))) == [("https://example.org/a", {"id": "1"})]
