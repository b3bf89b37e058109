"""Who wrote it? Attribution and verification, and what the two share."""
