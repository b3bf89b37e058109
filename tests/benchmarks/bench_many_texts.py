"""The time and the memory that the tests of groups and of time take on many texts."""

import numpy as np
import pandas as pd
from timing import in_new_process, peak_gigabytes, seconds, speeches

import textdiss as td

TEXTS, WORDS = 12_000, 150


def run(call, by):
    """Each text is a unit, which takes the most memory. Its place stands in for a date."""
    words, places = " ".join(speeches()).split(), np.arange(TEXTS)
    texts = [" ".join(words[k * WORDS : (k + 1) * WORDS]) for k in places]
    corpus = td.read_corpus(pd.DataFrame({"text": texts, "place": places, "half": places % 2}))
    return seconds(lambda: call(corpus, by)), peak_gigabytes()


def measure():
    yield "one table of their distances", TEXTS**2 * 8 / 1e9, "GB"
    for call, by in [(td.compare_groups, "half"), (td.drift, "place")]:
        taken, memory = in_new_process(run, call, by)
        yield call.__name__, taken, "s"
        yield f"{call.__name__}: peak memory", memory, "GB"
