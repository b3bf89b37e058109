"""The shipped measurements of Part II that `textdiss.datasets` does not load."""

from textdiss.corpus import Corpus
from textdiss.datasets.shipped import measured


def english_texts() -> Corpus:
    """Return the 113 English Pentaglossal texts as ``td.read_corpus(embed=True)`` reads them.

    They have the default tokens and the vectors of the first paper's model, whereas
    `textdiss.datasets.pentaglossal` has the corpus's own tokens and multilingual vectors.
    """
    return measured("pentaglossal", "en-default")


def sampler(name: str, features: str) -> tuple[Corpus, Corpus]:
    """Return the 500 texts of ``"lob"`` or ``"brown"``, and their anchors, as 2/3-grams.

    LOB's anchors are the English Pentaglossal texts, and Brown's are LOB. The ``features`` of both
    were chosen on the corpus's ``"own"`` texts, or on its ``"anchors"``.
    """
    return measured(name, f"texts-{features}"), measured(name, f"anchors-{features}")
