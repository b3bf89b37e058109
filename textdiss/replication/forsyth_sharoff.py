"""What Forsyth & Sharoff (2014) published, and the corpora and the score that Part II adds.

The chapters of Part II import this module as ``paper``.
"""

import numpy as np
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.datasets import measured
from textdiss.replication.published import printed
from textdiss.replication.published import table as published_table
from textdiss.stats.estimate import Estimate, resampled_counts

__all__ = ["english_texts", "printed", "published_table", "sampler", "translation_first"]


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


def translation_first(distances: ArrayLike, seed: int = 0) -> Estimate:
    """Return how often a text's own translation is the nearest. A tie is shared.

    Row k of ``distances`` is a text, and column k its translation. The interval resamples texts.

    Examples
    --------
    >>> from textdiss.replication import forsyth_sharoff as paper
    >>> paper.translation_first([[0.1, 0.9], [0.4, 0.4]]).value
    0.75
    """
    table = np.asarray(distances, dtype=float)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError("distances needs a row for each text, and a column for its translation.")
    is_nearest = table <= table.min(axis=1, keepdims=True)
    hits = is_nearest.diagonal() / is_nearest.sum(axis=1)
    times = resampled_counts(len(hits), seed)
    samples = times @ hits / len(hits)
    resampling = ("texts", len(hits), seed)
    return Estimate(float(hits.mean()), samples, None, resampling, len(hits), is_share=True)
