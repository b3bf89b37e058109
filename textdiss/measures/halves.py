"""Choose a random half of some words, to see how much a result depends on which are read.

Each word is kept with a chance of one half. A sum over words then varies, relative to its size, as
it does under the bootstrap (Felsenstein 1985), and no word has to be counted twice.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import xxhash
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.text.matrices import words_in_use


class Halver:
    """Called with a seed, it returns the places of the words that are kept.

    A word's fate follows from its spelling and the seed alone. So it is the same in any order of
    the vocabulary, and in any other corpus, such as a reference.
    """

    def __init__(self, words: Iterable[object]) -> None:
        spellings = (str(word).encode(errors="surrogatepass") for word in words)
        self._hashes = np.fromiter(map(xxhash.xxh64_intdigest, spellings), np.uint64)

    def __call__(self, seed: int) -> np.ndarray:
        # Multiply-shift hashing: the top bit of the product with a random odd number.
        odd = np.random.default_rng(seed).integers(2**64, dtype=np.uint64) | np.uint64(1)
        kept = np.flatnonzero((self._hashes * odd) >> np.uint64(63))
        if not len(kept):
            raise ValueError("A random half of the words was empty.")
        return kept


def only_columns(table: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Return a table with its other columns set to zero."""
    is_kept = np.zeros(table.shape[1], bool)
    is_kept[kept] = True
    return table * is_kept


def corpus_halves(corpus: Corpus, with_counts: bool) -> Callable[[int], Corpus]:
    """Return a function from a seed to the corpus with half its vectors' dimensions set to zero.

    ``with_counts`` does the same to its words. The lengths stay, as after `Corpus.keep`, and so
    does every column's place, on which a user's measure may rely.
    """
    columns, words = words_in_use(corpus.counts, corpus.vocabulary)
    of_words = Halver(words)
    of_dimensions = Halver(range(0 if corpus.vectors is None else corpus.vectors.shape[1]))

    def half(seed: int) -> Corpus:
        counts, vectors = corpus.counts, corpus.vectors
        if with_counts:
            kept = columns[of_words(seed)]
            part = counts[:, kept]
            counts = sparse.csr_matrix((part.data, kept[part.indices], part.indptr), counts.shape)
        if vectors is not None:
            vectors = only_columns(vectors, of_dimensions(seed))
        return replace(corpus, counts=counts, vectors=vectors)

    return half
