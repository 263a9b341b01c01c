"""A library's documents and index segments on disk."""
