"""How much of a text is in the words that some known texts use."""

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.measures.delta import frequencies
from textdiss.messages import MismatchWarning, listing, warn

_RARE = 1e-5  # a word that is rarer than this in the known texts is hardly more familiar than none
_FOREIGN = 0.5  # of the known texts' own familiarity
_ENOUGH_TOKENS = 50  # a shorter text may be that unfamiliar by chance
_ENOUGH_WORDS = 50


class Usage:
    """How often some known texts use each word: its mean relative frequency, in ``rates``."""

    def __init__(self, known: Corpus) -> None:
        self._words = known.vocabulary
        self.rates = pd.Series(known.counts.T @ (1 / known.lengths) / len(known), self._words)

    def familiarity(self, texts: Corpus) -> np.ndarray:
        """Return the mean over each text's tokens of their log frequency in the known texts.

        An unknown word scores 0. As a mean over tokens, it does not depend on the text's length.
        """
        shares = frequencies(texts, self._words).sorted_indices()
        return shares @ np.log1p(self.rates.to_numpy() / _RARE)


def foreign(texts: Corpus, known: Corpus, role: str) -> np.ndarray:
    """Mark, and name, the texts that seem to be in another language than the ``role`` texts."""
    if len(known.vocabulary) < _ENOUGH_WORDS and known.selection:
        return np.zeros(len(texts), bool)  # a text may well lack every word of a short list
    usage = Usage(known)
    own, usual = usage.familiarity(texts), np.median(usage.familiarity(known))
    is_long = (texts.lengths >= _ENOUGH_TOKENS) | texts.relative
    is_foreign = (own == 0) | (is_long & (own < _FOREIGN * usual))
    if is_foreign.any():
        ids = [texts.ids[row] for row in np.flatnonzero(is_foreign)]
        warn(
            f"The {role} texts use few of the words of {listing(ids)}, so no probability is given "
            "there. Are they in another language?",
            MismatchWarning,
        )
    return is_foreign
