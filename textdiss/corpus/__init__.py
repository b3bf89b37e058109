"""`Corpus`: build, take, join, cut and save one, and read its labels and dates."""
