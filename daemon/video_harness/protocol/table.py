"""How an operation is declared: a typed request, which names its typed result."""

import inspect
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar, get_args

import msgspec

from video_harness.errors import InvalidRequest
from video_harness.serial import from_plain

Result = TypeVar("Result")


class Request(msgspec.Struct, Generic[Result], frozen=True, forbid_unknown_fields=True):
    """A subclass's docstring describes the operation to people and to agents."""


class Operation(NamedTuple):
    name: str
    request_type: type[Request[Any]]
    result_type: Any
    slow: bool
    """Runs as a job, so that a caller can stop waiting and follow its progress."""
    read_only: bool
    destructive: bool

    @property
    def description(self) -> str:
        return " ".join(inspect.cleandoc(self.request_type.__doc__ or "").split())

    def parse(self, arguments: object) -> Request[Any]:
        try:
            return from_plain(arguments, self.request_type)
        except msgspec.ValidationError as error:
            fields = ", ".join(self.request_type.__struct_fields__) or "none"
            raise InvalidRequest(f"{self.name}: {error}. Its arguments are: {fields}.") from error


OPERATIONS: dict[str, Operation] = {}
_BY_REQUEST_TYPE: dict[type, Operation] = {}
RequestType = TypeVar("RequestType", bound=type[Request[Any]])


def operation(
    name: str, *, slow: bool = False, read_only: bool = False, destructive: bool = False
) -> Callable[[RequestType], RequestType]:
    def declare(request_type: RequestType) -> RequestType:
        (result_type,) = get_args(request_type.__orig_bases__[0])  # type: ignore[attr-defined]
        declared = Operation(name, request_type, result_type, slow, read_only, destructive)
        OPERATIONS[name] = _BY_REQUEST_TYPE[request_type] = declared
        return request_type

    return declare


def public_operations() -> dict[str, Operation]:
    """All but those by which a host takes its work."""
    return {name: declared for name, declared in OPERATIONS.items() if not name.startswith("host_")}


def operation_of(request: Request[Any]) -> Operation:
    return _BY_REQUEST_TYPE[type(request)]


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise InvalidRequest(f"There is no operation {name!r}. The operations are: {', '.join(sorted(OPERATIONS))}.")
    return OPERATIONS[name]
