from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.replication import shade_altmann as paper


@pytest.fixture(scope="module")
def pairs(sample):
    return paper.draw_pairs(sample, n=100)


class LengthsUnlessSeen(td.DenseMeasure):
    """The sum of two texts' lengths, or less than nothing if an author is a known one."""

    def __init__(self, known):
        self.authors = known.metadata["author"].dropna()

    def represent(self, corpus):
        return np.where(corpus.metadata["author"].isin(self.authors), -1e9, corpus.lengths)[:, None]

    def between(self, x, y):
        return (x + y)[:, 0]


def summed_lengths(corpus, pairs):
    return corpus.lengths[corpus.rows(pairs["a"])] + corpus.lengths[corpus.rows(pairs["b"])]


@pytest.mark.parametrize("folds", [3, 5])
def test_every_pair_is_scored_by_a_fit_that_saw_neither_author(sample, pairs, folds):
    sizes = []

    @td.Learned
    def learned(known):
        sizes.append(len(known))
        return LengthsUnlessSeen(known)

    found = td.cross_validate(sample, pairs, learned, unit="author", folds=folds)
    assert np.array_equal(found, summed_lengths(sample, pairs))
    assert len(sizes) == folds * (folds - 1) / 2
    assert np.mean(sizes) == pytest.approx(len(sample) * (folds - 2) / folds)


def test_passages_are_matched_to_the_library_by_author_not_by_id(sample):
    passages = paper.passages()[100]
    pairs = paper.draw_pairs(sample, "author", among=passages.ids, n=100)
    renamed = replace(passages, ids=[f"from {book}" for book in passages.ids])
    pairs[["a", "b"]] = "from " + pairs[["a", "b"]]
    learned = td.Learned(LengthsUnlessSeen)
    assert (
        td.cross_validate(renamed, pairs, learned, unit="author", learn_from=sample) == 200
    ).all()


def test_a_measure_that_has_seen_the_texts_is_refused(sample, pairs):
    with pytest.raises(ValueError, match="already fitted.*td.Learned"):
        td.cross_validate(sample, pairs, "style", unit="author")


@pytest.mark.parametrize("has_library", [False, True])
def test_co_authors_are_held_out_together(sample, pairs, has_library):
    """Each author of two books or more wrote the first with the next such author."""
    author = sample.metadata["author"]
    firsts = author[author.duplicated(keep=False)].drop_duplicates()
    partner = dict(zip(firsts.index[::2], firsts.iloc[1::2], strict=False))
    jointly = [[name, partner[i]] if i in partner else [name] for i, name in author.items()]
    corpus = replace(sample, metadata=sample.metadata.assign(author=jointly))

    class Unseen(LengthsUnlessSeen):
        def represent(self, corpus):
            known = set(self.authors.explode())
            is_new = corpus.metadata["author"].map(known.isdisjoint)
            return np.where(is_new, corpus.lengths, -1e9)[:, None]

    library = sample if has_library else None  # in which nothing shows that they worked together
    found = td.cross_validate(corpus, pairs, td.Learned(Unseen), unit="author", learn_from=library)
    assert np.array_equal(found, summed_lengths(sample, pairs))


def test_a_text_on_both_sides_under_two_names_is_refused(sample, pairs):
    library = replace(sample, metadata=sample.metadata.assign(author=sample.metadata["title"]))
    with pytest.raises(ValueError, match="Both fitted to and scored"):
        td.cross_validate(sample, pairs, "cosine_delta", unit="author", learn_from=library)


def test_choosing_among_useless_settings_gains_nothing_but_a_good_one_is_found(sample):
    pairs = paper.draw_pairs(sample, "subject", n=30).drop(columns="subcorpus")
    noise = pd.DataFrame(np.random.default_rng(0).random((len(pairs), 300)))

    def score(distances):
        return td.auc(distances[pairs["same"]], distances[~pairs["same"]])

    assert noise.apply(score).max() > 0.56
    assert score(td.cross_choose(sample, pairs, noise, unit="author")) < 0.55
    with_good = noise.assign(good=1.0 - pairs["same"])
    assert score(td.cross_choose(sample, pairs, with_good, unit="author")) == 1
