"""What is kept: the log in SQLite, and the recordings and calibrations beside it."""
