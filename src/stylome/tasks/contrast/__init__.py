"""The words that set two sets of texts apart."""
