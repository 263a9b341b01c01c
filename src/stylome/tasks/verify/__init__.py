"""Did this person write this? A likelihood ratio, with its evidence and its own validation."""
