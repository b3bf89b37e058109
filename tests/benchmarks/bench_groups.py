"""Time the tests of groups and of time, and the tree, on the whole sample."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from skbio.stats.distance import DistanceMatrix, permanova, permdisp
from timing import seconds

import textdiss as td

SOME_DRAWS, DRAWS_NEEDED = 20, 1_000_000


def permute_plainly(corpus):
    """Permute the labels a few times for every word, on the texts' rates."""
    rates = corpus.counts.multiply(1 / corpus.lengths[:, None]).T.tocsr()
    is_fiction, rng = corpus.metadata["fiction"].to_numpy(float), np.random.default_rng(0)
    labels = np.column_stack([rng.permutation(is_fiction) for _ in range(SOME_DRAWS)])
    return seconds(lambda: rates @ labels, 3)


def beside_scikit_bio(books):
    """Give both the same table of distances, with each book as a unit, and 999 permutations."""
    table, labels = td.pairwise(books), books.metadata["fiction"].tolist()
    matrix = DistanceMatrix(table.to_numpy())
    call = partial(td.compare_groups, books, "fiction", False, table)
    assert np.isfinite(call().spread_p_value)  # so it has made both tests
    ours = seconds(call, 3)
    of_centres = seconds(lambda: permanova(matrix, labels, seed=0), 3)
    yield "compare_groups on a table of distances, each book a unit", ours, "s"
    yield "scikit-bio's permanova on that table", of_centres, "s"
    for test, name in [("median", "medians, its default"), ("centroid", "centroids")]:
        of_spread = seconds(partial(permdisp, matrix, labels, test=test, seed=0), 3)
        yield f"its permdisp, with {name}", of_spread, "s"
        yield f"speed-up over the two, with {test}s", (of_centres + of_spread) / ours, "times"


def measure():
    warnings.simplefilter("ignore", UserWarning)  # some books have no author or no dates
    sample = td.datasets.gutenberg()
    is_fiction = [any("fiction" in s.lower() for s in own) for own in sample.metadata["subjects"]]
    books = replace(sample, metadata=sample.metadata.assign(fiction=is_fiction))
    calls = {
        "pairwise alone": lambda: td.pairwise(books, "cosine_delta"),
        "compare_groups": lambda: td.compare_groups(books, "fiction", "author"),
        "drift": lambda: td.drift(books, "birth", "author"),
        "tree, 100 draws": lambda: td.tree(books),
        "keywords": lambda: td.keywords(books, "fiction", "author"),
    }
    for name, call in calls.items():
        yield name, seconds(call, 3), "s"
    tested = books.keep(words=td.keywords(books, "fiction", "author").index.tolist())
    yield "words that it tests", len(tested.vocabulary), "words"
    scaled_up = permute_plainly(tested) * DRAWS_NEEDED / SOME_DRAWS
    yield "a million plain permutations of them", scaled_up, "s"
    yield from beside_scikit_bio(books)
