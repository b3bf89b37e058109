"""What the papers printed, and what the first paper's authors released."""

import pandas as pd

from textdiss.locations import DATA


def table(name: str) -> pd.DataFrame:
    """Return one of the tables in ``data/published``, such as ``"forsyth_table_1"``."""
    path = DATA / "published" / f"{name}.csv"
    try:
        return pd.read_csv(path, comment="#")
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from error


def printed() -> pd.Series:
    """Return each number printed in the papers, as printed, by name."""
    path = DATA / "published" / "printed.csv"
    return pd.read_csv(path, comment="#", dtype=str, index_col=0)["value"]
