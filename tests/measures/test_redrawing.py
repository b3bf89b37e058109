import pytest

import textdiss as td


@pytest.mark.parametrize(("length", "replace"), [(300, True), (5000, True), (5000, False)])
def test_redrawing_keeps_the_frequencies(sample, length, replace):
    books = sample.select(
        [book for book, n in zip(sample.ids, sample.lengths, strict=True) if n > 5000]
    )
    drawn = td.redraw(books, length, replace=replace)
    assert (drawn.counts.sum(axis=1) == length).all() and (drawn.lengths == length).all()
    rate = (books.counts[:, 0].toarray().ravel() / books.lengths).mean()
    assert drawn.counts[:, 0].mean() / length == pytest.approx(rate, rel=0.02)
    assert replace or (drawn.counts > books.counts).nnz == 0
    assert drawn.ids == books.ids and drawn.vectors is None


def test_the_seed_decides_the_draw():
    corpus = td.datasets.ntrex()
    first, again, other = (td.redraw(corpus, 30, seed=seed).counts for seed in (1, 1, 2))
    assert (first != again).nnz == 0 < (first != other).nnz


@pytest.mark.parametrize(
    ("length", "message"),
    [(3, "3 words from 'b': too short"), (0, "whole number"), (1.5, "whole"), ([1, 1, 1], "each")],
)
def test_a_length_that_cannot_be_drawn_is_explained(length, message):
    with pytest.raises(ValueError, match=message):
        td.redraw(td.Corpus.from_texts({"a": "x y z", "b": "x y"}), length, replace=False)
