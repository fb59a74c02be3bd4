"""A strict stand-in for DaVinci Resolve's scripting API, with its known traps and a switch for each unknown."""

from tests.resolve_double.double import ResolveDouble
from tests.resolve_double.switches import FLIPS, Switches

__all__ = ["FLIPS", "ResolveDouble", "Switches"]
