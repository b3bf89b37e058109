"""A corpus of many short texts: every text's neighbours, and just one pair."""

import tracemalloc
import warnings

from timing import peak_gigabytes, seconds, speeches
from versions import beside_baseline, both_versions, compile_kernels

import textdiss as td

TEXTS, WORDS, FEW_TEXTS, SOME_QUERIES = 20_000, 50, 200, 1000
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


def all_neighbours_from_some():
    corpus = short_texts(TEXTS)
    queries = corpus.select(corpus.ids[:: TEXTS // SOME_QUERIES])
    return seconds(lambda: td.nearest(queries, "jsd", other=corpus)) * TEXTS / SOME_QUERIES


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
    with both_versions() as (now, then):
        for version in (now, then):
            version.call(compile_kernels)
        _, (taken, memory) = now.call(all_neighbours)
        _, taken_then = then.call(all_neighbours_from_some)
        yield from beside_baseline(f"nearest, among {TEXTS:,} texts", taken, taken_then)
        yield "peak memory of the process that runs nearest", memory, "GB"

        (taken, memory), (taken_then, memory_then) = (
            v.call(one_pair, TEXTS)[1] for v in (now, then)
        )
        _, (by_jsd, _) = now.call(many_by, "jsd")
        _, (by_default, peak) = now.call(many_by, None)
        yield f"nearest among {MANY_TEXTS:,} texts, by the JSD", by_jsd, "s"
        yield "the same by the default, Cosine Delta", by_default, "s"
        yield "peak memory of that process", peak, "GB"
        _, (taken_of_few, memory_of_few) = now.call(one_pair, FEW_TEXTS)
    what = f"one pair out of {TEXTS:,}, by {len(OF_TWO_TEXTS)} measures in turn"
    yield from beside_baseline(what, taken, taken_then)
    yield f"the same pair out of {FEW_TEXTS}, today", taken_of_few, "s"
    yield from beside_baseline(f"memory for the pair out of {TEXTS:,}", memory, memory_then, "MB")
    yield f"memory for it out of {FEW_TEXTS}, today", memory_of_few, "MB"
