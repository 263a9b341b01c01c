"""Feature families, one a file, and the vectors that every task takes from them."""
