"""Words and how they sound."""
