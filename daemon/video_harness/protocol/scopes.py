"""The names in a scope that are neither paths nor media."""

BIN_PREFIX = "bin:"
WHOLE_LIBRARY = "*"


def is_bin_or_library(name: str) -> bool:
    return name == WHOLE_LIBRARY or name.startswith(BIN_PREFIX)
