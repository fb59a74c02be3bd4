"""The operation table: what clients may ask, and what they get back."""
