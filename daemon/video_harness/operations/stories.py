"""Plans rough cuts from briefs, keeps them by name, and hands them on."""

from msgspec import structs

from video_harness.access.caller import Caller
from video_harness.core.errors import InvalidRequest
from video_harness.edit.export import export_text, file_stem_for
from video_harness.edit.formats.table import format_named
from video_harness.media.files.paths import as_path
from video_harness.operations.table import Door, operation
from video_harness.operations.timelines import CutFiles, HitFinder, with_running_time
from video_harness.protocol.editing import CutResult
from video_harness.protocol.selects import Document
from video_harness.protocol.stories import (
    CutStory,
    DeleteStory,
    ExportStory,
    GetStory,
    ListStories,
    Story,
    StorySummary,
    WriteStory,
)
from video_harness.resolve.delivery import Delivery, planned_cut
from video_harness.story.plan import Plan
from video_harness.story.planner import Planner
from video_harness.story.shelf import Kept, Shelf
from video_harness.story.swapping import swapped
from video_harness.story.timelines import NamedTimelines, StorySelects


@operation(Door.HTTP | Door.MCP, confinable=True, slow=True, destructive=True)
def cut_story(
    request: CutStory, finder: HitFinder, planner: Planner, shelf: Shelf, selects: StorySelects, delivery: Delivery
) -> Story:
    before = shelf.find(request.name) if request.plans else shelf.get(request.name)
    if request.revision not in (None, before.revision if before else 0):
        raise InvalidRequest(f"The story {request.name!r} has been changed meanwhile. Read it again, and repeat this.")
    plan = before.plan if before else None
    if plan and request.swap:
        plan = swapped(plan, request.swap)
        plan = planner.plan(plan.brief, plan.options, plan) if request.swap.refit else plan
    elif request.plans or plan is None:
        finder.read_bins(request.scope)
        plan = planner.plan(request.brief or "", request.options, plan)
    if request.dry_run or (before and plan is before.plan):
        kept = Kept(request.name, before.revision if before else 0, plan)
    else:
        kept = shelf.save(request.name, plan, before)
    story = shelf.shown(kept)
    if request.timeline_name and not request.dry_run:
        cut = selects.of(plan)
        sent = delivery.as_cut(request.timeline_name, cut, plan.fps) if cut else planned_cut(request.timeline_name, [])
        warnings = [each for each in sent.warnings if each not in story.warnings]
        story.sent = structs.replace(
            with_running_time(sent, cut, plan.fps), unmatched=_unfilled(plan), warnings=warnings
        )
    return story


@operation(Door.HTTP, confinable=True, read_only=True)
def get_story(request: GetStory, shelf: Shelf) -> Story:
    return shelf.shown(shelf.get(request.name))


@operation(Door.HTTP | Door.MCP, confinable=True, read_only=True)
def list_stories(request: ListStories, shelf: Shelf) -> list[StorySummary]:
    return shelf.summaries()


@operation(Door.HTTP | Door.MCP, confinable=True, destructive=True)
def delete_story(request: DeleteStory, shelf: Shelf) -> list[StorySummary]:
    shelf.delete(request.name)
    return shelf.summaries()


@operation(Door.HTTP, confinable=True, slow=True, read_only=True)
def export_story(request: ExportStory, caller: Caller, shelf: Shelf, timelines: NamedTimelines) -> Document:
    file_format, timeline = format_named(request.format), timelines.of_story(shelf.get(request.name))
    text, warnings = export_text(file_format, request.name, timeline.selects, timeline.fps)
    file_name = file_stem_for(request.name) + file_format.suffix
    return Document(file_name=file_name, text=text, warnings=caller.warnings + warnings)


@operation(Door.HTTP | Door.MCP, slow=True)
def write_story(request: WriteStory, shelf: Shelf, selects: StorySelects, files: CutFiles) -> CutResult:
    if (file := as_path(request.file)) is None:
        raise InvalidRequest(f"{request.file!r} is not a whole path. Give one from the root of the drive.")
    files.check(file, request)
    if request.check_only:
        return planned_cut(file.stem, [])
    plan = shelf.get(request.name).plan
    return structs.replace(files.write(file, selects.of(plan), plan.fps, request), unmatched=_unfilled(plan))


def _unfilled(plan: Plan) -> list[str]:
    return [beat.text for beat in plan.beats if not beat.shots]
