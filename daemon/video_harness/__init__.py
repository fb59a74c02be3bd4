"""Private, local footage search for DaVinci Resolve."""
