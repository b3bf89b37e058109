"""Inner products of the rows of a sparse matrix."""

from functools import cached_property

import numpy as np
from scipy import sparse

from textdiss.measures.word_terms import is_small_block, is_small_job

Array = np.ndarray


class Products:
    """The rows of a sparse matrix of floats, ready to be multiplied with each other."""

    def __init__(self, rows: sparse.csr_matrix) -> None:
        self.rows = rows

    def of_pairs(self, i: Array, j: Array) -> Array:
        """Multiply row ``i[k]`` with row ``j[k]``, for each k."""
        if is_small_job(self.rows, i, j):
            return np.asarray(self.rows[i].multiply(self.rows[j]).sum(axis=1)).ravel()
        from textdiss.measures.kernels import by_pair

        return by_pair.products(self.rows, i, j)

    def of_block(self, i: Array, j: Array) -> Array:
        """Multiply every row of ``i`` with every row of ``j``."""
        if is_small_block(self.rows, i, j):
            return (self.rows[i] @ self.rows[j].T).toarray()
        from textdiss.measures.kernels import by_word

        return by_word.products(self.rows, self._by_column, i, j)

    @cached_property
    def _by_column(self) -> sparse.csc_matrix:
        return self.rows.tocsc()
