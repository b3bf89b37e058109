"""The books of Part I, their passages, and the labels that the fitted measures learn from."""

from dataclasses import replace

from textdiss import datasets
from textdiss.corpus.corpus import Corpus, only_words
from textdiss.datasets import Books

# Transcribers' notes, such as that a magazine's copyright was not renewed, would date a book.
_NOT_THE_AUTHORS = """transcriber transcribers transcribed etext ebook gutenberg online proofreading
distributed produced copyright renewed extensive research uncover evidence publication minor
spelling typographical errors corrected punctuation hyphenation note illustration footnote sidenote
magazine fiction stories galaxy analog astounding http"""


def books() -> Corpus:
    """Return the shipped sample of 1,500 books, or the corpus that ``TEXTDISS_CORPUS`` names."""
    return datasets.books().corpus


def _prepared_with(part: str) -> Books:
    chosen = datasets.books()
    return chosen if chosen.has(part) else datasets.books("gutenberg")


def passages(sample: bool = False) -> dict[int, Corpus]:
    """Return passages of running text from about 700 of the `books`, by their length in words.

    A passage has its book's id and metadata, and a vector. Those of 100, 300, 1,000, 2,500 and
    10,000 words have word counts too, and the others an empty vocabulary. They come from the
    shipped sample if ``sample`` is true, or if the `books` were prepared without vectors.
    """
    return (datasets.books("gutenberg") if sample else _prepared_with("passages")).passages()


def budgets() -> dict[str, Corpus]:
    """Return 40 books with vectors from "8" to "128" chunks of each, and from the "whole"."""
    return _prepared_with("budget").budgets()


def common_words(corpus: Corpus, n: int = 40_000) -> Corpus:
    """Keep the first ``n`` words of the vocabulary, which are the commonest. Lengths stay.

    A measure that chooses some thousands of words does so much faster among these.
    """
    return only_words(corpus, corpus.vocabulary[:n], corpus.selection)


def labelled_books(corpus: Corpus) -> Corpus:
    """Prepare books for `textdiss.fit`: add the columns ``topic`` and ``period``.

    A topic is a subject heading or any part of one. A period is the middle year of the author's
    adult life, which is known for many more books than a year of publication is. The words of
    transcribers' notes are dropped from the vocabulary.
    """
    shelf = corpus.metadata
    topics = [
        sorted({part for heading in own for part in (heading, *heading.split(" -- "))})
        for own in shelf["subjects"]
    ]
    mid_career = (shelf["birth"] + 20 + shelf["death"]) / 2
    dropped = set(_NOT_THE_AUTHORS.split())
    words = [word for word in corpus.vocabulary if word not in dropped]
    cleaned = only_words(corpus, words, corpus.selection)
    return replace(cleaned, metadata=shelf.assign(topic=topics, period=mid_career))
