"""Sizes past which textdiss refuses at once. Assign to one to raise it."""

__all__ = [
    "MAX_ARCHIVE_BYTES", "MAX_DENSE_CELLS", "MAX_EXPANSION", "MAX_FILE_BYTES", "MAX_MATRIX_TEXTS",
]  # fmt: skip

MAX_FILE_BYTES = 500 * 10**6
"""Bytes in one file, once unpacked. A long novel has 3 million."""
MAX_ARCHIVE_BYTES = 10 * 10**9
"""Bytes in a zip or a tar archive, once unpacked, or in passages that overlap."""
MAX_EXPANSION = 200
"""How many times its own size a file may unpack to, past the first 50 MB. Prose gives about 3."""
MAX_MATRIX_TEXTS = 20_000
"""Texts in a full matrix, which then takes 3.2 GB."""
MAX_DENSE_CELLS = 200 * 10**6
"""Texts times features, for Delta, the fitted measures and the second paper's."""
_HARMLESS_BYTES = 50 * 10**6  # so little may unpack from a file of any size


def check_file_size(name: str, size: int) -> None:
    """Refuse one file that is too large, once unpacked."""
    if size > MAX_FILE_BYTES:
        raise ValueError(
            f"{name} holds {size:,} bytes or more, over the limit of {MAX_FILE_BYTES:,} "
            "for one file. Split it, or raise textdiss.limits.MAX_FILE_BYTES."
        )


def check_archive_size(name: str, size: int) -> None:
    """Refuse an archive whose files are together too large."""
    if size > MAX_ARCHIVE_BYTES:
        raise ValueError(
            f"{name} unpacks to {size:,} bytes or more, over the limit of "
            f"{MAX_ARCHIVE_BYTES:,}. Unpack it and pass the folder, or raise "
            "textdiss.limits.MAX_ARCHIVE_BYTES."
        )


def most_unpacked(packed_size: int) -> int:
    """Return how many bytes a compressed file of some size may unpack to."""
    return max(_HARMLESS_BYTES, MAX_EXPANSION * packed_size)


def check_expansion(name: str, packed_size: int, size: int) -> None:
    """Refuse a small file that unpacks to far more than any real text would."""
    if size > most_unpacked(packed_size):
        raise ValueError(
            f"{name} unpacks from {packed_size:,} bytes to {size:,} or more, over the limit of "
            f"{MAX_EXPANSION:,} times its size. That is no ordinary text. If you trust it, "
            "raise textdiss.limits.MAX_EXPANSION."
        )
