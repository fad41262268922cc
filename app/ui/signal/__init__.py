"""Views of the signal: the traces and the channel map."""
