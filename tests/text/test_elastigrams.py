import math
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td
from textdiss.text.features import shortlist

tokens = st.lists(st.sampled_from("abcde"), min_size=5, max_size=25)
sizes = st.sampled_from([(1, 1), (1, 3), (2, 2), (2, 3), (3, 5)])


def naive(text, n, m, ordered=True):
    fits = (at for at in combinations(range(len(text)), n) if at[-1] - at[0] < m)
    return Counter(" ".join((list if ordered else sorted)(text[k] for k in at)) for at in fits)


@given(tokens, sizes, st.booleans())
def test_counts_match_every_choice_of_positions(text, size, ordered):
    assert td.Elastigrams(*size, ordered).count(text) == naive(text, *size, ordered)


@given(st.lists(tokens, min_size=1, max_size=4), sizes)
def test_chosen_features_follow_the_papers_three_steps(texts, size):
    counts, roots = [naive(text, *size) for text in texts], [len(text) ** 0.5 for text in texts]
    nominees = {
        g
        for c, root in zip(counts, roots, strict=True)
        for g in sorted(c, key=lambda g: (-c[g], g))[: int(root + 0.5)]
    }
    u = {
        g: sum(
            r / sum(roots) * (100 * c[g] / r**2) ** 0.5 for c, r in zip(counts, roots, strict=True)
        )
        ** 2
        for g in nominees
    }
    kept = sorted(u, key=lambda g: (-round(u[g], 9), g))[
        : int(sum(math.log(len(t)) for t in texts) + 0.5)
    ]
    corpus = td.Corpus.from_texts(
        {str(k): " ".join(t) for k, t in enumerate(texts)}, features=td.Elastigrams(*size)
    )
    assert corpus.vocabulary == kept
    assert corpus.counts.toarray().tolist() == [[c[g] for g in kept] for c in counts]


def test_shortlist_from_counts_is_the_feature_list():
    words, grams = td.datasets.pentaglossal("en"), td.datasets.pentaglossal("en", "1/1")
    columns = shortlist(words.counts, words.vocabulary, words.lengths)
    assert [words.vocabulary[k] for k in columns] == grams.vocabulary
    assert abs(len(columns) - 839) <= 5


def test_unsegmented_chinese_has_grams():
    corpus = td.Corpus.from_texts({"a": "学而时习之，学而不思"}, features=td.Elastigrams(2, 2))
    assert corpus.vocabulary[0] == "学 而"


def test_a_window_narrower_than_the_gram_is_refused():
    with pytest.raises(ValueError, match="n <= m"):
        td.Elastigrams(3, 2)
