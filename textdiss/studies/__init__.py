"""A file or a folder for each question that researchers ask of their texts."""
