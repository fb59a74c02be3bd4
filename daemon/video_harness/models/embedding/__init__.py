"""SigLIP 2, which puts pictures and words in one space."""
