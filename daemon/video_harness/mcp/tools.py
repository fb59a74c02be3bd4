"""The operations that an agent is offered, and how much of each it sees."""

from collections import Counter
from typing import Any, ClassVar, TypeVar

from msgspec import Struct, ValidationError

from video_harness.core.errors import InvalidRequest, Unauthorized
from video_harness.core.paging import page_of
from video_harness.core.serial import from_plain
from video_harness.operations.table import Door, Operation, operations
from video_harness.protocol.footage import GetFrame, Image
from video_harness.protocol.jobs import Index
from video_harness.protocol.library import Limit, Offset
from video_harness.protocol.refusals import refusal
from video_harness.protocol.requests import Request
from video_harness.protocol.schema import schema_of

Json = dict[str, Any]
Arguments = TypeVar("Arguments")
DEFAULT_FRAME_PX, MAX_FRAME_PX = 768, 1280
_CLIPS_PER_PERSON = 3


def parsed(arguments: Json, kind: type[Arguments]) -> Arguments:
    try:
        return from_plain(arguments, kind)
    except ValidationError as error:
        raise InvalidRequest(refusal(error, schema_of(kind))) from error


class Tool:
    """An operation just as it is."""

    def __init__(self, operation: Operation) -> None:
        self.operation = operation

    @property
    def schema(self) -> Json:
        schema = self.operation.request_schema
        schema.pop("description", None)
        return schema | {"properties": self.offered(schema["properties"])}

    def offered(self, properties: Json) -> Json:
        return properties

    def request(self, arguments: Json) -> Request[Any]:
        return self.operation.parse(arguments)

    def shown(self, result: Any, arguments: Json) -> Any:
        return result


class SmallFrame(Tool):
    """A whole 8K frame would swamp a model's context."""

    def offered(self, properties: Json) -> Json:
        size = {"type": "integer", "description": f"At most {MAX_FRAME_PX}.", "default": DEFAULT_FRAME_PX}
        return {name: schema for name, schema in properties.items() if name != "image_format"} | {"long_side_px": size}

    def request(self, arguments: Json) -> GetFrame:
        asked = super().request(arguments)
        assert isinstance(asked, GetFrame)
        return GetFrame(asked.media_id, asked.frame, min(asked.long_side_px or DEFAULT_FRAME_PX, MAX_FRAME_PX))


class LocalIndex(Tool):
    """A cluster is sent footage and can run code here, so only the user may name one."""

    def offered(self, properties: Json) -> Json:
        return {name: schema for name, schema in properties.items() if name != "scheduler"}

    def request(self, arguments: Json) -> Index:
        asked = super().request(arguments)
        assert isinstance(asked, Index)
        if asked.scheduler:
            raise Unauthorized("Only the user can send footage to a cluster. Leave `scheduler` out.")
        return asked


class _Page(Struct):
    offset: Offset = 0
    limit: Limit = 50


class Paged(Tool):
    """The web page needs a list whole, and an agent a little at a time."""

    FIELD: ClassVar[str]

    def offered(self, properties: Json) -> Json:
        return {**properties, **schema_of(_Page)["properties"]}

    def request(self, arguments: Json) -> Request[Any]:
        parsed(arguments, _Page)  # A bad page is refused before the operation changes anything.
        return super().request({name: arguments[name] for name in arguments.keys() - _Page.__struct_fields__})

    def shown(self, result: Any, arguments: Json) -> Any:
        wanted, entries = parsed(arguments, _Page), result[self.FIELD]
        page, next_offset = page_of(entries, wanted.offset, wanted.limit)
        return result | {self.FIELD: page, "total": len(entries), "next_offset": next_offset}


class PagedRanges(Paged):
    FIELD = "ranges"


class PagedShots(Paged):
    FIELD = "shots"


class PagedBeats(Paged):
    FIELD = "beats"


class PagedReports(Paged):
    """An indexing job reports on every file of a drive. Those that need attention come first."""

    FIELD = "result"

    def shown(self, result: Any, arguments: Json) -> Any:
        if result["title"] in operations() or not isinstance(reports := result["result"], list):
            return result
        reports = sorted(reports, key=lambda report: (not report["error"], not report["warnings"]))
        files = Counter(report["status"] for report in reports)
        return super().shown(result | {"result": reports, "files": files}, arguments)


class BriefSearch(Tool):
    def shown(self, result: Any, arguments: Json) -> Any:
        return result | {name: [*map(_brief_hit, result[name])] for name in ("hits", "hidden_hits")}


class BriefHits(Tool):
    def shown(self, result: Any, arguments: Json) -> Any:
        return [*map(_brief_hit, result)]


class BriefPeople(Tool):
    def shown(self, result: Any, arguments: Json) -> Any:
        return [*map(_brief_person, result)]


class BriefLinks(Tool):
    def shown(self, result: Any, arguments: Json) -> Any:
        return [link | {kind: _brief_person(link[kind]) for kind in ("face", "voice")} for link in result]


def _brief_hit(hit: Json) -> Json:
    """A retake keeps what is needed to look at it and to place it."""
    kept = ("media_id", "path", "source_in", "source_out", "frame", "query", "confidence", "matched", "words")
    return hit | {"similar": [{name: take[name] for name in kept} for take in hit["similar"]]}


def _brief_person(person: Json) -> Json:
    kept = ("media_id", "source_in", "source_out", "frame", "box")
    clearest = {kind: {name: seen[name] for name in kept} for kind in ("face", "voice") if (seen := person[kind])}
    return person | clearest | {"clips": person["clips"][:_CLIPS_PER_PERSON]}


_ADAPTED: dict[str, type[Tool]] = {
    "clip_describe_status": PagedReports,
    "clip_search_visual": BriefHits,
    "frame": SmallFrame,
    "index": LocalIndex,
    "job_cancel": PagedReports,
    "match": PagedShots,
    "people": BriefPeople,
    "people_links": BriefLinks,
    "search": BriefSearch,
    "selects_edit": PagedRanges,
    "selects_get": PagedRanges,
    "story": PagedBeats,
}


def offered_tools(*, images: bool, confined: bool = False) -> dict[str, Tool]:
    return {
        name: _ADAPTED.get(name, Tool)(operation)
        for name, operation in operations(Door.MCP).items()
        if (images or operation.result_type is not Image) and (operation.confinable or not confined)
    }
