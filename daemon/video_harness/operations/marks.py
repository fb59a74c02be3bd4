"""The editor's own tags, ratings and notes."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage, Media
from video_harness.access.marks import Marks
from video_harness.core.errors import BadMedia, InvalidRequest, MediaOffline, UnknownMedia
from video_harness.core.marks import EditorMark, stars, tag_key
from video_harness.core.paging import page_of
from video_harness.core.timebase import TimecodeClock
from video_harness.media.files.footage import MEDIA_SUFFIXES
from video_harness.media.files.paths import folded
from video_harness.operations.table import Door, operation
from video_harness.protocol.marks import (
    ListedMark,
    ListMarkChanges,
    ListMarks,
    ListTags,
    MarkedClip,
    MarkPage,
    MarksChanged,
    MarkTarget,
    PastChange,
    RenameTag,
    SetMarks,
    TagInUse,
    UndoMarks,
    tags_in,
)
from video_harness.protocol.scopes import WHOLE_LIBRARY
from video_harness.store.library.marks import Entry, Place, StoredMarks


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True)
def set_marks(request: SetMarks, caller: Caller, footage: Footage, marks: Marks) -> MarksChanged:
    adds = bool(request.add_tags or request.note or isinstance(request.rating, int))
    paths = dict(_checked(footage, each) if adds else _as_named(footage, marks, each) for each in request.targets)
    media_ids = list(dict.fromkeys(place.media_id for place in paths))
    footage.rewrites.follow_all()
    change_id = marks.set(paths, request)
    for media_id in media_ids if adds else ():
        footage.rewrites.prepare_for(media_id)
    return _changed(caller, footage, marks, change_id, media_ids)


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True)
def undo_marks(request: UndoMarks, caller: Caller, footage: Footage, marks: Marks) -> MarksChanged:
    return _changed(caller, footage, marks, *marks.undo(request.change_id))


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True)
def rename_tag(request: RenameTag, caller: Caller, footage: Footage, marks: Marks) -> MarksChanged:
    return _changed(caller, footage, marks, *marks.rename_tag(request.tag, tags_in([request.new_tag])))


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True, read_only=True)
def list_marks(request: ListMarks, footage: Footage, marks: Marks) -> MarkPage:
    # The whole library's list includes clips that have gone, which no scope holds.
    scope = None if not request.scope or WHOLE_LIBRARY in request.scope else footage.scope(request.scope).media_ids
    footage.rewrites.follow_all()
    paths = {media_id: path for media_id, path in marks.marked_paths().items() if scope is None or media_id in scope}
    in_order = sorted(paths, key=lambda media_id: (folded(paths[media_id]), media_id))
    page, next_offset = page_of(in_order, request.offset, request.limit)
    clips = [_marked_clip(footage, marks, media_id) for media_id in page]
    return MarkPage(clips=clips, total=len(paths), next_offset=next_offset)


@operation(Door.HTTP | Door.MCP, confinable=True, read_only=True)
def list_tags(request: ListTags, footage: Footage, marks: Marks) -> list[TagInUse]:
    scope, spellings, clips = footage.scope(request.scope).media_ids, dict[str, str](), defaultdict(set)
    for entry in (entry for entry in marks.tags() if entry.place.media_id in scope):
        spelling = spellings.setdefault(tag_key(entry.value), entry.value)
        clips[spelling].add(entry.place.media_id)
    tags = [TagInUse(tag, len(media_ids)) for tag, media_ids in clips.items()]
    return sorted(tags, key=lambda each: (-each.clips, tag_key(each.tag)))


@operation(Door.HTTP | Door.MCP, read_only=True)
def list_changes(request: ListMarkChanges, stored: StoredMarks) -> list[PastChange]:
    return [
        PastChange(
            change_id=change.change_id,
            made_at=change.made_at,
            clips=list(dict.fromkeys(Path(entry.path).name for entry in change.added + change.removed)),
            added=list(dict.fromkeys(map(_in_words, change.added))),
            removed=list(dict.fromkeys(map(_in_words, change.removed))),
        )
        for change in stored.latest_changes(request.limit)
    ]


def _checked(footage: Footage, target: MarkTarget) -> tuple[Place, str]:
    media = footage.named(target.media_id)
    source_in, source_out, path = target.source_in, target.source_out, media.whereabouts.path
    if source_in is None or source_out is None:
        if not (
            media.whereabouts.absent_drive or footage.summary(media.media_id) or path.suffix.lower() in MEDIA_SUFFIXES
        ):
            raise BadMedia(f"{path} is not a video, still or sound file. Only footage can be marked.")
        return Place(media.media_id), str(path)
    frames = footage.facts(media).frames
    if not source_in < source_out <= frames:
        raise InvalidRequest(
            f"Frames {source_in} to {source_out} are not a range of {path}. Give `source_in` from 0, and a greater "
            f"`source_out` up to {frames}."
        )
    return Place(media.media_id, source_in, source_out), str(path)


def _as_named(footage: Footage, marks: Marks, target: MarkTarget) -> tuple[Place, str]:
    """Unchecked, so that marks can be taken off a clip that has gone."""
    try:
        media_id = footage.named(target.media_id).media_id
    except UnknownMedia:
        gone = (each for each, path in marks.marked_paths().items() if target.media_id in (each, path))
        if not (media_id := next(gone, "")):
            raise
    return Place(media_id, target.source_in, target.source_out), ""


def _changed(
    caller: Caller, footage: Footage, marks: Marks, change_id: int | None, media_ids: Iterable[str]
) -> MarksChanged:
    clips = [_marked_clip(footage, marks, media_id) for media_id in media_ids]
    return MarksChanged(change_id=change_id, clips=clips, warnings=caller.warnings)


def _marked_clip(footage: Footage, marks: Marks, media_id: str) -> MarkedClip:
    try:
        media = footage.named(media_id)
    except UnknownMedia:
        media = None
    held = marks.of(media.media_id if media else media_id)
    clock = _clock_of(footage, media) if media and any(mark.source_out for mark in held.marks) else None
    return MarkedClip(
        media_id=media.media_id if media else media_id,
        path=str(media.whereabouts.path) if media else marks.last_path(media_id),
        marks=[_listed(mark, clock) for mark in held.marks],
        resolve=held.resolve,
        offline=bool(media and media.whereabouts.absent_drive),
        missing=media is None,
    )


def _clock_of(footage: Footage, media: Media) -> TimecodeClock | None:
    with suppress(BadMedia, MediaOffline):
        return footage.facts(media).clock
    return None


def _listed(mark: EditorMark, clock: TimecodeClock | None) -> ListedMark:
    if clock is None or mark.source_out is None:
        return ListedMark(**structs.asdict(mark))
    timecode_in, timecode_out = map(clock.timecode_at, (mark.span.source_in, mark.span.source_out))
    return ListedMark(**structs.asdict(mark), timecode_in=timecode_in, timecode_out=timecode_out)


def _in_words(entry: Entry) -> str:
    return stars(int(entry.value)) if entry.kind == "rating" else f"{entry.kind}: {entry.value}"
