"""The families that need a tagger."""
