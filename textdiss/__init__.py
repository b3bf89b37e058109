"""Measure the dissimilarity of texts.

Examples
--------
>>> import textdiss as td
>>> corpus = td.Corpus.from_texts({"a": "Some text.", "b": "Another text."})
>>> td.paired(corpus, [("a", "b")], "overlap")
array([0.5])
"""

import lazy_loader

# Imported now, so that it sees the source as it was when Python began to read it.
import textdiss.locations  # noqa: F401

__version__ = "0.1.0"
# __init__.pyi lists the public names. Each is loaded when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
