"""The questions that Stylome answers."""
