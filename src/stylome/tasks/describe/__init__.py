"""Features as a table, an author described, and two texts compared."""
