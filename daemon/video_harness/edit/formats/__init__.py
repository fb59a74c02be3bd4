"""Spells timelines and transcripts out as files."""
