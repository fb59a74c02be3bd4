"""Prints a search's hits, and says what it left out."""

import shlex
from itertools import compress
from pathlib import Path

from video_harness.cli.output import count, print_table, warn
from video_harness.core.marks import ClipMarks
from video_harness.protocol.searching import MAX_TOP_K, Found, Hit, Search

_MOVES_SHOWN, _PLACES_SHOWN = 3, 2
_READ_AS = {"words": '"{}"', "wording": '"{}" said or written', "without": 'minus "{}"'}


def print_hits(hits: list[Hit]) -> None:
    # Two cameras' C0001.MP4 are told apart by their folders.
    whole_paths = len({Path(hit.path).name for hit in hits}) < len({hit.path for hit in hits})
    rows = [
        [
            (hit.path if whole_paths else Path(hit.path).name) + _notes(hit),
            hit.timecode_in,
            hit.timecode_out,
            f"{hit.source_in}-{hit.source_out}",
            _confidence(hit),
            "+".join(hit.matched),
            _camera_work(hit),
            _flaws(hit),
            f'"{hit.words}"' if hit.words else _editors_note(hit) or hit.caption or "",
        ]
        for hit in hits
    ]
    titles = ["Clip", "In", "Out", "Frames", "Confidence", "Matched", "Shot", "Flaws", "Caption"]
    shown = [title not in ("Shot", "Flaws") or any(row[place] for row in rows) for place, title in enumerate(titles)]
    if rows:
        print_table([*compress(titles, shown)], [[*compress(row, shown)] for row in rows])


def _camera_work(hit: Hit) -> str:
    moves = [*dict.fromkeys(move.words for move in hit.moves or ())]
    return ", ".join(filter(None, [hit.framing, *moves[:_MOVES_SHOWN], "..." * (len(moves) > _MOVES_SHOWN)]))


def _flaws(hit: Hit) -> str:
    """Each kind once, with its frames unless it spoils the whole hit."""
    places: dict[str, list[str]] = {}
    for each in hit.flaws or ():
        places.setdefault(each.flaw, []).extend([f"{each.source_in}-{each.source_out}"] * (each.span != hit.span))
    return ", ".join(
        f"{flaw} in {len(spans)} places" if len(spans) > _PLACES_SHOWN else " ".join([flaw, *spans])
        for flaw, spans in places.items()
    )


def _editors_note(hit: Hit) -> str:
    return f"Note: {note}" if (note := ClipMarks(hit.marks).opinion_of(hit.span).note) else ""


def _confidence(hit: Hit) -> str:
    if hit.is_only_listed:
        return ""
    # Truncated, not rounded, so that a near miss never reads 0.50.
    return f"{hit.confidence:.3f}"[:-1] + {True: " confirmed", False: " doubted", None: ""}[hit.verified]


def _notes(hit: Hit) -> str:
    notes = [f"offline: {hit.drive}"] * hit.offline + [f"{len(hit.similar)} more like it"] * bool(hit.similar)
    notes += [
        f"{how} {' and '.join(names)}" for how, names in (("with", hit.people), ("speaking:", hit.speakers)) if names
    ]
    notes += [own] if (own := ClipMarks(hit.marks).opinion_of(hit.span).heading) else []
    places = dict.fromkeys(use.name for use in hit.used)
    notes += [f"used in {' and '.join(places)}"] * bool(places)
    notes += ["rough"] * hit.rough
    notes += [f"to within {hit.within_frames} frames"] * bool(hit.within_frames)
    notes += [f"picture: {Path(hit.picture.path).name} at {hit.picture.timecode_in}"] if hit.picture else []
    notes += [f"other camera: {Path(angle.path).name} at {angle.timecode_in}" for angle in hit.angles]
    return f" ({', '.join(notes)})" if notes else ""


def explain(found: Found, request: Search, *, offers_nearest: bool = True) -> None:
    if len(found.read_as) > 1:
        readings = (
            " ".join(_READ_AS.get(part.kind, "{}").format(part.text) for part in parts) for parts in found.read_as
        )
        warn(f"Read as: {'; or '.join(readings)}.")
    if not (found.searched or found.filtered_out or found.not_indexed):
        warn("Nothing is indexed there yet. Run `video-harness index FOLDER`, or give a folder after the query.")
    elif found.searched and not (found.hits or found.hidden):
        offer = "" if request.nearest or not offers_nearest else " Add --nearest to see the nearest misses."
        warn(f"No confident match in {count(found.searched, 'clip')}.{offer}")
    if found.more and request.top_k < MAX_TOP_K:
        warn(f"Showing {len(found.hits)} of {found.total or 'many'} hits. Raise --top-k for the rest.")
    for note in found.notes:
        warn(note)
    for way in found.gaps:
        remedy = shlex.join(["video-harness", "index", "--passes", way.pass_name, *(request.scope or ["FOLDER"])])
        if way.indexing:
            warn(f"{way.label} not searched in {count(way.indexing, 'clip')} yet. Indexing is under way.")
        if (lacking := way.not_searched - way.indexing) > 0:
            warn(f"{way.label} not searched in {count(lacking, 'clip')}. Run `{remedy}`.")
    if found.gone:
        warn(f"Matched, but moved or deleted since: {count(found.gone, 'clip')}. Index the new folder to find it.")
    if found.hidden:
        ids = sorted({each for hit in found.hidden_hits for each in hit.rejection_ids})
        restore = " ".join(["video-harness rejections --restore", *map(str, ids)])
        warn(f"{found.hidden} hidden by you. See `video-harness rejections`, or undo that with `{restore}`.")
    if request.verify and found.hits and not found.verifiable:
        warn("Nothing was verified: the query has no plain words to check the picture against.")
    if (unsearched := found.indexing - found.rough) > 0:
        warn(f"Not indexed yet: {count(unsearched, 'clip')}. `video-harness jobs` shows what is under way.")
    for folder in found.unindexed_folders:
        remedy = shlex.join(["video-harness", "index", folder.path])
        warn(f"Not indexed, and so not searched: {count(folder.clips, 'clip')} in {folder.path}. Run `{remedy}`.")
    if idle := found.listed_but_idle:
        warn(f"Not indexed, and so not searched: {count(idle, 'clip')}. Run `video-harness index` on their folder.")
