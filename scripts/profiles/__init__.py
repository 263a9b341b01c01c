"""How the built-in profiles are made."""
