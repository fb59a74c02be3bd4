"""The embedder and the captioners."""
