"""Where signal comes from: an LSL stream, a file, or the simulated participant."""
