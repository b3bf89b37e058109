"""Where the package and the shipped measurements are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries data/ inside the package; a clone has it beside the package.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent / "data"
