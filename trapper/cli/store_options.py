"""`--store` and `--catalog`, for every command that opens a store."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from trapper.cli.declared import declared
from trapper.options.store import StoreOptions


def store_options(function: Callable[..., None]) -> Callable[..., None]:
    """The command receives `store` and `catalog` as text, with their defaults filled in."""

    @wraps(function)
    def with_defaults(store: str | None, catalog: str | None, **arguments: Any) -> None:
        options = StoreOptions.parse({"store": store, "catalog": catalog})
        function(store=options.store, catalog=options.catalog, **arguments)

    return declared(StoreOptions)(with_defaults)
