"""Load the shipped measurements, or those that ``textdiss prepare`` has made."""

from textdiss.datasets.running_text import excerpts, openings
from textdiss.datasets.shipped import (
    brown_and_lob,
    federalist,
    gutenberg,
    ntrex,
    pentaglossal,
    pentaglossal_distances,
    spgc,
)

__all__ = [
    "brown_and_lob", "excerpts", "federalist", "gutenberg", "ntrex", "openings", "pentaglossal",
    "pentaglossal_distances", "spgc",
]  # fmt: skip
