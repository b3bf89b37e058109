"""The table helpers at their first address. They live in `textdiss.replication.book` and `io`."""

from textdiss.corpus import Corpus
from textdiss.io.export import save_table, write_csv
from textdiss.replication.book.tables import Link, Table

__all__ = ["Link", "Table", "corpus_html", "save_table", "write_csv"]


def corpus_html(corpus: Corpus) -> str:
    """Summarise a corpus, and show its first texts."""
    return corpus._repr_html_()
