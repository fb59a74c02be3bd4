"""Says how a query was read, and what a search could not look in."""

from pathlib import Path
from typing import List

from . import style
from .operations import Json

_PREFIXES = {"wording": "said or written: ", "without": "without: "}
_MOST_CHARACTERS = 60


def read_as(found: Json) -> str:
    """One line, with each part in brackets where the page has a chip."""
    readings = [" ".join(map(_bracketed, parts)) for parts in found["read_as"] if parts]
    return "Read as " + " or ".join(readings) if readings else ""


def gaps(found: Json) -> List[str]:
    folders = found["unindexed_folders"]
    waiting = found["not_indexed"] - sum(folder["clips"] for folder in folders)
    missed = [f"{style.count(waiting, 'clip')} not indexed yet"] * bool(waiting)
    missed += [f"{style.count(each['clips'], 'clip')} in {Path(each['path']).name} not indexed" for each in folders]
    return missed + [_gap(way) for way in found["gaps"]]


def passes_to_run(found: Json) -> List[str]:
    """Not those that a running job is about to give every clip that lacks them."""
    return [way["pass_name"] for way in found["gaps"] if way["not_searched"] > way["indexing"]]


def needs_indexing(found: Json) -> bool:
    return found["not_indexed"] > found["indexing"] or bool(passes_to_run(found))


def moved(found: Json) -> List[str]:
    clips = style.count(found["gone"], "matching clip")
    return [f"{clips} moved or deleted: index the new folder"] * bool(found["gone"])


def shortened(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 1] + "…"


def _gap(way: Json) -> str:
    text = f"{way['label']} not searched in {way['not_searched']}"
    if not way["indexing"]:
        return text
    return f"{text} (indexing {way['indexing']})" if way["indexing"] < way["not_searched"] else f"{text} yet (indexing)"


def _bracketed(part: Json) -> str:
    return f"[{_PREFIXES.get(part['kind'], '')}{shortened(part['text'])}]"
