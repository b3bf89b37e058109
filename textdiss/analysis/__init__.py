"""A file for each question that people ask of texts and measures."""
