"""Mark the plots that we save as PDF, so that one saved among the texts is not read as a text."""

from pathlib import Path

PDF_METADATA = {"Creator": "textdiss plot"}
_MARK = f"/Creator ({PDF_METADATA['Creator']})".encode()
_TAIL_BYTES = 2**20  # Matplotlib writes a PDF's metadata near its end


def is_own_plot(path: Path) -> bool:
    """Whether a file is a PDF that has our mark."""
    if path.suffix.lower() != ".pdf":
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        return _MARK in file.read()
