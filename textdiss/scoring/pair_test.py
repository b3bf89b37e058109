"""Do these two texts differ? A permutation test on blocks of running text, or on single words."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textdiss.corpus.corpus import Corpus, can_be_cut, require_counts, without_vectors
from textdiss.measures.names import FOR_TWO_TEXTS, MeasureLike, resolve
from textdiss.measures.sampling import in_tokens, plain_passages
from textdiss.scoring.bag_of_words import WordPair, word_pair
from textdiss.stats.estimate import interval
from textdiss.stats.permutation import permutation_p_value
from textdiss.text.matrices import columns_for

_DRAWS_AT_ONCE = 100
_BLOCKS = 6  # in the shorter text: long ones hold a topic, and six allow a p-value of 1 in 462
_TESTED = 0.75  # of a block. Without a gap, one topic would run on into the next block


@dataclass(frozen=True)
class PairTest:
    """What `pair_test` finds.

    Attributes
    ----------
    value, low, high
        The dissimilarity, and a 95% interval for its mean over texts of these lengths.
    null_mean, p_value
        Its mean when the two texts' blocks are permuted, and how often a permutation parts the
        texts at least as much.
    measure, block
        The measure's name, and the tokens in a block: 1 if single words were permuted.
    """

    value: float
    low: float
    high: float
    null_mean: float
    p_value: float
    measure: str
    block: int


class _Blocks:
    """The two texts of a pair, cut into blocks of one size. A remainder stays in its text.

    ``with_gaps``, the end of each block is left out, and so is the remainder.
    """

    def __init__(self, pair: WordPair, with_gaps: bool = False) -> None:
        corpus, self.pair = without_vectors(pair.corpus), pair
        self.size = in_tokens(corpus, max(1, int(corpus.lengths[pair.rows].min()) // _BLOCKS))
        window = math.ceil(self.size * _TESTED) if with_gaps else self.size
        words = [corpus.vocabulary[k] for k in pair.columns]
        self.blocks, self.remainders = [], []
        for row, whole in zip(pair.rows, (pair.x, pair.y), strict=True):
            cut = plain_passages(corpus.select([corpus.ids[row]]), window, self.size)
            counts = columns_for(cut.counts, cut.vocabulary, words)
            has_remainder = cut.lengths[-1] < np.median(cut.lengths)
            self.blocks.append(counts[:-1] if has_remainder else counts)
            remainder = np.maximum(whole - self.blocks[-1].sum(axis=0).A1, 0)
            self.remainders.append(0 * remainder if with_gaps else remainder)

    def p_value(self, sizes: list[int], rng: np.random.Generator) -> float:
        """Return how often a permutation parts the blocks as much, in batches of these sizes."""
        texts = zip(self.blocks, self.remainders, strict=True)
        observed = self.pair.compare(*(blocks.sum(axis=0).A + rest for blocks, rest in texts))[0]
        by_chance = np.concatenate([self.permuted(size, rng) for size in sizes])
        return permutation_p_value(observed, by_chance)

    def permuted(self, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Hand the blocks out again, so that each text has as many as before, and compare."""
        pooled = sparse.vstack(self.blocks)
        is_first = np.arange(pooled.shape[0]) < self.blocks[0].shape[0]
        chosen = rng.permuted(np.tile(is_first.astype(int), (draws, 1)), axis=1)
        first, second = self.remainders
        return self.pair.compare(chosen @ pooled + first, (1 - chosen) @ pooled + second)

    def resampled(self, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Draw each text's blocks again, with replacement, and compare."""
        texts = []
        for blocks, remainder in zip(self.blocks, self.remainders, strict=True):
            n = blocks.shape[0]
            texts.append(rng.multinomial(n, np.full(n, 1 / n), draws) @ blocks + remainder)
        return self.pair.compare(*texts)


def pair_test(
    corpus: Corpus,
    a: str,
    b: str,
    measure: MeasureLike = FOR_TWO_TEXTS,
    *,
    permute: str = "blocks",
    draws: int = 999,
    seed: int = 0,
) -> PairTest:
    """Ask whether two texts differ by more than two sets of passages from one text would.

    Both are cut into blocks, each a sixth of the shorter text, which are handed out again at
    random. So words that come in a burst stay together. The p-value leaves out the last quarter of
    each block, so that neighbours share no topic. A small one says that the texts differ, as the
    first and second half of one book may. It does not say that their authors do.

    Parameters
    ----------
    measure
        Any that reads counts, your own included. One that takes statistics from a corpus takes them
        from ``corpus``, once. Negative estimates, as from `NESS`, are not clipped, so the interval
        may reach below zero.
    permute
        ``"blocks"`` needs the running text. ``"words"`` asks instead whether the two could be one
        bag of independent words. That checks theory, and real texts nearly always fail it.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.Corpus.from_texts({"a": "x y " * 50, "b": "x z " * 50})
    >>> td.pair_test(corpus, "a", "b", draws=99).p_value < 0.05
    True
    """
    measure = resolve(measure)
    if measure.reads == "vectors":
        raise ValueError(f"pair_test permutes words, and {measure.name} reads vectors.")
    if permute not in ("blocks", "words"):
        raise ValueError(f"permute must be 'blocks' or 'words', not {permute!r}.")
    require_counts(corpus, "pair_test")
    if draws < 39:
        raise ValueError("A 95% interval needs at least 39 draws.")
    if permute == "blocks" and not can_be_cut(corpus):
        raise ValueError(
            "pair_test permutes blocks of running text, and this corpus has only counts. Read the "
            "texts themselves or, if their words are independent, pass permute='words'."
        )
    pair, rng = word_pair(corpus, measure, a, b), np.random.default_rng(seed)
    parts = _Blocks(pair) if permute == "blocks" else pair
    sizes = [min(_DRAWS_AT_ONCE, draws - start) for start in range(0, draws, _DRAWS_AT_ONCE)]
    batches = [(parts.permuted(size, rng), parts.resampled(size, rng)) for size in sizes]
    chance, spread = map(np.concatenate, zip(*batches, strict=True))
    value = pair.observed()
    # Resampling adds the estimator's bias a second time, so only its spread is used.
    low, high = interval(value + spread - spread.mean())
    if min(value, chance.min(), spread.min()) >= 0:  # unlike an unbiased estimate, such as NESS
        low = max(low, 0.0)
    if isinstance(parts, _Blocks):
        p_value, block = _Blocks(pair, with_gaps=True).p_value(sizes, rng), parts.size
    else:
        p_value, block = permutation_p_value(value, chance), 1
    return PairTest(value, low, high, float(chance.mean()), p_value, measure.name, block)
