import numpy as np
from scipy.spatial.distance import pdist
from timing import peak_gigabytes, seconds

import textdiss as td
from textdiss.measures.engine import matrix
from textdiss.replication.shade_altmann import draw_pairs


def from_dictionaries(x, y, alpha):
    words = x.keys() | y.keys()
    p, q = (np.array([counts.get(word, 0) for word in words], float) for counts in (x, y))
    p, q = p / p.sum(), q / q.sum()
    entropies = [((f[f > 0] ** alpha).sum() - 1) / (1 - alpha) for f in ((p + q) / 2, p, q)]
    return entropies[0] - entropies[1] / 2 - entropies[2] / 2


def measure():
    corpus = td.datasets.gutenberg()
    pairs, alphas = draw_pairs(corpus)[["a", "b"]].to_numpy().tolist(), np.arange(41) / 20
    some = pairs[::200]
    expected = td.alpha_sweep(corpus, some, [0.65])[:, 0]
    sweep = seconds(lambda: td.alpha_sweep(corpus, pairs, alphas), 3)
    square = seconds(lambda: matrix(corpus, td.JSD()))
    memory = peak_gigabytes()

    def dictionary(book):
        row = corpus.select([book]).counts
        return dict(
            zip(map(corpus.vocabulary.__getitem__, row.indices), row.data.tolist(), strict=True)
        )

    both, found = [(dictionary(a), dictionary(b)) for a, b in some], []
    slow = seconds(lambda: found.extend(from_dictionaries(x, y, 0.65) for x, y in both))
    slow *= len(pairs) * len(alphas) / len(some)
    assert np.allclose(found, expected)
    dense = corpus.counts[::25].toarray().astype(float)
    scipy = seconds(lambda: pdist(dense, "jensenshannon")) * (1500 * 1499) / (60 * 59)
    yield "Figure 1 sweep, 60,000 pairs × 41 orders", sweep, "s"
    yield "the same from dictionaries, in NumPy (from 300 pairs)", slow, "s"
    yield "speed-up of the sweep", slow / sweep, "times"
    yield "all pairs of 1,500 books, α = 1", square, "s"
    yield "the same by SciPy's pdist (from 1,770 pairs)", scipy, "s"
    yield "speed-up of all pairs", scipy / square, "times"
    yield "peak memory, before the baselines", memory, "GB"
