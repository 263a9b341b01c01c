"""Finding where the writer of a document changes."""
