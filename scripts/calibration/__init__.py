"""The problems that scripts/calibrate.py fits on."""
