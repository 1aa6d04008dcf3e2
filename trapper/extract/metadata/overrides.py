"""The user's own choice of meta tags: `override_meta_keys` and `--meta-keys`."""

from collections.abc import Mapping

from trapper.errors import UsageError
from trapper.extract.metadata.fields import FIELDS

# Field -> attribute -> the values of that attribute to look for, best first.
MetaKeys = dict[str, dict[str, list[str]]]

KEY_ATTRIBUTES = ("name", "property", "itemprop", "http-equiv")
ROW_COLUMNS = frozenset({"input", "status", "reason", "detail"})
EXAMPLE = '{"author": {"name": ["author"], "property": ["article:author"]}}'


def check_meta_keys(value: object) -> MetaKeys:
    """Return the keys in their strict shape, or raise UsageError naming what is wrong."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise UsageError(f"Meta keys must map fields to tags, as in {EXAMPLE}; got {value!r:.60}.")
    checked: MetaKeys = {}
    for given, lookup in value.items():
        field = _field_name(given)
        if field in checked:
            raise UsageError(f"Meta keys name the field {field!r} twice.")
        checked[field] = _lookup(field, lookup)
    return checked


def _field_name(given: object) -> str:
    if not isinstance(given, str) or not (name := given.strip()):
        raise UsageError(f"A field in the meta keys needs a name; got {given!r:.60}.")
    if name.lower() in ROW_COLUMNS:
        raise UsageError(f"Meta keys cannot set {name!r}: trapper uses that column itself.")
    return name.lower() if name.lower() in FIELDS else name


def _lookup(field: str, lookup: object) -> dict[str, list[str]]:
    if not isinstance(lookup, Mapping):
        return {attribute: _keys(field, lookup) for attribute in KEY_ATTRIBUTES}
    checked: dict[str, list[str]] = {}
    for given, keys in lookup.items():
        attribute = str(given).strip().lower().replace("_", "-")
        if attribute not in KEY_ATTRIBUTES:
            raise UsageError(
                f"Meta keys for {field!r} name the attribute {given!r:.60}; "
                f"use one of {', '.join(KEY_ATTRIBUTES)}."
            )
        checked.setdefault(attribute, []).extend(_keys(field, keys))
    return checked


def _keys(field: str, keys: object) -> list[str]:
    listed = [keys] if isinstance(keys, str) else keys
    if not isinstance(listed, list | tuple) or not all(
        isinstance(key, str) and key.strip() for key in listed
    ):
        raise UsageError(
            f"Meta keys for {field!r} must be tag names, as in {EXAMPLE}; got {keys!r:.60}."
        )
    return [key.strip().lower() for key in listed]
