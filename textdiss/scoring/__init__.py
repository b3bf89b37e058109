"""Compare texts, and score, cross-validate and fit the measures that do it."""
