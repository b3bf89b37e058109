"""Root frequencies, whitened by the covariance within authors.

The square root gives common and rare words about the same sampling noise. Whitening then shrinks
the directions in which one author's texts differ among themselves, such as topic or dialogue. It is
the within-class covariance normalisation of Hatch, Kajarekar & Stolcke (2006).
"""

import numpy as np
import scipy
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.measures.delta import frequencies
from textdiss.studies.authorship.works import Works
from textdiss.text.matrices import indicator, row_sums

_SHRINKAGE = 0.3  # in units of one piece's squared residual: few pieces whiten little
_MOST_RESIDUALS = 2000
_LEAST_SIGNAL = 1e-3
_COMMON_WORDS = 1000


def _roots(corpus: Corpus, words: list[str]) -> sparse.csr_matrix:
    roots = frequencies(corpus, words).sqrt()
    roots.sort_indices()  # so that a text's sums do not depend on its corpus's vocabulary
    return roots


def _means(groups: np.ndarray, lengths: np.ndarray, number: int) -> sparse.csr_matrix:
    weights = lengths / np.bincount(groups, lengths)[groups]
    return indicator(groups, weights=weights, shape=(number, len(groups)))


def author_means(pieces: Works) -> sparse.csr_matrix:
    """Return the matrix that averages rows by author. A longer piece weighs more."""
    return _means(pieces.authors, pieces.texts.lengths, len(pieces.names))


def _reliabilities(pieces: Works, roots: sparse.csr_matrix, profiles: np.ndarray) -> np.ndarray:
    """Return how much of each author's profile is the author, and not the luck of a few works.

    Luck pushes a profile away from the others, and its author's next work does not follow it. So a
    centre midway between two profiles would favour the better-known author. One that is weighted
    by these shares does not. They come from an analysis of variance among the works.
    """
    _, works = np.unique(pieces.works, return_inverse=True)
    lengths, authors = pieces.texts.lengths, pieces.authors[pieces.first_rows]
    shares = np.bincount(works, lengths) / np.bincount(pieces.authors, lengths)[authors]
    luck = np.bincount(authors, shares**2, len(profiles))  # a profile's noise, if a work's is 1
    is_present = luck > 0
    if is_present.sum() < 2 or len(authors) == is_present.sum():
        return is_present.astype(float)

    squares_of_works = row_sums((_means(works, lengths, len(authors)) @ roots).power(2))
    within = (shares @ squares_of_works - np.square(profiles).sum()) / (1 - luck[is_present]).sum()
    between = profiles[is_present].var(axis=0, ddof=1).sum() - within * luck[is_present].mean()
    between = max(between, _LEAST_SIGNAL * within, 1e-12)
    return is_present * between / (between + within * luck)


class _Residuals:
    """Some pieces' roots, less their authors' profiles. The table is never written out whole.

    Most pieces lack all but the commonest words, which come first.
    """

    def __init__(self, roots: sparse.csr_matrix, profiles: np.ndarray, authors: np.ndarray) -> None:
        self._roots, self._profiles, self._authors = roots, profiles, authors

    def gram(self) -> np.ndarray:
        """Return the product of each residual with each."""
        common = self._roots[:, :_COMMON_WORDS].toarray()
        common -= self._profiles[self._authors, :_COMMON_WORDS]
        rare, profiles = self._roots[:, _COMMON_WORDS:], self._profiles[:, _COMMON_WORDS:]
        # For the rare words, (x - p)(y - q) is xy less (x - p/2)q and p(y - q/2).
        halfway = rare @ profiles.T - (profiles @ profiles.T)[self._authors] / 2
        whose = np.eye(len(profiles))[self._authors]
        left, right = np.hstack([halfway, whose]), np.hstack([whose, halfway])
        common = common.astype(np.float32)
        gram = (rare @ rare.T).toarray()
        gram -= left @ right.T
        gram += common @ common.T
        return gram

    def products(self, rows: np.ndarray) -> np.ndarray:
        """Multiply each residual with each of some rows."""
        return self._roots @ rows.T - (self._profiles @ rows.T)[self._authors]

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """Add up the residuals, once for each column of weights."""
        by_author = indicator(self._authors, shape=(len(self._profiles), len(weights))) @ weights
        return (self._roots.T @ weights).T - by_author.T @ self._profiles


class Space:
    """The commonest words of some pieces, their mean, and an inner product that favours style.

    Each word is divided by its spread to some ``exponent``: 0 leaves common words their weight,
    and 1 would give z-scores.
    """

    def __init__(self, pieces: Works, most_words: int, exponent: float) -> None:
        texts, means = pieces.texts, author_means(pieces)
        # Under the root, a word that all use a little outranks a name that one uses a lot.
        ubiquity = np.asarray((means @ _roots(texts, texts.vocabulary)).sum(axis=0)).ravel()
        best = np.argsort(-ubiquity, kind="stable")[: min(most_words, np.count_nonzero(ubiquity))]
        self.words = [texts.vocabulary[k] for k in best.tolist()]

        roots = _roots(texts, self.words)
        variances = np.asarray(roots.power(2).mean(axis=0) - np.square(roots.mean(axis=0))).ravel()
        if not len(best) or variances.max() < 1e-12:
            raise ValueError("The texts do not differ in their word frequencies.")
        self._scales = np.maximum(variances, 1e-3 * variances.mean()) ** (-exponent / 2)
        roots.data *= self._scales[roots.indices]

        profiles = (means @ roots).toarray()
        self.centre = np.average(profiles, axis=0, weights=_reliabilities(pieces, roots, profiles))
        self.profiles = profiles - self.centre

        rows = np.linspace(0, len(texts) - 1, min(len(texts), _MOST_RESIDUALS)).round().astype(int)
        self._residuals = _Residuals(roots[rows], profiles, pieces.authors[rows])
        gram = self._residuals.gram()
        gram[np.diag_indices_from(gram)] += max(_SHRINKAGE * gram.diagonal().mean(), 1e-12)
        self._factor = scipy.linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)

    def roots(self, corpus: Corpus) -> sparse.csr_matrix:
        """Return the texts' scaled root frequencies, before the centre is taken off."""
        roots = _roots(corpus, self.words)
        roots.data *= self._scales[roots.indices]
        return roots

    def weigh(self, rows: np.ndarray) -> np.ndarray:
        """Multiply centred rows by the inverse covariance, up to a constant (Woodbury's identity).

        The whitened inner product of x and y is ``x @ weigh(y).T``.
        """
        products = self._residuals.products(rows)
        along_residuals = scipy.linalg.cho_solve(self._factor, products, check_finite=False)
        return rows - self._residuals.sums(along_residuals)
