"""Charts and pages from result objects."""
