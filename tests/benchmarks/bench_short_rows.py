import random
import re
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
from timing import seconds, speeches

import textdiss as td

ROWS = 200_000


def short_rows():
    """Cut the speeches into rows of 10 to 50 words."""
    words, rng = cycle(" ".join(speeches()).split()), random.Random(0)
    return [" ".join(islice(words, rng.randint(10, 50))) for _ in range(ROWS)]


def count_plainly(texts):
    return [Counter(re.findall(r"\w+", text.lower())) for text in texts]


def measure():
    texts = short_rows()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        pd.DataFrame({"text": texts}).to_csv(path, index_label="id")
        ours = seconds(lambda: td.read_corpus(path, empty="skip"), repeats=3)
    plain = seconds(lambda: count_plainly(texts), repeats=3)
    yield f"reading and counting {ROWS:,} short rows of a CSV file", ours, "s"
    yield "counting them in memory, with a regex and a Counter", plain, "s"
    yield "the first time over the second", ours / plain, "times"
