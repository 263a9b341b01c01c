"""Grouping texts by author, with no suspects."""
