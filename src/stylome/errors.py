"""The error that bad input raises."""


class StylomeError(Exception):
    """Something that the user can put right. The message names the input, the cause and the remedy."""
