"""Calibration: from prompted trials to a model."""
