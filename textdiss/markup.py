"""Show users' text in a notebook as text, although Jupyter typesets whatever is between $ signs."""

from collections.abc import Iterable
from html import escape

import pandas as pd


def without_maths(html: str) -> str:
    """Wrap some HTML so that MathJax leaves it alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


class _LiteralFrame(pd.DataFrame):
    """A DataFrame in which Jupyter typesets nothing, and which shows any ``attrs["method"]``."""

    @property
    def _constructor(self) -> type["_LiteralFrame"]:
        return _LiteralFrame

    def __repr__(self) -> str:
        return "\n".join(filter(None, [super().__repr__(), self.attrs.get("method")]))

    def _repr_html_(self) -> str | None:
        table, method = super()._repr_html_(), self.attrs.get("method")
        note = f"<p>{escape(method)}</p>" if method else ""
        return None if table is None else without_maths(table + note)


def literal(table: pd.DataFrame, texts: Iterable[str], **record: object) -> pd.DataFrame:
    """Return a table that shows ``texts`` as typed, and has a ``record`` of how it was made.

    Only a $, or a ``method`` to show, calls for more than a plain DataFrame.
    """
    table.attrs |= record
    if "method" not in record and not any("$" in text for text in texts):
        return table
    protected = _LiteralFrame(table)
    protected.attrs = table.attrs
    return protected
