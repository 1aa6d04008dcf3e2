"""The `--headers` file: `{"example.org": {"Authorization": "...", "cookies": {"id": "..."}}}`."""

import re
from collections.abc import Mapping

from trapper.options.declare import json_object
from trapper.urls import host_of

HeadersByHost = Mapping[str, Mapping[str, str]]

NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
# Headers copied from a browser hold these too; sent with every request, they hide or garble pages.
OF_ONE_REQUEST = ("accept-encoding", "content-length", "if-modified-since", "if-none-match")
CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def headers_by_host(value: object) -> HeadersByHost:
    by_host: dict[str, dict[str, str]] = {}
    for name, entry in json_object(value).items():
        host = host_of(name)
        if not host or not isinstance(entry, Mapping):
            raise ValueError(f'{name!r} must be a host with its headers: {{"example.org": {{…}}}}')
        by_host.setdefault(host, {}).update(_headers(entry))
    return by_host


def _headers(entry: Mapping[str, object]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, value in entry.items():
        if name.lower() == "headers" and isinstance(value, Mapping):
            headers |= _headers(value)
        elif name.lower() in ("cookie", "cookies"):
            if isinstance(value, Mapping):
                value = "; ".join(f"{key}={each}" for key, each in value.items())
            headers["Cookie"] = _header_value(name, value)
        elif name.lower() in OF_ONE_REQUEST:
            continue
        elif NAME.fullmatch(name):
            headers[name.title()] = _header_value(name, value)
        else:
            raise ValueError(f"{name!r} is not a header name")
    return headers


def _header_value(name: str, value: object) -> str:
    # The value may be a secret, so the message leaves it out.
    if not isinstance(value, str | int) or CONTROL.search(str(value)):
        raise ValueError(f"the value of {name} must be one line of text")
    return str(value)
