"""Turns hits into timelines."""
