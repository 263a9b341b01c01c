"""The steps that every task shares, from texts to a calibrated likelihood ratio with its evidence."""
