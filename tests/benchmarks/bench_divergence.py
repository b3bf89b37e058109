import warnings
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist
from timing import peak_gigabytes, seconds

import textdiss as td
from textdiss.replication.shade_altmann import draw_pairs

ORDERS = np.arange(41) / 20


def from_dictionaries(x, y, alpha):
    words = x.keys() | y.keys()
    p, q = (np.array([counts.get(word, 0) for word in words], float) for counts in (x, y))
    p, q = p / p.sum(), q / q.sum()
    entropies = [((f[f > 0] ** alpha).sum() - 1) / (1 - alpha) for f in ((p + q) / 2, p, q)]
    return entropies[0] - entropies[1] / 2 - entropies[2] / 2


def measure():
    warnings.simplefilter("ignore", td.LengthWarning)
    corpus = td.datasets.gutenberg()
    pairs = draw_pairs(corpus)[["a", "b"]].to_numpy().tolist()
    some = pairs[::200]
    expected = td.alpha_sweep(corpus, some, [0.65])[:, 0]
    squares = {
        alpha: seconds(partial(td.pairwise, corpus, td.JSD(alpha)), 3) for alpha in (1, 0.65)
    }
    memory = peak_gigabytes()

    def dictionary(book):
        row = corpus.select([book]).counts
        return dict(
            zip(map(corpus.vocabulary.__getitem__, row.indices), row.data.tolist(), strict=True)
        )

    both, found = [(dictionary(a), dictionary(b)) for a, b in some], []
    slow = seconds(lambda: found.extend(from_dictionaries(x, y, 0.65) for x, y in both))
    slow *= len(pairs) * len(ORDERS) / len(some)
    assert np.allclose(found, expected)
    dense = corpus.counts[::25].toarray().astype(float)
    scipy = seconds(lambda: pdist(dense, "jensenshannon"), 3) * (1500 * 1499) / (60 * 59)
    sweep = seconds(lambda: td.alpha_sweep(corpus, pairs, ORDERS), 3)
    yield "Figure 1 sweep, 60,000 pairs × 41 orders", sweep, "s"
    yield "the sweep from dictionaries, in NumPy (from 300 pairs)", slow, "s"
    yield "speed-up over that", slow / sweep, "times"
    yield "all pairs of 1,500 books by SciPy's pdist (from 1,770 pairs)", scipy, "s"
    for alpha, square in squares.items():
        yield f"all pairs by textdiss, α = {alpha}", square, "s"
        yield f"speed-up over pdist, α = {alpha}", scipy / square, "times"
    yield "peak memory, before the baselines", memory, "GB"
