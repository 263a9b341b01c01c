"""The published methods, as their authors ran them."""
