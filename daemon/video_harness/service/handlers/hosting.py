"""The exchange with a host: it fetches orders, and replies to them."""

from video_harness.protocol.hosting import AcknowledgeOrder, FetchOrder, Order, ReplyToOrder
from video_harness.protocol.resolve import GetResolveStatus, ResolveStatus
from video_harness.serial import from_json, to_json
from video_harness.service.call import Call, handler
from video_harness.service.links.link import HostReply


@handler
def get_resolve_status(call: Call, request: GetResolveStatus) -> ResolveStatus:
    return call.resources.hosts.status()


@handler
def fetch_order(call: Call, request: FetchOrder) -> Order | None:
    return call.resources.hosts.sockets[request.link].fetch()


@handler
def acknowledge_order(call: Call, request: AcknowledgeOrder) -> bool:
    return call.resources.hosts.sockets[request.link].acknowledge(request.order_id)


@handler
def reply_to_order(call: Call, request: ReplyToOrder) -> bool:
    return call.resources.hosts.sockets[request.link].reply(request.order_id, from_json(to_json(request), HostReply))
