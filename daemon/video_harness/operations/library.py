"""Browsing what is indexed."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import psutil
from msgspec import Meta, Struct

from video_harness.access.footage import Footage
from video_harness.access.marks import Marks
from video_harness.access.page_links import PageLinks
from video_harness.core.errors import ResolveAbsent, ResolveBusy
from video_harness.core.facts import MediaKind
from video_harness.core.marks import EditorMark, ResolveMarks
from video_harness.core.paging import page_of
from video_harness.jobs.file_warnings import UNHEARD, damage_warnings, format_warnings
from video_harness.media.files.access import check_readable
from video_harness.media.files.cloud import is_cloud_only
from video_harness.media.files.paths import folded, printable, whole_path
from video_harness.media.files.sequence import exists
from video_harness.media.files.walk import list_folder
from video_harness.operations.table import Door, operation
from video_harness.passes.speech import SPEECH
from video_harness.passes.table import passes
from video_harness.protocol.library import KnowsPath, Limit, Offset, OpenPage, PageLink
from video_harness.protocol.requests import Request
from video_harness.protocol.scopes import WHOLE_LIBRARY
from video_harness.protocol.searching import Scope
from video_harness.resolve.project import Resolve
from video_harness.store.clip import Summary
from video_harness.store.library.locations import Location

_DRIVE_FOLDERS = ("/Volumes/", "/media/", "/run/media/", "/mnt/")
_MISSING = "It has been moved or deleted. If it was moved, index the folder that holds it now."
_IN_CLOUD = "It is only in the cloud. Download it in Finder to play it or index it further."

Offer = Literal["index", "retry", "transcribe"]


class MediaEntry(Struct, kw_only=True, omit_defaults=True):
    media_id: str | None
    path: str
    passes: list[str]
    """Those that have finished. A sound file has none of those that look at the picture."""
    warnings: list[str]
    offer: Offer | None = None
    """What it lacks. The first two are `index` with only its path, and the last is the speech pass."""
    kind: MediaKind | None = None
    duration_s: float | None = None
    shots: int | None = None
    offline_drive: str | None = None
    missing_folder: str | None = None
    """Its whole path, if what `offline_drive` names is a folder that has left a drive which is here."""
    missing: bool = False
    """It has been moved or deleted."""
    error: str | None = None
    """Why it could not be indexed."""
    bin: str | None = None
    """Where it is in Resolve's media pool."""
    marks: tuple[EditorMark, ...] = ()
    resolve: ResolveMarks | None = None


class MediaPage(Struct, kw_only=True):
    media: list[MediaEntry]
    total: int
    next_offset: int | None


class ListMedia(Request[MediaPage], frozen=True):
    """List the known footage, with its media ids and finished passes. Failed files come first.

    The rest are in order of path. When Resolve is connected its media pool is included, with each clip's `bin`.
    `warnings` tell of damage. Where `offer` is index or retry, call index; for transcribe, give that `passes`
    ["speech"].
    """

    OPERATION = "list_media"
    scope: Scope = ()
    name_contains: str = ""
    offset: Offset = 0
    limit: Limit = 50
    read_pool: Annotated[bool, Meta(description="False does not wait on Resolve, and uses what it last said.")] = True


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True, read_only=True)
def list_media(request: ListMedia, footage: Footage, marks: Marks, resolve: Resolve) -> MediaPage:
    skipped = {}
    if request.read_pool and resolve.status().state == "ready":
        with suppress(ResolveAbsent, ResolveBusy):
            skipped = {
                Path(e.path): e.skipped for e in resolve.project().pool.read("project") if e.path and not e.media_id
            }
    scope, errors = footage.scope(request.scope), footage.failures() | skipped
    ids: dict[Path, str | None] = {path: None for path in errors if scope.holds(path)}
    for root in scope.paths if scope.paths and len(scope.paths) == len(request.scope) else [Path("/")]:
        ids |= {
            place.path: place.media_id for place in footage.locations.under(root) if place.media_id in scope.media_ids
        }
    if not request.scope or WHOLE_LIBRARY in request.scope:
        # As in a search, a file that was only probed or laid under a cut is not footage that waits to be indexed.
        glanced_at = footage.only_glanced_at(set(filter(None, ids.values())))
        ids = {path: media_id for path, media_id in ids.items() if media_id not in glanced_at or path in errors}
    typed = folded(request.name_contains)
    paths = [path for path in ids if not typed or typed in folded(path.name)]
    page, next_offset = page_of(
        sorted(paths, key=lambda path: (path not in errors, path)), request.offset, request.limit
    )
    media = [_entry(footage, marks, path, ids[path], errors.get(path)) for path in page]
    return MediaPage(media=media, total=len(paths), next_offset=next_offset)


