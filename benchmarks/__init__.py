"""Reproduces the figures in docs/benchmarks.md."""
