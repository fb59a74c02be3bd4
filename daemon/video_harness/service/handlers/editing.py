from pathlib import Path

from video_harness.edit.export import check_export_file, export_timeline
from video_harness.edit.selects import Select
from video_harness.protocol.editing import Cut, CutItem, CutResult
from video_harness.protocol.searching import Search
from video_harness.service.call import Call, handler
from video_harness.service.handlers.searching import search
from video_harness.timebase import parse_rate


@handler
def cut(call: Call, request: Cut) -> CutResult:
    file = Path(request.file)
    check_export_file(file)
    fps = parse_rate(request.fps) if request.fps else None
    selects, unmatched, warnings = [], [], []
    for query in request.queries:
        hits = search(call, Search(query, request.scope, top_k=1)).hits
        unmatched += [] if hits else [query]
        for hit in hits:
            if clip := call.catalog.clip(hit.media_id):
                select = Select(
                    query=query,
                    media_id=hit.media_id,
                    path=Path(hit.path),
                    facts=clip.facts,
                    span=hit.span,
                    caption=hit.caption,
                )
                selects.append(select)
            if hit.drive:
                warnings.append(f"{hit.path} is offline. Connect {hit.drive} before importing the timeline.")
    if selects:
        warnings += export_timeline(file, file.stem, selects, fps)
    return CutResult(
        status="exported" if selects else "empty",
        timeline_name=file.stem,
        items=[
            CutItem(query=s.query, media_id=s.media_id, source_in=s.span.source_in, source_out=s.span.source_out)
            for s in selects
        ],
        unmatched=unmatched,
        file=str(file) if selects else None,
        warnings=warnings,
    )
