"""Plots of your results. Each takes an optional matplotlib ``ax``, and returns it."""

import lazy_loader

# __init__.pyi lists the plots. Each is loaded, with the study that it draws, when first used.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "scatter_groups"]  # which only the book draws with
