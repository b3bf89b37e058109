"""Load the shipped measurements, or those that ``textdiss prepare`` has made."""

from textdiss.datasets.shipped import gutenberg, ntrex, pentaglossal, pentaglossal_distances, spgc

__all__ = ["gutenberg", "ntrex", "pentaglossal", "pentaglossal_distances", "spgc"]
