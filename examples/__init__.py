"""Scripts for trying video-harness without footage of your own."""
