import numpy as np
import pytest

from textdiss.measures.kernels import elementary, uniform

ULP = np.finfo(float).eps


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("log", np.r_[np.geomspace(1e-300, 1e300, 2001), 1 + np.linspace(-0.4, 0.5, 2001)]),
        ("exp", np.linspace(-707, 708, 4001)),
        ("expm1", np.r_[np.linspace(-40, 40, 2001), np.geomspace(1e-200, 1, 500)]),
        ("expm1", -np.geomspace(1e-200, 1, 500)),
    ],
)
def test_the_elementary_functions_are_numpys_but_for_the_last_bits(name, points):
    found = list(map(getattr(elementary, name), points))
    assert found == pytest.approx(getattr(np, name)(points), rel=3 * ULP, abs=0)


def test_the_exponential_underflows_to_zero():
    assert (elementary.exp(-1e6), elementary.expm1(-1e6)) == (0, -1)


@pytest.mark.parametrize("bound", [1, 7, 123_456, 2**31])
def test_the_random_stream_is_numpys(bound):
    generator, found = uniform.stream([3, 1, 4]), []
    for size in (1, uniform.BATCH, 17, uniform.BATCH):
        batch = np.empty(size, np.uint64)
        uniform.fill_with_integers(generator, bound, batch)
        found += batch.tolist()
    expected = np.random.default_rng([3, 1, 4]).random(len(found)) * bound
    assert found == expected.astype(int).tolist()
