"""The residual cosine beside Cosine Delta, and the benchmark of one measure."""

from timing import compile_kernels, in_new_process, peak_gigabytes, seconds, speeches

import textdiss as td

TEXTS, STEP = 100_000, 19
BOTH = ("cosine_delta", "residual_cosine")


def neighbours(name):
    words = " ".join(speeches()).split()
    texts = {str(k): " ".join(words[k * STEP : k * STEP + 10 + k % 90]) for k in range(TEXTS)}
    corpus = td.Corpus.from_texts(texts, empty="skip")
    return seconds(lambda: td.nearest(corpus, name)), peak_gigabytes()


def whole_benchmark(name):
    return seconds(lambda: td.benchmark(name))


def measure():
    compile_kernels()
    sample = td.datasets.gutenberg()
    for name in BOTH:
        taken = seconds(lambda m=name: td.pairwise(sample, m), repeats=5)
        yield f"all pairs of the 1,500 books: {name}", taken, "s"
    for name in BOTH:
        taken, memory = in_new_process(neighbours, name)
        yield f"nearest, on 100,000 short texts: {name}", taken, "s"
        yield f"  its peak memory: {name}", memory, "GB"
    for name in ("jsd", "tfidf", *BOTH):
        yield f"td.benchmark, with loading: {name}", in_new_process(whole_benchmark, name), "s"
