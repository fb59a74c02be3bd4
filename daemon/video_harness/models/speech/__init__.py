"""Whisper, and the voice detector that keeps silence and music from it."""
