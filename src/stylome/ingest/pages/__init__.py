"""One web page, saved or crawled: its lines, its article, and the names and dates on it."""
