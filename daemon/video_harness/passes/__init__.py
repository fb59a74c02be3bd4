"""Analyses one file: a path in, sidecar records out."""
