"""Indexing jobs: what each file needs, whose turn it is, and how long the rest will take."""
