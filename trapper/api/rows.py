"""Rows as the library returns them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


class Rows(list[dict[str, Any]]):
    """A list of dicts that a notebook shows as a table."""

    @property
    def df(self) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(list(self))

    def _repr_html_(self) -> str:
        from pandas import option_context

        # Otherwise a notebook typesets whatever stands between two dollar signs.
        with option_context("display.html.use_mathjax", False):
            return self.df.to_html(max_rows=20, notebook=True, show_dimensions=True)
