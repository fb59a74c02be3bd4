"""Decodes pictures, and finds shots and moments in them."""
