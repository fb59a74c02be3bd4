"""Private, local footage search for DaVinci Resolve."""

__version__ = "0.1.0"
