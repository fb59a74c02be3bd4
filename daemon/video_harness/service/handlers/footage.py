"""What can be asked of one media file, indexed or not."""

import io

import PIL.Image

from video_harness.index.files.identity import stamp_of
from video_harness.index.sidecar import read_sidecar, read_thumbnail, sidecar_path
from video_harness.media import THUMBNAIL_PX, Shot
from video_harness.passes.tasks import Analyse, RenderFrame
from video_harness.protocol.footage import Forget, Forgotten, GetFrame, GetThumbnail, Image, ListShots, Probe, Probed
from video_harness.service.call import Call, handler
from video_harness.service.lookup import facts_of, media_id_named, media_named, source_of
from video_harness.service.recipes import Recipes


@handler
def probe(call: Call, request: Probe) -> Probed:
    media = media_named(call, request.media_id)
    facts = facts_of(call, media)
    return Probed(
        media_id=media.media_id,
        path=str(media.whereabouts.path),
        kind=facts.kind,
        media_fps=facts.media_fps,
        frames=facts.frames,
        stored_frames=facts.stored_frames,
        width=facts.width,
        height=facts.height,
        start_timecode=facts.start_timecode,
        duration_s=facts.seconds_at(facts.frames),
        codec=facts.codec,
        variable_rate=facts.variable_rate,
        audio_channels=sum(track.channels for track in facts.audio),
        camera=facts.camera,
        shoot_date=facts.shoot_date,
        log_curve=facts.log_curve,
    )


@handler
def list_shots(call: Call, request: ListShots) -> list[Shot]:
    media = media_named(call, request.media_id)
    summary = call.catalog.summary(media.media_id)
    if summary is None or not summary.finished.keys() & {"picture", "shots"}:
        task = Analyse(
            path=media.online_path,
            source=source_of(call, media),
            media_id=media.media_id,
            stamp=stamp_of(media.online_path),
            sidecar_folder=call.resources.home.sidecars,
            recipe=Recipes(call.settings, "scene", call.resources.library).wanted("shots", media.online_path),
        )
        with call.scheduler.ahead_of_queue(worker := call.resources.index_worker):
            call.errand.advance("finding shots", 0)
            call.run(task, worker)
        call.catalog.refresh(media.media_id)
    clip = call.catalog.clip(media.media_id)
    return clip.shots if clip else []


@handler
def get_frame(call: Call, request: GetFrame) -> Image:
    source = source_of(call, media_named(call, request.media_id))
    data = call.run(RenderFrame(source, request.frame, request.long_side_px, request.image_format))
    return Image(data, f"image/{request.image_format}")


@handler
def get_thumbnail(call: Call, request: GetThumbnail) -> Image:
    media_id = media_id_named(call, request.media_id)
    if clip := call.catalog.clip(media_id):
        clip.facts.check_frame(request.frame, request.media_id)
    offset = clip.moments[clip.moment_index_at(request.frame)].thumbnail_offset if clip and clip.moments else None
    if offset is None:
        return get_frame(call, GetFrame(media_id, request.frame, THUMBNAIL_PX, request.image_format))
    data = read_thumbnail(sidecar_path(call.resources.home.sidecars, media_id), offset)
    if request.image_format == "png":
        PIL.Image.open(io.BytesIO(data)).save(png := io.BytesIO(), "png", compress_level=1)
        data = png.getvalue()
    return Image(data, f"image/{request.image_format}")


@handler
def forget(call: Call, request: Forget) -> Forgotten:
    media_id = media_id_named(call, request.media_id)
    sidecar = sidecar_path(call.resources.home.sidecars, media_id)
    if read_sidecar(sidecar):
        sidecar.unlink()
    for location in call.locations.of(media_id):
        call.locations.drop(location.path)
    call.catalog.refresh(media_id)
    return Forgotten(media_id)
