"""Looks files up in a folder by name. The listing is cached, since each clip of a folder asks."""

import functools
import os
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

KeysOf = Callable[[str], Iterable[str]]
# A folder's time moves in ticks, so a second change within one tick would not show in it.
_TICK_NS = 20_000_000
_NAMES_FOR_AN_EXTRA_S = 500
_extra_life_s: dict[Path, int] = {}
"""By large folder. Its listing would otherwise expire as soon as it was made, and each clip would list it again."""


def names_by_key(folder: Path, keys_of: KeysOf) -> Mapping[str, list[str]]:
    """The folder's names in order, under each key that `keys_of` gives them. Empty if it cannot be read."""
    try:
        return _list(folder, keys_of, listing_age_of(folder))
    except OSError:
        return {}


def listing_age_of(folder: Path) -> tuple[int, int]:
    """What was worked out from the folder's names serves for as long as this stays the same."""
    changed_ns, now_ns = folder.stat().st_mtime_ns, time.time_ns()
    # Some drives and servers leave a folder's time as it was, so a listing expires all the same.
    life_ns = (1 + _extra_life_s.get(folder, 0)) * 10**9
    return changed_ns, now_ns if abs(now_ns - changed_ns) < _TICK_NS else now_ns // life_ns


@functools.lru_cache(maxsize=64)
def _list(folder: Path, keys_of: KeysOf, _listing_age: object) -> dict[str, list[str]]:
    by_key: dict[str, list[str]] = {}
    names = sorted(os.listdir(folder))  # noqa: PTH208
    if len(names) >= _NAMES_FOR_AN_EXTRA_S or folder in _extra_life_s:
        _extra_life_s[folder] = len(names) // _NAMES_FOR_AN_EXTRA_S
    for name in names:
        for key in keys_of(name):
            by_key.setdefault(key, []).append(name)
    return by_key
