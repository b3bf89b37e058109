"""Compare texts through their distances to anchor texts, within a language or across two."""

import numpy as np

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.joining import stack
from textdiss.measures.base import Measure, cosine_block
from textdiss.measures.engine import matrix
from textdiss.measures.profiles import centred
from textdiss.messages import listing

LEAST_ANCHORS = 5


def leave_four_out(s: np.ndarray, t: np.ndarray) -> np.ndarray:
    """Correlate row i of one square matrix with row j of another, without columns i and j.

    That is for when the texts are their own anchors. The sums over all columns come from one
    matrix product, and the two columns' terms are taken off them.
    """
    s, t = s - s.mean(axis=1, keepdims=True), t - t.mean(axis=1, keepdims=True)
    off, ones = 1 - np.eye(len(s)), np.ones_like(s)

    def total(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (a * off) @ (b * off).T

    n, x, y = total(ones, ones), total(s, ones), total(ones, t)
    s_squares = np.maximum(total(s * s, ones) - x * x / n, 0)
    t_squares = np.maximum(total(ones, t * t) - y * y / n, 0)
    spread = s_squares * t_squares
    covariance = total(s, t) - x * y / n
    return np.divide(covariance, np.sqrt(spread), out=np.zeros_like(s), where=spread > 1e-24)


def standardised(profiles: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Give each anchor's column as z-scores of its distances to the other anchors.

    Otherwise every profile shares one pattern: far from the odd anchors, near the typical.
    """
    others = np.ma.masked_array(among, np.eye(len(among), dtype=bool))
    spread = others.std(axis=0).data
    return (profiles - others.mean(axis=0).data) / np.where(spread > 0, spread, 1)


def profile_distances(
    source: Corpus,
    target: Corpus,
    source_anchors: Corpus,
    target_anchors: Corpus,
    measure: Measure,
    standardise: bool = True,
    pooled: bool = False,
) -> np.ndarray:
    """Return one minus the correlation of each source text's profile with each target text's.

    The measure takes its statistics from the anchors or, if ``pooled``, from the texts as well.
    """
    if odd := sorted(set(source_anchors.ids) ^ set(target_anchors.ids)):
        raise ValueError(f"The anchors need the same ids in both languages, unlike {listing(odd)}.")
    if len(source_anchors) < LEAST_ANCHORS:
        raise ValueError(f"It takes at least {LEAST_ANCHORS} anchors, not {len(source_anchors)}.")
    texts_are_anchors = _same_texts(source, source_anchors) and _same_texts(target, target_anchors)

    def profiles(texts: Corpus, anchors: Corpus) -> np.ndarray:
        """Return each text's distance to each anchor."""
        anchors = anchors.select(source_anchors.ids)
        reference = stack(texts, anchors) if pooled and not texts_are_anchors else anchors
        fixed = measure.with_reference(reference)
        distances = matrix(anchors if texts_are_anchors else texts, fixed, anchors)
        if not standardise:
            return distances
        among_anchors = distances if texts_are_anchors else matrix(anchors, fixed, anchors)
        return standardised(distances, among_anchors)

    source_profiles = profiles(source, source_anchors)
    one_language = source is target and source_anchors is target_anchors
    target_profiles = source_profiles if one_language else profiles(target, target_anchors)
    if not texts_are_anchors:
        return cosine_block(centred(source_profiles), centred(target_profiles))
    in_anchor_order = 1 - leave_four_out(source_profiles, target_profiles)
    rows, columns = source_anchors.rows(source.ids), source_anchors.rows(target.ids)
    return in_anchor_order[np.ix_(rows, columns)]


def _same_texts(corpus: Corpus, anchors: Corpus) -> bool:
    if set(corpus.ids) != set(anchors.ids):
        return False
    counts = stack(corpus, anchors.select(corpus.ids)).counts
    return not (counts[: len(corpus)] != counts[len(corpus) :]).nnz
