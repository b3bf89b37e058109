"""How near a text is to each candidate: by whitened root frequencies, or by any measure."""

import warnings
from functools import partial
from typing import Protocol

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.measures import engine
from textdiss.measures.base import Measure, traits
from textdiss.messages import AssumptionWarning
from textdiss.studies.authorship.whitening import Space, author_means
from textdiss.studies.authorship.works import Works

_WORDS, _EVENING, _RIDGE = 10_000, 0.5, 0.3
# The pieces' length settles a default m, and no value is shown, so it needs no report.
_quiet_about_m = partial(warnings.catch_warnings, action="ignore", category=AssumptionWarning)


class Scorer(Protocol):
    """What has been learnt from pieces of every candidate's works."""

    # How far each candidate's profile lies from the mean. Noise in a profile adds to this, and a
    # text's score for its own author falls in proportion.
    sizes: np.ndarray

    def scores(self, texts: Corpus) -> np.ndarray:
        """Return a row for each text and a column for each candidate. Higher is nearer."""

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        """Split by word how much higher one text scores for one candidate than for another."""


def _setting_apart(cosines: np.ndarray) -> np.ndarray:
    """Return a map that turns unit directions away from each other, given their cosines.

    What several candidates share, such as their period, then counts for less than what parts them.
    """
    inverse = np.linalg.inv(cosines + _RIDGE * np.eye(len(cosines)))
    squares = np.einsum("ij,ij->i", inverse @ cosines, inverse)
    return inverse / np.sqrt(np.maximum(squares, 1e-24))[:, None]


class WhitenedScorer:
    """A text's score is how far it lies from the mean author in the direction of a candidate."""

    def __init__(self, pieces: Works) -> None:
        self.space = Space(pieces, _WORDS, _EVENING)
        weighed = self.space.weigh(self.space.profiles)
        squares = np.einsum("ij,ij->i", self.space.profiles, weighed)
        self.sizes = np.sqrt(np.maximum(squares, 1e-24))
        directions = weighed / self.sizes[:, None]
        cosines = directions @ self.space.profiles.T / self.sizes
        self._directions = _setting_apart(cosines) @ directions

    def scores(self, texts: Corpus) -> np.ndarray:
        return self.space.roots(texts) @ self._directions.T - self._directions @ self.space.centre

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        centred = self.space.roots(text).toarray()[0] - self.space.centre
        weights = self._directions[first] - self._directions[second]
        return pd.Series(centred * weights, self.space.words)


class MeasureScorer:
    """A text's score is minus its mean distance to a candidate's pieces.

    The pieces are of one length, so a candidate gains nothing by having more text.
    """

    def __init__(self, pieces: Works, measure: Measure) -> None:
        self._pieces, self._means = pieces.texts, author_means(pieces)
        if traits(measure).depends_on_corpus:
            measure = measure.with_reference(pieces.texts)
        self._measure = measure
        self.sizes = np.ones(len(pieces.names))  # a mean distance does not depend on the amount

    def scores(self, texts: Corpus) -> np.ndarray:
        batches = [texts]
        if traits(self._measure).depends_on_corpus:  # still, as through a default m: so ask singly
            batches = [texts.select([text_id]) for text_id in texts.ids]
        with _quiet_about_m():
            blocks = [engine.matrix(batch, self._measure, self._pieces) for batch in batches]
        return -(self._means @ np.vstack(blocks).T).T

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        both, (row,), columns = engine.sides(text, self._pieces, self._measure)
        weights = (self._means[second] - self._means[first]).tocoo()
        with _quiet_about_m():
            terms = [
                weight * self._measure.contributions(both, row, columns[piece])
                for piece, weight in zip(weights.col, weights.data, strict=True)
            ]
        return pd.concat(terms).groupby(level=0).sum()
