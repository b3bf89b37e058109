"""Attribute passages of held-out books of the sample, beside Cosine Delta and a linear SVM.

The authors are those with three books of 20,000 words whose name has an odd checksum. The method
was designed on the others. Each baseline is given the best of its variants on these very passages.
"""

import sys
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from timing import seconds

import textdiss as td
from textdiss.io.sources.fetching import local
from textdiss.io.sources.gutenberg import raw_books

sys.path.append(str(Path(__file__).parents[1]))
from reliability import calibration_error  # noqa: E402

LENGTHS = (500, 2000, 5000)
LEAST_BOOK, MIDDLE = 20_000, 20_000  # words
MOST_KNOWN, MOST_HELD_OUT, MOST_PASSAGES = 4, 3, 10


def shelves(folder):
    """Return the middles of the known books, and of the held-out ones."""
    sample = td.datasets.gutenberg()
    books = sample.metadata[sample.lengths >= LEAST_BOOK].dropna(subset="author")[["author"]]
    is_unseen = books["author"].map(lambda name: zlib.crc32(name.encode()) % 2 == 1)
    books = books[is_unseen & (books.groupby("author").transform("size") >= 3)]
    books = books.sample(frac=1, random_state=0)
    texts = {book: raw.text() for book, raw in raw_books([folder]) if book in books.index}

    def middle(book):
        words = texts[book].split()
        return " ".join(words[max(0, len(words) - MIDDLE) // 2 :][:MIDDLE])

    books["text"] = books.index.map(middle)
    place, size = (
        books.groupby("author").cumcount(),
        books.groupby("author")["text"].transform("size"),
    )
    known = np.minimum(MOST_KNOWN, size - 1)
    return books[place < known], books[place.between(known, known + MOST_HELD_OUT - 1)]


def passages(books, length, most=None):
    rows = [
        (author, " ".join(words[start : start + length]))
        for author, words in zip(books["author"], books["text"].str.split(), strict=True)
        for start in range(0, len(words) - length + 1, length)[:most]
    ]
    return pd.DataFrame(rows, columns=["author", "text"])


def by_svm(training):
    trigrams = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), sublinear_tf=True, min_df=2)
    model = make_pipeline(trigrams, LinearSVC(class_weight="balanced", random_state=0))
    return model.fit(training["text"], training["author"])


def by_delta(books, asked):
    """Yield the verdicts by the nearest book and the nearest pooled author, with two word lists."""
    for known in (books, books.pool("author")):
        for words in (500, 5000):
            nearest = td.nearest(asked, td.CosineDelta(words), 1, other=known)["neighbour"]
            yield known.metadata.loc[nearest, "author"].to_numpy()


def measure():
    if not (folder := local("gutenberg")):
        print("  needs the raw books: set TEXTDISS_DATA")
        return
    known_books, held_out = shelves(folder)
    yield "candidates", known_books["author"].nunique(), "authors"
    whole = td.read_corpus(known_books, tokenizer="punctuated")
    known = td.read_corpus(known_books, tokenizer="punctuated", window=250, remainder="keep")
    svms = {length: by_svm(passages(known_books, length)) for length in LENGTHS}
    for length in LENGTHS:
        table = passages(held_out, length, MOST_PASSAGES)
        asked, truth = td.read_corpus(table, tokenizer="punctuated"), table["author"].to_numpy()
        verdicts = td.attribute(known, asked)
        is_right = verdicts["best"].to_numpy() == truth
        delta = max(np.mean(guess == truth) for guess in by_delta(whole, asked))
        svm = max(np.mean(model.predict(table["text"]) == truth) for model in svms.values())
        yield f"{length}: passages", len(table), "passages"
        yield f"{length}: attribute", is_right.mean(), "accuracy"
        yield f"{length}: Cosine Delta", delta, "accuracy"
        yield f"{length}: SVM", svm, "accuracy"
        yield f"{length}: reported", verdicts["accuracy"].mean(), "accuracy"
        yield (
            f"{length}: calibration error",
            calibration_error(verdicts["probability"], is_right),
            "",
        )
    yield "attribute, with its cross-validation", seconds(lambda: td.attribute(known, asked)), "s"
    yield "one fit of the SVM", seconds(lambda: by_svm(passages(known_books, LENGTHS[0]))), "s"
