"""What permutation tests share: permutations within blocks, and the p-value."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from textdiss.messages import PowerWarning, warn
from textdiss.text.matrices import in_parts

LEVEL = 0.05  # below which the messages call a p-value small
_CELLS_IN_BATCH = 2 * 10**6


def permutations_within(
    values: np.ndarray, blocks: np.ndarray, draws: int, seed: int
) -> Iterator[np.ndarray]:
    """Yield batches of rows, each the values in a random order that keeps them in their blocks."""
    rng, by_block = np.random.default_rng(seed), np.argsort(blocks, kind="stable")
    for batch in in_parts(draws, len(values), _CELLS_IN_BATCH):
        # A block's number decides the order, and the fraction that is added to it breaks the ties.
        keys = rng.random((batch.stop - batch.start, len(values))) + (blocks - blocks.min())
        rows = np.empty(keys.shape, values.dtype)
        rows[:, by_block] = values[np.argsort(keys, axis=1)]
        yield rows


def with_permutations(
    statistic: Callable[[np.ndarray], np.ndarray],
    values: np.ndarray,
    blocks: np.ndarray,
    draws: int,
    seed: int,
) -> np.ndarray:
    """Return a statistic of the values, and then of each permutation. It takes a batch of rows."""
    batches = chain([values[None]], permutations_within(values, blocks, draws, seed))
    return np.concatenate([statistic(batch) for batch in batches])


def check_draws(draws: int) -> None:
    """Refuse a number of draws with which no p-value could be small."""
    if not (isinstance(draws, int | np.integer) and draws >= 1 / LEVEL):
        raise ValueError(f"draws must be a whole number, at least {1 / LEVEL:.0f}, not {draws!r}.")


def warn_if_too_few(least_p_value: float, unit: str | None) -> None:
    """Say so if the test could not have found any difference."""
    if least_p_value > LEVEL:
        things = f"units ({unit!r})" if unit else "texts"
        warn(
            f"There are too few {things} for any p-value to be small: the least possible is "
            f"{least_p_value:.2g}. So a large one is no evidence that the texts are alike. "
            f"It takes more {things}, not longer ones.",
            PowerWarning,
        )


def permutation_p_value(value: float, by_chance: np.ndarray) -> float:
    """Return a permutation test's p-value. What was observed counts as one of the draws."""
    as_large = np.count_nonzero(by_chance >= value - 1e-10 * abs(value))  # a tie, but for rounding
    return float((1 + as_large) / (1 + len(by_chance)))
