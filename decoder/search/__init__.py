"""From evidence to text, and when to commit to it."""
