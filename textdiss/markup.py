"""Show users' text in a notebook as text, although Jupyter typesets whatever is between $ signs."""

from collections.abc import Iterable

import pandas as pd


def without_maths(html: str) -> str:
    """Wrap some HTML so that MathJax leaves it alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


class _LiteralFrame(pd.DataFrame):
    """A DataFrame in which Jupyter typesets nothing."""

    @property
    def _constructor(self) -> type["_LiteralFrame"]:
        return _LiteralFrame

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return None if html is None else without_maths(html)


def literal(table: pd.DataFrame, texts: Iterable[str]) -> pd.DataFrame:
    """Return a table that shows ``texts`` as typed. Only a $ calls for any change."""
    if not any("$" in text for text in texts):
        return table
    protected = _LiteralFrame(table)
    protected.attrs = table.attrs
    return protected
