"""Files, documents and tables in, Parquet and spreadsheets out, and the cache of slow results."""
