"""A running session: its state machine, its blocks, and the processes that do the work."""
