"""One module a subject. Each has `measure(corpora)`, which yields figures."""
