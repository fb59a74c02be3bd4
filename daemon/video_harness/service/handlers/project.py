"""Reads and drives the project that is open in Resolve."""

import math
from fractions import Fraction

from video_harness.edit.keywords import merged_keywords
from video_harness.edit.placement import timeline_clock
from video_harness.edit.resolve_frames import Reported, to_source_frame
from video_harness.errors import InvalidRequest, ResolveBusy
from video_harness.protocol.jobs import Index
from video_harness.protocol.primitives import Park, ReadPlayhead, SetInOut, SetKeywords
from video_harness.protocol.resolve import (
    Changed,
    IndexResolvePool,
    PoolEntry,
    PoolIndexing,
    ReadResolvePool,
    ReadUnderPlayhead,
    SelfTest,
    SelfTestReport,
    SetClipInOut,
    ShowInResolve,
    Shown,
    UnderPlayhead,
    WriteKeywords,
)
from video_harness.service.call import Call, handler
from video_harness.service.finding.selecting import selects_for_ranges
from video_harness.service.handlers.jobs import index
from video_harness.service.links.mailbox_folder import create_mailbox, mailbox_folder
from video_harness.service.lookup import facts_of, media_id_named, media_named
from video_harness.service.resolve.placing import Placing
from video_harness.service.resolve.project import Project
from video_harness.service.resolve.self_test import SelfTestRun

RESULTS_TIMELINE = "Video Harness results"
# Just after a timeline is made, Resolve can agree to move the playhead and leave it where it was.
_PARK_ATTEMPTS = 3


@handler
def read_pool(call: Call, request: ReadResolvePool) -> list[PoolEntry]:
    return [
        PoolEntry(
            clip_id=entry.clip.clip_id,
            name=entry.clip.name,
            bin=entry.clip.bin,
            path=entry.path,
            media_id=entry.media_id,
            indexed=bool(entry.media_id and (known := call.catalog.summary(entry.media_id)) and known.is_searchable),
            skipped=entry.skipped,
        )
        for entry in Project(call).pool.read(request.part)
        if entry.clip.properties.get("Type") != "Timeline"
    ]


@handler
def index_pool(call: Call, request: IndexResolvePool) -> PoolIndexing:
    entries = read_pool(call, ReadResolvePool(request.part))
    paths = tuple(dict.fromkeys(entry.path for entry in entries if not entry.skipped))
    job_id = index(call, Index(paths, request.sample_mode, request.passes)).job_id if paths else None
    return PoolIndexing(job_id=job_id, skipped=[entry for entry in entries if entry.skipped])


@handler
def show(call: Call, request: ShowInResolve) -> Shown:
    (select,) = selects_for_ranges(call, [request.range])
    with call.resources.resolve_turn:
        placing = Placing(project := Project(call), RESULTS_TIMELINE, [select])
        placing.run()
        (placement,), (item,) = placing.placements, placing.placed.values()
        share = Fraction(select.best_frame - select.span.source_in, select.span.frames)
        offset = min(round(share * placement.span.frames * placement.scale), item.end - item.start - 1)
        timecode = placing.clock.timecode_at(item.start + offset - placing.timeline.start_frame)
        park = Park(project_id=project.id, timeline_id=placing.timeline.timeline_id, timecode=timecode)
        if any(project.ask(park) == timecode for _ in range(_PARK_ATTEMPTS)):
            return Shown(RESULTS_TIMELINE, timecode)
    raise ResolveBusy("Resolve did not move its playhead. Switch to the Edit page, and try again.")


@handler
def set_in_out(call: Call, request: SetClipInOut) -> Changed:
    project = Project(call)
    ((_, clip, _, span),) = project.pool.count(selects_for_ranges(call, [request.range]))
    # An out point names the last frame, as it does in Resolve's viewer.
    marks = SetInOut(project_id=project.id, clip_id=clip.clip_id, mark_in=span.source_in, mark_out=span.source_out - 1)
    if not project.ask(marks):
        raise ResolveBusy("Resolve did not set the in and out points. That needs version 19.1, and no dialog open.")
    return Changed(clips=1, warnings=call.warnings)


@handler
def write_keywords(call: Call, request: WriteKeywords) -> Changed:
    project, changed = Project(call), 0
    for name in dict.fromkeys(request.media_ids):
        media_id = media_id_named(call, name)
        if not (copies := project.pool.copies.get(media_id)):
            project.warn(f"{media_named(call, media_id).whereabouts.path} is not in the media pool.")
        for clip, *_ in copies or ():
            before = clip.metadata.get("Keywords", "")
            if (after := merged_keywords(before, request.keywords)) != before:
                write = SetKeywords(project_id=project.id, clip_id=clip.clip_id, expected=before, keywords=after)
                if merged_keywords(written := project.ask(write), request.keywords) != written:
                    raise ResolveBusy(
                        f"Resolve did not keep the keywords of {clip.name}. Close any dialog, and repeat."
                    )
                changed += 1
    return Changed(clips=changed, warnings=call.warnings)


@handler
def read_under_playhead(call: Call, request: ReadUnderPlayhead) -> UnderPlayhead:
    project = Project(call)
    playhead = project.ask(ReadPlayhead(project_id=project.id))
    if playhead.item is None or playhead.clip is None:
        raise InvalidRequest("There is no clip under the playhead. Park it on one in the timeline.")
    pooled = project.pool.identify(playhead.clip)
    if pooled.skipped:
        raise InvalidRequest(f"{playhead.clip.name} cannot be looked at. {pooled.skipped}")
    media, clock = media_named(call, pooled.path), timeline_clock(playhead.timeline)
    facts = facts_of(call, media)
    reported = Reported.of(playhead.clip, facts)
    into_item = clock.frame_at(playhead.timecode) + playhead.timeline.start_frame - playhead.item.start
    # The left offset counts timeline frames, rounded down.
    first = math.ceil(playhead.item.left_offset * reported.fps / clock.fps)
    frame = to_source_frame(facts, first + round(into_item * reported.fps / clock.fps), reported)
    return UnderPlayhead(media.media_id, frame, playhead.clip.name)


@handler
def self_test(call: Call, request: SelfTest) -> SelfTestReport:
    # The one folder that every build of Resolve can read.
    create_mailbox(folder := mailbox_folder(call.resources.home, call.settings))
    with call.resources.resolve_turn:
        return SelfTestRun(Project(call), folder).run()
