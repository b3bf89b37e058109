"""Sizes past which textdiss refuses at once. Assign to one to raise it."""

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
