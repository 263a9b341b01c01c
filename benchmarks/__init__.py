"""Every figure in docs/benchmarks.md, measured beside its baseline in one run."""
