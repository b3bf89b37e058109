"""Where the package, its data and its cache are, and what its source was."""

import hashlib
import os
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries data/ inside the package; a clone has it beside the package.
DATA = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parent / "data"


def source_digest() -> str:
    """Return a hash that changes with any of the package's source files."""
    files = sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pyi")])
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


# If the source is edited while Python runs, the code in memory is no longer the code on disk.
SOURCE_AS_IMPORTED = source_digest()


def cache_folder() -> Path:
    """Return where downloads and unfinished work are kept: ``TEXTDISS_CACHE``, if set."""
    import pooch

    return Path(os.environ.get("TEXTDISS_CACHE") or pooch.os_cache("textdiss")).expanduser()


def build_folder() -> Path | None:
    """Return ``TEXTDISS_RESULTS``, the folder in which ``make book`` keeps its results."""
    name = os.environ.get("TEXTDISS_RESULTS")
    return Path(name) if name else None
