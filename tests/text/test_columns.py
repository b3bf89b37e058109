"""Sums and choices of columns, against what dense arrays give."""

import numpy as np
import pytest
from scipy import sparse

from textdiss.text.matrices import columns_for, dense_columns_for, row_sums, without_zeros

WORDS = tuple("abcdefgh")


def some_counts(rows):
    counts = np.random.default_rng(0).poisson(0.4, (rows, len(WORDS))).astype(np.int32)
    counts[[0, -1]] = 0
    return counts


def test_rows_are_summed_across_batches_and_empty_rows():
    counts = some_counts(700)
    assert row_sums(sparse.csr_matrix(counts)).tolist() == counts.sum(axis=1).tolist()


def test_a_table_loses_its_zeros_as_in_scipy():
    for table in (some_counts(30), some_counts(30).T):
        ours, scipys = without_zeros(table), sparse.csr_matrix(table)
        assert ours.nnz == scipys.nnz and (ours != scipys).nnz == 0


def test_a_vocabulary_that_is_edited_in_place_is_read_again():
    counts, words = sparse.csr_matrix(some_counts(50)), list(WORDS)
    before = dense_columns_for(counts, words, ["a"])
    words.reverse()
    assert np.array_equal(dense_columns_for(counts, words, ["h"]), before) and before.any()


def test_a_sum_may_pass_32_bits():
    counts = sparse.csr_matrix(np.full((1, 3), 2**30, np.int32))
    assert row_sums(counts).tolist() == [3 * 2**30]


def test_relative_frequencies_are_not_rounded_down():
    assert row_sums(sparse.csr_matrix([[0.5, 0.25, 0.25], [0.5, 0, 0]])).tolist() == [1, 0.5]


@pytest.mark.parametrize("rows", [3, 50])  # fewer counts than words, and more
@pytest.mark.parametrize("wanted", ["abcdefgh", "abcdefghij", "hzca", "z"])
def test_words_are_picked_in_order_with_zeros_for_the_unknown(rows, wanted):
    counts = some_counts(rows)
    of_word = dict(zip(WORDS, counts.T, strict=True))
    expected = np.column_stack([of_word.get(word, np.zeros(rows)) for word in wanted])
    arguments = sparse.csr_matrix(counts), WORDS, tuple(wanted)
    assert np.array_equal(columns_for(*arguments).toarray(), expected)
    assert np.array_equal(dense_columns_for(*arguments), expected)
