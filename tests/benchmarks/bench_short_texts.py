"""A corpus of many short texts: every text's neighbours, and just one pair."""

import tracemalloc
import warnings

from scipy.spatial.distance import cdist
from timing import compile_kernels, in_new_process, peak_gigabytes, seconds, speeches

import textdiss as td

TEXTS, WORDS, FEW_TEXTS, SOME_TEXTS = 20_000, 50, 200, 100
MANY_TEXTS = 100_000
OF_TWO_TEXTS = ["jsd", "jaccard", "overlap", "style", "topic", "period"]


def short_texts(n):
    words = " ".join(speeches()).split()
    return td.Corpus.from_texts(
        {str(k): " ".join(words[k * WORDS : (k + 1) * WORDS]) for k in range(n)}
    )


def all_neighbours():
    corpus = short_texts(TEXTS)
    return seconds(lambda: td.nearest(corpus, "jsd")), peak_gigabytes()


def many_by(measure):
    """The addresses have too few words for so many texts, so these overlap."""
    words = " ".join(speeches()).split()
    step = (len(words) - WORDS) // MANY_TEXTS
    texts = {str(k): " ".join(words[k * step : k * step + WORDS]) for k in range(MANY_TEXTS)}
    corpus = td.Corpus.from_texts(texts)
    return seconds(lambda: td.nearest(corpus, measure)), peak_gigabytes()


def all_pairs_by_scipy():
    some = short_texts(TEXTS).counts[:SOME_TEXTS].toarray().astype(float)
    return seconds(lambda: cdist(some, some, "jensenshannon")) * (TEXTS / SOME_TEXTS) ** 2


def one_pair(n):
    """Return the seconds and the megabytes that it takes to compare one pair by every measure."""
    warnings.simplefilter("ignore")
    corpus = short_texts(n)

    def compare():
        return [td.paired(corpus, [("0", "1")], name) for name in OF_TWO_TEXTS]

    compare()  # loads the fitted measures
    taken = seconds(compare, 3)
    tracemalloc.start()
    compare()
    return taken, tracemalloc.get_traced_memory()[1] / 1e6


def measure():
    compile_kernels()
    taken, memory = in_new_process(all_neighbours)
    yield f"nearest among {TEXTS:,} texts, by the JSD", taken, "s"
    yield "peak memory of that process", memory, "GB"
    yield "the same distances by SciPy's cdist", all_pairs_by_scipy(), "s"
    yield f"nearest among {MANY_TEXTS:,} texts, by the JSD", in_new_process(many_by, "jsd")[0], "s"
    taken, memory = in_new_process(many_by, None)
    yield "the same by the default, Cosine Delta", taken, "s"
    yield "peak memory by the default", memory, "GB"
    for n in (TEXTS, FEW_TEXTS):
        taken, memory = in_new_process(one_pair, n)
        yield f"one pair out of {n:,}, by {len(OF_TWO_TEXTS)} measures in turn", taken, "s"
        yield f"memory for the pair out of {n:,}", memory, "MB"
