"""How well speech was decoded: error rates, and comparisons on unseen trials."""
