from video_harness.errors import NotIndexed
from video_harness.passes.tasks import EmbedText
from video_harness.protocol.searching import Found, Hit, Search, SearchClip
from video_harness.search.query import subject_of
from video_harness.search.ranking import rank
from video_harness.service.call import Call, handler
from video_harness.service.lookup import scope_named


@handler
def search(call: Call, request: Search) -> Found:
    subject = subject_of(request.query)
    scope = scope_named(call, request.scope)
    summaries = {media_id: summary for media_id in scope.media_ids if (summary := call.catalog.summary(media_id))}
    searchable = [media_id for media_id, summary in summaries.items() if summary.moments]
    hits = []
    if searchable:
        (vector,) = call.run(EmbedText((subject,)))
        hits = rank(
            call.catalog,
            subject,
            vector,
            searchable,
            lambda media_id: call.locations.find(media_id, scope.paths),
            request.top_k,
            request.nearest,
        )
    finished = sum("picture" in summary.finished for summary in summaries.values())
    return Found(hits=hits, searched=len(searchable), not_indexed=len(scope.media_ids) - finished)


@handler
def search_clip(call: Call, request: SearchClip) -> list[Hit]:
    found = search(call, Search(request.query, (request.media_id,), request.top_k, request.nearest))
    if not found.searched:
        raise NotIndexed(
            f"{request.media_id} is not indexed yet. Call clip_describe_start, and wait with clip_describe_status."
        )
    return found.hits
