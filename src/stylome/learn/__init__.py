"""Ridge, stacking, calibration, splits and metrics, on plain arrays."""