def _entry(footage: Footage, marks: Marks, path: Path, media_id: str | None, error: str | None) -> MediaEntry:
    offer: Offer = "retry" if error else "index"
    entry = MediaEntry(media_id=media_id, path=str(path), passes=[], warnings=[], offer=offer, error=error)
    if media_id is None:
        return entry
    if summary := footage.summary(media_id):
        _add_findings(entry, summary)
        entry.warnings += [*summary.warnings, *format_warnings(path)]
        if summary.damaged and (clip := footage.clip(media_id)):
            entry.warnings += damage_warnings(clip, path)
    if (location := footage.locations.at(path)) and not (location.answers() and exists(path)):
        _add_absence(entry, location)
    elif is_cloud_only(path) and not entry.error:
        entry.warnings.append(_IN_CLOUD)
    if entry.offer == "transcribe":
        entry.warnings.append(UNHEARD)
    held = marks.of(media_id)
    entry.bin, entry.marks, entry.resolve = footage.bin_of(media_id), held.marks, held.resolve
    return entry


def _add_findings(entry: MediaEntry, summary: Summary) -> None:
    is_sound = summary.kind == "sound"
    applying = [name for name, declared in passes().items() if not (is_sound and declared.reads == "picture")]
    entry.passes = [name for name in applying if name in summary.finished]
    entry.kind, entry.duration_s, entry.shots = summary.kind, round(summary.duration_s, 2), summary.shots
    if summary.is_searchable and not entry.error:
        entry.offer = "transcribe" if is_sound and SPEECH.name not in entry.passes else None


def _add_absence(entry: MediaEntry, location: Location) -> None:
    entry.error = entry.offer = None
    if root := location.absent_root():
        entry.offline_drive, entry.missing_folder = root.name, None if root == location.mount else str(root)
    else:
        entry.missing = True
        entry.warnings.append(_MISSING)


@operation(Door.HTTP, slow=True, read_only=True)
def knows_path(request: KnowsPath, footage: Footage) -> bool:
    return bool(footage.locations.media_ids_under(whole_path(request.path)))


class Folder(Struct, kw_only=True):
    path: str
    parent: str | None
    folders: list[str]
    """Whole paths."""
    media_files: int
    """Directly in it."""
    places: list[str]
    """Where footage usually is: the home folder, Movies, and the drives."""


class Browse(Request[Folder], frozen=True):
    """List the folders inside a folder on this machine. By default, the user's home folder."""

    OPERATION = "browse"
    path: str = "~"


@operation(Door.HTTP, slow=True, read_only=True)
def browse(request: Browse) -> Folder:
    check_readable(folder := whole_path(request.path))
    folders, media_files = list_folder(folder)
    mounts = [
        part.mountpoint for part in psutil.disk_partitions(all=True) if part.mountpoint.startswith(_DRIVE_FOLDERS)
    ]
    usual = [str(place) for name in ("", "Movies", "Videos", "Desktop") if os.path.isdir(place := Path.home() / name)]
    return Folder(
        path=str(folder),
        parent=None if folder == folder.parent else str(folder.parent),
        folders=[printable(inner) for inner in folders],
        media_files=media_files,
        places=usual + mounts,
    )


@operation(Door.HTTP)
def open_page(request: OpenPage, links: PageLinks) -> PageLink:
    return PageLink(links.open(request.scope) if request.launch else links.link(request.scope))
