from itertools import combinations, product

import numpy as np
from timing import seconds, speeches

import textdiss as td
from textdiss.measures.profiles import DISTANCES, TRANSFORMS
from textdiss.scoring.ratings import correlation

CORPORA = list(product(["en", "ru", "zh"], ["1/1", "2/3", "3/5"]))


def loop_over_pairs(corpus, pairs):
    """Transform the texts once for each cell, and then compare one pair at a time."""
    counts = corpus.counts.toarray().astype(float)
    idf = np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    total = 0.0
    for transform, (prepare, compare) in product(TRANSFORMS.values(), DISTANCES.values()):
        x = transform(counts, corpus.lengths[:, None], idf)
        total += seconds(
            lambda x=x, p=prepare, c=compare: [c(p(x[[i]]), p(x[[j]])) for i, j in pairs]
        )
    return total


def grid(criterion):
    """Compute each cell's matrix, and its correlation with the criterion."""
    for key in CORPORA:
        corpus = td.datasets.pentaglossal(*key)
        for transform, distance in product(TRANSFORMS, DISTANCES):
            distances = td.pairwise(corpus, td.Profile(distance, transform)).to_numpy()
            correlation(distances, criterion, np.ones((1, len(corpus))))


def measure():
    criterion = td.datasets.pentaglossal_distances().to_numpy()
    fast, pairs = seconds(lambda: grid(criterion)), list(combinations(range(113), 2))
    some = pairs[::100]
    corpora = (td.datasets.pentaglossal(*key) for key in CORPORA)
    slow = sum(loop_over_pairs(corpus, some) for corpus in corpora) * len(pairs) / len(some)
    yield "the grid, from counts", fast, "s"
    yield "a loop over pairs (from 64 pairs in each cell)", slow, "s"
    yield "speed-up", slow / fast, "times"

    words = " ".join(speeches()).split()

    def extract(n):
        texts = {str(k): " ".join(words[k * 3000 :][:3000]) for k in range(n)}
        return seconds(lambda: td.Corpus.from_texts(texts, features=td.Elastigrams(3, 5)), 2)

    small, large = extract(30), extract(300)
    yield "3/5-grams of 90,000 words", small, "s"
    yield "3/5-grams of 900,000 words", large, "s"
    yield "growth at ten times the text", large / small, "times"
