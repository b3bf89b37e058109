"""Texts as points, given their distances: centres, clusters and maps."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from textdiss.markup import literal
from textdiss.text.matrices import in_parts

_SQUARING = ("ward", "centroid", "median")
LINKAGES = ("average", "complete", "single", "weighted", *_SQUARING)
_MOST_LEAVES_ORDERED = 500  # finding the best order of the leaves takes cubic time
_CELLS_AT_ONCE = 2**20


def squared_in_place(distances: np.ndarray) -> np.ndarray:
    """Square a table of distances. A negative estimate, as from NESS, stays below zero."""
    for rows in in_parts(len(distances), len(distances), _CELLS_AT_ONCE):
        distances[rows] *= np.abs(distances[rows])
    return distances


def mapped_in_place(squares: np.ndarray, mapping: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Return the squared distances between new points that are linear in the old ones.

    ``mapping`` takes an array with a row for each old point, and gives one for each new point. The
    table of many texts fills the memory, so the result is written over it, a strip at a time.
    """
    old, new = len(squares), len(mapping(squares[:, :1]))
    for rows in in_parts(old, old, _CELLS_AT_ONCE):
        squares[rows, :new] = mapping(squares[rows].T).T
    for columns in in_parts(new, old, _CELLS_AT_ONCE):
        squares[:new, columns] = mapping(squares[:, columns])
    result = squares[:new, :new]
    halves = result.diagonal() / 2
    result -= halves
    result -= halves[:, None]
    return result


def between_centres(members: sparse.csr_matrix, squares: np.ndarray) -> np.ndarray:
    """Turn the texts' squared distances into those between the centres of sets of them."""
    sizes = members.getnnz(axis=1)[:, None]
    return mapped_in_place(squares, lambda points: members @ points / sizes)


def without_covariates(squares: np.ndarray, covariates: np.ndarray) -> np.ndarray:
    """Regress some centred, orthonormal columns out of the squared distances, in place."""
    return mapped_in_place(squares, lambda points: points - covariates @ (covariates.T @ points))


def hidden_by_covariates(squares: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    """Return what must be added to the variation along some contrasts, after `without_covariates`.

    That step also removed the part of the contrasts that the covariates share. Each of ``overlaps``
    is the covariates as projected on one set of contrasts. With this term, the sum is that of a
    partial regression, in which labels that go with the covariates are at no disadvantage.
    """
    shared, axes = np.linalg.eigh(overlaps.mT @ overlaps)
    free = np.where(shared < 1 - 1e-9, 1 - shared, np.inf)
    directions = (overlaps @ (axes / np.sqrt(free)[:, None])).mT
    along_each = variation_along(squares, directions.reshape(-1, len(squares)))
    return along_each.reshape(len(overlaps), -1).sum(axis=1)


def variation_along(squares: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """Return the squared length of each sum of the points, given weights that add up to zero."""
    return -np.einsum("ij,ij->i", contrasts @ squares, contrasts) / 2


def cluster(distances: np.ndarray, linkage: str, *, ordered: bool = False) -> np.ndarray:
    """Return SciPy's description of the tree of a distance matrix, in which a join may be negative.

    Negative estimates stay as they are, unless the linkage squares them: then they count as zero.
    With ``ordered``, the leaves of a small tree are turned so that neighbours are alike.
    """
    condensed = scipy.spatial.distance.squareform(distances, checks=False)
    if linkage in _SQUARING:
        condensed = np.maximum(condensed, 0)
    lift = -condensed.min(initial=0)  # SciPy refuses a negative join, and a lift changes no branch
    ordered = ordered and len(distances) <= _MOST_LEAVES_ORDERED
    tree = scipy.cluster.hierarchy.linkage(condensed + lift, linkage, optimal_ordering=ordered)
    tree[:, 2] -= lift
    return tree


def average_linkage(distances: np.ndarray) -> np.ndarray:
    """Return the average-linkage tree to draw, in which a join below zero is put at zero."""
    tree = cluster(distances, "average", ordered=True)
    tree[:, 2] = np.maximum(tree[:, 2], 0)
    return tree


def principal_coordinates(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return two principal coordinates, and their shares of the sum of the positive eigenvalues.

    A negative estimate counts as zero.
    """
    squared = np.maximum(distances, 0) ** 2
    inner_products = -(squared - squared.mean(0) - squared.mean(1)[:, None] + squared.mean()) / 2
    values, vectors = np.linalg.eigh(inner_products)  # in rising order
    largest_two = [-1, -2]
    variances = np.maximum(values, 0)
    points = vectors[:, largest_two] * np.sqrt(variances[largest_two])
    shares = variances[largest_two] / (variances.sum() or 1)
    # An axis has no sign of its own, so put its most distant point on the positive side.
    most_distant = points[np.abs(points).argmax(axis=0), [0, 1]]
    return points * np.where(most_distant < 0, -1, 1), shares


def sammon(distances: pd.DataFrame | np.ndarray) -> tuple[pd.DataFrame, float]:
    r"""Return Sammon's map in two dimensions, and its stress.

    The stress is :math:`\sum (d - e)^2 / d \,/ \sum d` over pairs with distance d > 0, where
    e is their distance on the map. Texts at distance zero share one point. A pair with a negative
    estimate, as from `NESS`, is placed by its distances to the other texts. The search starts from
    the principal coordinates, and finds a local minimum.

    Examples
    --------
    >>> import numpy as np
    >>> import textdiss as td
    >>> points, stress = td.sammon(np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]]))
    >>> round(stress, 9)
    0.0
    """
    full = np.asarray(distances, dtype=float)
    is_symmetric = scipy.spatial.distance.is_valid_dm(full, tol=1e-9)
    if not (is_symmetric and np.isfinite(full).all()):
        raise ValueError("sammon needs a symmetric matrix of distances, with a zero diagonal.")
    first_twin = (np.abs(full) < 1e-12).argmax(axis=1)  # the first at distance zero, or itself
    distinct, point_of, copies = np.unique(first_twin, return_inverse=True, return_counts=True)
    wanted = np.maximum(full[np.ix_(distinct, distinct)], 0)
    if not wanted.any():
        points, stress = np.zeros((len(distinct), 2)), 0.0
    else:
        scale = full.max()
        points, stress = _least_stress(wanted / scale, copies)
        points = points * scale
    index = distances.index if isinstance(distances, pd.DataFrame) else None
    table = pd.DataFrame(points[point_of], index, ["x", "y"])
    return literal(table, map(str, table.index)), stress


def _least_stress(wanted: np.ndarray, copies: np.ndarray) -> tuple[np.ndarray, float]:
    """Place points at nearly the ``wanted`` distances. Each stands for some ``copies``."""
    pairs = np.outer(copies, copies)
    weights = np.divide(pairs, wanted, out=np.zeros_like(wanted), where=wanted > 0)
    weights /= (pairs * wanted).sum()

    def stress_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        points = flat.reshape(-1, 2)
        mapped = scipy.spatial.distance.cdist(points, points)
        pull = weights * (mapped - wanted) / np.maximum(mapped, 1e-12)
        gradient = 4 * (pull.sum(axis=1)[:, None] * points - pull @ points)
        return (weights * (mapped - wanted) ** 2).sum(), gradient.ravel()

    start, _ = principal_coordinates(wanted)
    start += 1e-6 * np.random.default_rng(0).normal(size=start.shape)  # parts any that coincide
    options = {"ftol": 1e-13, "gtol": 1e-10, "maxiter": 2000}
    best = scipy.optimize.minimize(
        stress_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return best.x.reshape(-1, 2), float(best.fun)
