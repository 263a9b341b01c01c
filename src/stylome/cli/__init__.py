"""The command line: parse arguments, call one task, print its result."""
