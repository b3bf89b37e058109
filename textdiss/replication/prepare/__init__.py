"""Download a source corpus, and measure it."""
