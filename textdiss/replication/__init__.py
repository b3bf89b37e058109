"""What only the two papers and the book need. The library imports nothing from here."""
