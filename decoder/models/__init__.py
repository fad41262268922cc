"""Models that turn features into evidence for speech sounds."""
