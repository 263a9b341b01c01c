"""The profiles that come with Stylome. `scripts/build_profiles.py` makes their weights."""
