"""Sketches, memberships and the scoring of fuzzy fingerprints."""
