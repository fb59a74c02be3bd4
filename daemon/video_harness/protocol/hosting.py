"""Operations by which a Python host takes its work. They are for hosts, not for people or agents."""

from typing import Any, Literal

from msgspec import Struct

from video_harness.protocol.table import Request, operation

SocketLinkName = Literal["panel", "external"]


class Order(Struct, frozen=True, kw_only=True):
    id: str
    expires_at: float
    """Unix time."""
    primitive: dict[str, Any]


@operation("host_fetch")
class FetchOrder(Request[Order | None], frozen=True):
    """For hosts: wait for the next primitive to apply in Resolve. Null means ask again."""

    link: SocketLinkName


@operation("host_acknowledge")
class AcknowledgeOrder(Request[bool], frozen=True):
    """For hosts: claim a fetched order. It may be applied only if the answer is true, which it is at most once."""

    link: SocketLinkName
    order_id: str


@operation("host_reply")
class ReplyToOrder(Request[bool], frozen=True):
    """For hosts: give an order's result or error. False means that the daemon had stopped waiting."""

    link: SocketLinkName
    order_id: str
    result: Any = None
    error: dict[str, str] | None = None
