"""Refuse input that is over a limit, before it is unpacked or read."""

from textdiss import limits

_HARMLESS_BYTES = 50 * 10**6  # so little may unpack from a file of any size


def check_file_size(name: str, size: int) -> None:
    """Refuse one file that is too large, once unpacked."""
    if size > limits.MAX_FILE_BYTES:
        raise ValueError(
            f"{name} holds {size:,} bytes or more, over the limit of {limits.MAX_FILE_BYTES:,} "
            "for one file. Split it, or raise textdiss.limits.MAX_FILE_BYTES."
        )


def check_archive_size(name: str, size: int) -> None:
    """Refuse an archive whose files are together too large."""
    if size > limits.MAX_ARCHIVE_BYTES:
        raise ValueError(
            f"{name} unpacks to {size:,} bytes or more, over the limit of "
            f"{limits.MAX_ARCHIVE_BYTES:,}. Unpack it and pass the folder, or raise "
            "textdiss.limits.MAX_ARCHIVE_BYTES."
        )


def most_unpacked(packed_size: int) -> int:
    """Return how many bytes a compressed file of some size may unpack to."""
    return max(_HARMLESS_BYTES, limits.MAX_EXPANSION * packed_size)


def check_expansion(name: str, packed_size: int, size: int) -> None:
    """Refuse a small file that unpacks to far more than any real text would."""
    if size > most_unpacked(packed_size):
        raise ValueError(
            f"{name} unpacks from {packed_size:,} bytes to {size:,} or more, over the limit of "
            f"{limits.MAX_EXPANSION:,} times its size. That is no ordinary text. If you trust it, "
            "raise textdiss.limits.MAX_EXPANSION."
        )
