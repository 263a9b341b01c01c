"""Text into arrays: Unicode classes, tokens, sentences, n-grams and tags."""
