"""A cosine that centres each text on what a text of its length should show."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy
from scipy import sparse

from textdiss.corpus.corpus import Corpus, require_counts
from textdiss.measures.base import Traits
from textdiss.measures.delta import BurrowsDelta, frequencies
from textdiss.measures.residuals import ROUNDING, CosineOfResiduals, Residuals
from textdiss.measures.tfidf import widespread

Array = np.ndarray
_RUNG = 2**0.25  # the ratio of the roots of neighbouring lengths at which centres are computed
_LOG_RATES = np.linspace(-36, 12, 4801)  # a word that fills every text needs a rate above 1
_SUMMED_BELOW = 200  # a higher mean count is served by a series


@cache
def _shrinkages() -> tuple[Array, Array]:
    """Tabulate ln E[√X] - ln √λ against ln λ, for a Poisson count X of mean λ."""
    log_means = np.linspace(-40, 20, 6001)
    means, x = np.exp(log_means), np.arange(1, 2 * _SUMMED_BELOW)
    is_small, logs = means < _SUMMED_BELOW, log_means[:, None]
    chances = np.exp(x * logs[is_small] - np.exp(logs[is_small]) - scipy.special.gammaln(x + 1))
    summed, large = chances @ np.sqrt(x) / np.sqrt(means[is_small]), means[~is_small]
    return log_means, np.log(np.append(summed, 1 - 1 / (8 * large) - 7 / (128 * large**2)))


def expected_roots(log_rates: Array, lengths: Array) -> Array:
    """Return E[√(X/N)] for each length N (rows) and each rate p, if X is Poisson of mean Np."""
    return np.exp(log_rates / 2 + np.interp(np.log(lengths)[:, None] + log_rates, *_shrinkages()))


def _ladder(corpus: Corpus) -> tuple[Array, Array]:
    """Return a few lengths, and each text's shares of the two that it lies between.

    The shares are linear in √N, as the expectation is for a rare word and for a common one. The
    rungs are fixed, so a text's centre does not depend on the other texts.
    """
    require_counts(corpus, ResidualCosine._label)
    roots = np.sqrt(corpus.lengths)
    below = np.floor(np.log(roots) / np.log(_RUNG))
    of_upper = np.clip((roots / _RUNG**below - 1) / (_RUNG - 1), 0, 1)
    rungs, texts = np.union1d(below, below + 1), np.arange(len(corpus))
    shares, lower = np.zeros((len(corpus), len(rungs))), np.searchsorted(rungs, below)
    shares[texts, lower], shares[texts, lower + 1] = 1 - of_upper, of_upper
    return _RUNG ** (2 * rungs), shares


def _roots(corpus: Corpus, words: list[str]) -> sparse.csr_matrix:
    roots = frequencies(corpus, words)
    np.sqrt(roots.data, out=roots.data)
    return roots


class _Model(NamedTuple):
    """Each word's rate, and the residuals of the texts that it is from."""

    log_rates: Array
    corrections: Array  # next to 1: they make up for finding the rates in a table
    source: Corpus
    table: Residuals


@dataclass(frozen=True)
class ResidualCosine(CosineOfResiduals):
    r"""One minus the cosine between what two texts show beyond what their lengths would predict.

    A word with the count x in a text of N tokens has the residual
    :math:`\sqrt{x/N} - E[\sqrt{X/N}]`, where X is a Poisson count of mean Np. Its rate p is the
    one at which its residuals average zero over the corpus. They are multiplied by the fourth root
    of :math:`\ln(1 + n/d) / v`, where v is their variance, and d of the n texts have the word.

    Cosine Delta subtracts one mean from every text. This subtracts less from a short text, whose
    roots fall short by chance alone. So it needs counts, and not relative frequencies.

    Parameters
    ----------
    words
        How many of the most widespread words to use. By default that is 10,000, or all the words
        that `Corpus.keep` chose by number or from a list.
    reference
        Take the words, their rates and their weights from this corpus, not from the one being
        compared.

    References
    ----------
    Single-cell genomics takes residuals from such a model to remove the effect of a cell's total
    count: Hafemeister and Satija (2019); Lause, Berens and Kobak (2021). The weight ln(1 + n/d) is
    a form of Spärck Jones's (1972) inverse document frequency.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> td.distance("a a b", "a b b", td.ResidualCosine(reference=known)) > 1
    True
    """

    _label, _usual_words = "residual_cosine", 10_000

    @property
    def _traits(self) -> Traits:
        return super()._traits._replace(uncentred=BurrowsDelta(self.words, self.reference))

    def _statistics(self, source: Corpus, most: int | None) -> _Model:
        (words, texts), (lengths, shares) = widespread(source, most), _ladder(source)
        roots, weights = _roots(source, words), shares.mean(axis=0)
        by_rung = (sparse.csr_matrix(shares.T) @ roots).toarray() / len(source)
        means = by_rung.sum(axis=0)
        mean_squares = np.bincount(roots.indices, roots.data**2) / len(source)

        expected_means = weights @ expected_roots(_LOG_RATES, lengths)
        log_rates = np.interp(np.log(means), np.log(expected_means), _LOG_RATES)
        centres = expected_roots(log_rates, lengths)
        corrections = means / (weights @ centres)
        centres *= corrections

        # The mean of (root - centre)², multiplied out so that no zero need be written.
        of_centres = (shares.T @ shares / len(source)) @ centres
        variances = mean_squares + (centres * (of_centres - 2 * by_rung)).sum(axis=0)
        kept = self._varying(variances > ROUNDING * mean_squares)
        scales = np.full(len(words), np.inf)  # a word that never varies counts for nothing
        scales[kept] = (variances[kept] / np.log1p(len(source) / texts[kept])) ** 0.25
        table = Residuals(words, roots, shares, centres, scales)
        return _Model(log_rates, corrections, source, table)

    def _residuals(self, corpus: Corpus, statistics: _Model) -> Residuals:
        log_rates, corrections, source, table = statistics
        if corpus is source:
            return table
        lengths, shares = _ladder(corpus)
        centres = expected_roots(log_rates, lengths) * corrections
        return Residuals(table.words, _roots(corpus, table.words), shares, centres, table.scales)
