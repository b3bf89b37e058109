"""The fast routes behind attribution, against plain versions."""

import numpy as np
import pytest

import textdiss as td
from textdiss.studies.authorship.attribution import MeasureScorer, WhitenedScorer
from textdiss.studies.authorship.pieces import cut, round_lengths
from textdiss.studies.authorship.verification import Cohort
from textdiss.studies.authorship.whitening import Space
from textdiss.studies.authorship.works import known_works


@pytest.fixture(scope="module")
def works(where):
    passages = where(td.datasets.federalist(window=500), "number in [2, 3, 10, 14, 80, 81]")
    return known_works(passages, "author")


def test_lengths_are_rounded_on_a_logarithmic_scale():
    lengths = np.array([1, 4, 120, 125, 575, 600, 2300, 10**6])
    assert round_lengths(lengths).tolist() == [1, 5, 100, 150, 500, 700, 2000, 10**6]


@pytest.mark.parametrize("length", [125, 500, 1000])
def test_pieces_have_the_length_and_only_their_work_s_words(works, length):
    pieces = cut(works, length, 1000, seed=0)
    assert set(pieces.texts.lengths) == set(pieces.texts.counts.sum(axis=1).A1) == {length}
    for work in np.unique(works.works):
        whole, parts = (w.texts.counts[w.works == work].sum(axis=0).A1 for w in (works, pieces))
        assert ((parts > 0) == (whole > 0)).all()
        assert length > 500 or (parts == whole).all()


@pytest.mark.parametrize("words", [40, 1300])  # only common ones, and rare ones too
def test_whitening_is_the_inverse_of_the_shrunk_covariance(works, words):
    space = Space(works, words, exponent=0.5)
    centred = space.roots(works.texts).toarray() - space.centre
    residuals = centred - space.profiles[works.authors]
    ridge = 0.3 * np.square(residuals).sum(axis=1).mean()
    inverse = np.linalg.inv(np.eye(words) + residuals.T @ residuals / ridge)
    assert np.allclose(space.weigh(centred), centred @ inverse, atol=1e-5)


def test_a_cohort_standardises_by_its_members_cosines(works):
    cohort = Cohort(works)
    members = cohort.vectors(works.texts)
    a, b = cohort.vectors(td.datasets.federalist().select(["No. 51", "No. 52"]))
    z = [(a @ b - (members @ v).mean()) / (members @ v).std(ddof=1) for v in (a, b)]
    assert cohort.scores(a[None], 3 * b[None]).item() == pytest.approx(np.mean(z))


@pytest.mark.parametrize("learn", [WhitenedScorer, lambda pieces: MeasureScorer(pieces, td.JSD())])
def test_the_words_add_up_to_the_lead(works, learn):
    scorer, text = learn(works), td.datasets.federalist().select(["No. 51"])
    (scores,) = scorer.scores(text)
    assert scorer.lead_by_word(text, 2, 0).sum() == pytest.approx(scores[2] - scores[0])
