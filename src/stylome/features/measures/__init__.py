"""The families of named numbers that need no tagger."""
