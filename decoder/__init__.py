"""Arrays in, events out: signal processing, models, search and voice, with no devices or windows."""
