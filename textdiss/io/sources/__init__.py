"""The public corpora behind the shipped measurements: where each is, and how it is read."""
