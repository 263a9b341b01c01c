"""Named scores: for pairs of samples against a population, and for classes out of fold."""
