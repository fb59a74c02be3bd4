"""What is known about media: identity, sidecars, the library and the catalog."""
