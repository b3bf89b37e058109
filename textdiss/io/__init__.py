"""Files, tables and documents to strings and metadata, and results to spreadsheets."""
