from collections import Counter

import numpy as np
import pytest

import textdiss as td
from textdiss import datasets
from textdiss.cli import main
from textdiss.io.sources import gutenberg
from textdiss.replication.prepare import excerpts
from textdiss.text.embeddings import embed
from textdiss.text.tokens import paper_tokens


def blocks_with_each_word(tokens, block):
    return Counter(w for k in range(0, len(tokens), block) for w in set(tokens[k : k + block]))


def test_prepared_excerpts_and_openings_load_as_counts_or_by_blocks(
    save, tmp_path, monkeypatch, sample, bag
):
    rng, words = np.random.default_rng(0), [a + b for a in "abcdefgh" for b in "stuvwxyz"]
    lengths = dict(zip(sample.ids, (4000, 1200, 300), strict=False))
    books = {book: rng.choice(words, n).tolist() for book, n in lengths.items()}
    for book, tokens in books.items():
        save(f"raw/{book.lower()}.txt", " ".join(tokens))
    command = ["prepare", "excerpts", str(tmp_path / "raw"), "--out", str(tmp_path / "out")]
    assert main(command) == 1 and not (tmp_path / "out").exists()

    monkeypatch.setattr(excerpts, "LONG_BOOK", 3000)
    for module in (excerpts, datasets):
        monkeypatch.setattr(module, "OPENING_LENGTHS", (1000, 2000))
    monkeypatch.setattr(datasets, "EXCERPTS", tmp_path / "out")
    assert main(command) == 0
    long, short, _ = books
    for block in (1, 100, 500):
        cut, opening = td.datasets.excerpts(block), td.datasets.openings(block)[2000]
        assert cut.ids == [long, short] and cut.lengths[1] == 1000 and opening.ids == [long]
        assert bag(cut) == blocks_with_each_word(gutenberg.excerpt(long, books[long]), block)
        assert bag(opening) == blocks_with_each_word(books[long][:2000], block)


def test_a_block_that_was_not_counted_is_refused():
    with pytest.raises(ValueError, match=r"one of \(1, 100, 500\)"):
        td.datasets.excerpts(250)


def test_the_shipped_stretches_lie_within_their_books(sample):
    cut, openings = td.datasets.excerpts(), td.datasets.openings()
    assert cut.ids == np.array(sample.ids)[sample.lengths >= 1000].tolist()
    assert (cut.lengths <= np.minimum(sample.select(cut.ids).lengths, 100_000)).all()
    assert openings[1000].metadata["author"].nunique() == 40
    for stretches in (cut, *openings.values()):
        assert (stretches.lengths == stretches.counts.sum(axis=1).A1).all()


def test_a_shipped_excerpt_and_its_vector_can_be_recomputed(source, bag):
    pytest.importorskip("sentence_transformers")
    ids = td.datasets.excerpts().ids
    raw_books = gutenberg.raw_books([source("gutenberg/books-1.tar.xz")])
    book, raw = next(each for each in raw_books if each[0] in ids)
    tokens = gutenberg.excerpt(book, paper_tokens(raw.text()))
    for block in (1, 500):
        shipped = td.datasets.excerpts(block).select([book])
        assert bag(shipped) == blocks_with_each_word(tokens, block)
    embedder = td.Embedder(budget=32, weighted=False)
    (vector,) = embed([embedder.chunks(tokens)], embedder)
    assert np.linalg.norm(vector - shipped.vectors[0]) < 0.02 * np.linalg.norm(vector)
