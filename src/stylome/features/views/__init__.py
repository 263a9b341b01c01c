"""The n-gram families."""
