"""What would these texts be like at another length?"""

import numpy as np
from numpy.typing import ArrayLike

from textdiss.corpus import Corpus, require_counts
from textdiss.measures.sampling import check_long_enough, draw_words, with_counts


def redraw(corpus: Corpus, length: ArrayLike, *, replace: bool = True, seed: int = 0) -> Corpus:
    """Return the same texts, each as ``length`` words drawn at random from its own.

    The words are scattered over the whole text, so the result is more varied than a passage of
    that length. Ids, metadata and the vocabulary stay, and any vectors are dropped. After
    `Corpus.keep`, ``length`` counts the words that were kept, and the text is longer to match.

    Parameters
    ----------
    length
        One length, or one for each text.
    replace
        Whether a token can be drawn twice, which lets a text grow. Without replacement, a text
        that is too short is an error.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.Corpus.from_texts({"a": "Some text.", "b": "Another, longer text."})
    >>> td.redraw(corpus, 100).lengths
    array([100, 100])
    """
    require_counts(corpus, "redraw")
    lengths = np.asarray(length, dtype=float)
    if lengths.shape not in ((), (len(corpus),)):
        raise ValueError(f"length must be one number, or one for each of the {len(corpus)} texts.")
    if not ((lengths >= 1) & (lengths < 2**31) & (lengths == lengths.round())).all():
        raise ValueError("length must be a whole number of words, from 1 to 2**31.")
    check_long_enough(corpus, 1 if replace else lengths.astype(np.int64))
    rows = np.arange(len(corpus))
    return with_counts(
        corpus, draw_words(corpus.counts, rows, lengths.astype(np.int64), [seed], replace)
    )
