"""Line up two texts for a user's function, in one walk along both their lists of words."""

import numpy as np

from textdiss.measures.kernels.compiling import compiled


@compiled()
def merged(
    x_words: np.ndarray, x_counts: np.ndarray, y_words: np.ndarray, y_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Line up two texts' counts over the union of their sorted words."""
    room = len(x_words) + len(y_words)
    x, y = np.zeros(room), np.zeros(room)
    a = b = n = 0
    while a < len(x_words) and b < len(y_words):
        # Multiplying is several times faster than branches that cannot be predicted.
        in_x, in_y = x_words[a] <= y_words[b], y_words[b] <= x_words[a]
        x[n], y[n] = x_counts[a] * in_x, y_counts[b] * in_y
        a, b, n = a + in_x, b + in_y, n + 1
    x_left, y_left = len(x_words) - a, len(y_words) - b  # one of these is zero
    x[n : n + x_left] = x_counts[a:]
    y[n : n + y_left] = y_counts[b:]
    return x[: n + x_left + y_left], y[: n + x_left + y_left]
