"""Carries out the operations."""
